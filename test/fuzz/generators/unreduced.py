"""Loops said to be independent, whose `reduction` clauses are missing."""
from __future__ import annotations

from ..arrays import make_array
from ..case import FLOATS, Case, Lines, block, joined, show
from .explicit import STEPS

_STEPS = [STEPS["+"], "{s} = {s} - {v};", "{s} = {v} + {s};", "{s}++;",
          "if ({v} > 1) {s} += 2;", STEPS["max"], STEPS["min"], STEPS["||"],
          STEPS["&&"], "if ({v} == 3) {s} = 1;"]
_BITWISE = [STEPS[operator] for operator in "|^&"]


class _Results:
    def __init__(self, case: Case):
        self.case, self.dice, self.element = case, case.dice, case.any_type()
        case.choose_sizes((600, 600, 5), 30_000)
        self.grid = make_array(case, self.element, "n", "m")("i", "j")

    def step(self, place: str) -> Lines:
        steps = _STEPS + ([] if self.element in FLOATS else _BITWISE)
        return [self.dice.pick(steps).format(s=place, v=self.grid)]

    def local(self) -> str:
        return self.case.scalar(self.element, self.dice.pick("01"))

    def scalar(self) -> Lines:
        return self.step(self.local())

    def file_scope(self) -> Lines:
        name = self.case.fresh("total") + "_@"
        self.case.outside.append(f"static {self.element} {name};")
        self.case.after.append(show("total", self.element, 1, f"&{name}"))
        return self.step(name)

    def pointee(self) -> Lines:
        name, target = self.case.fresh("to"), self.local()
        self.case.before.append(f"{self.element} *{name} = &{target};")
        return self.step(f"(*{name})")

    def lent(self) -> Lines:
        name = self.case.fresh("add") + "_@"
        self.case.outside.append(
            f"static void {name}({self.element} *to, {self.element} value) "
            "{ *to += value; }")
        return [f"{name}(&{self.local()}, {self.grid});"]

    def rider(self) -> Lines:
        most, where = self.local(), self.case.scalar("int", "-1")
        return [f"if ({self.grid} > {most}) "
                f"{{ {most} = {self.grid}; {where} = i * m + j; }}"]

    def temporary(self) -> Lines:
        name = self.case.fresh("t")
        self.case.before.append(f"{self.element} {name};")
        return [f"{name} = {self.grid} + 1;", f"{self.local()} += {name};"]

    def fixed_element(self) -> Lines:
        extent, index = self.dice.pick(
            [("n", "i"), ("m", "j"), ("k + 1", "k"), ("1", "0")])
        return self.step(make_array(self.case, self.element, extent)(index))

    def binned(self) -> Lines:
        index = self.dice.pick(["(i + j) % 8", f"(int){self.grid} & 7"])
        bins = make_array(self.case, self.element, "8", bare=True)
        return [f"{bins(index)} += {self.grid};"]

    def point(self) -> Lines:
        return joined(self.dice.several(lambda: self.dice.pick([
            self.scalar, self.scalar, self.file_scope, self.pointee, self.lent,
            self.rider, self.temporary, self.fixed_element, self.fixed_element,
            self.binned])(), 0.5, 3))


def unreduced(case: Case) -> None:
    dice = case.dice
    inner = block("for (int j = 0; j < m; j++)", _Results(case).point())
    shape = dice.pick(["", "gang", "collapse(2)", "gang vector", "auto"])
    level = dice.pick(["", "vector", "seq", None])
    if shape in ("", "gang", "auto") and level is not None:
        inner = [f"#pragma acc loop {level}", *inner]
    nest = block("for (int i = 0; i < n; i++)", inner)
    if dice.chance(0.3):
        case.body = ["#pragma acc parallel",
                     *block("", [f"#pragma acc loop {shape}", *nest])]
    else:
        case.body = [f"#pragma acc parallel loop {shape}", *nest]
