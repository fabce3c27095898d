"""OpenACC's `parallel` loops, with clauses that are true of their bodies."""
from __future__ import annotations

from ..arrays import make_array
from ..case import FLOATS, Case, Lines, block, joined

# What each operator of a `reduction` clause does with a value.
STEPS = {"+": "{s} += {v};", "max": "{s} = {v} > {s} ? {v} : {s};",
         "min": "if ({v} < {s}) {s} = {v};", "||": "{s} = {s} || {v} > 2;",
         "&&": "{s} = {s} && {v} < 5;", "|": "{s} |= {v} & 6;",
         "^": "{s} ^= {v};", "&": "{s} &= {v} | 9;"}


class _Loops:
    def __init__(self, case: Case):
        self.case, self.dice, self.element = case, case.dice, case.any_type()
        case.choose_sizes((600, 600, 5), 30_000)
        self.grid = make_array(case, self.element, "n", "m")("i", "j")
        self.row = make_array(case, self.element, "n")("i")
        # Clauses that belong on the outer loop, and on the inner one too.
        self.outer: list[str] = []
        self.inner: list[str] = []

    def operator(self) -> str:
        bitwise = [] if self.element in FLOATS else ["|", "^", "&"]
        return self.dice.pick(["+", "max", "min", "||", "&&", *bitwise])

    def reduce(self) -> Lines:
        operator = self.operator()
        s = self.case.scalar(self.element, self.dice.pick("01"))
        self.inner.append(f"reduction({operator}:{s})")
        return [STEPS[operator].format(s=s, v=self.grid)]

    def reduce_array(self) -> Lines:
        bins = make_array(self.case, self.element, "8", bare=True)
        self.inner.append(f"reduction(+:{bins.name}[0:8])")
        return [f"{bins('(i + j) % 8')} += {self.grid};"]

    def atomic(self) -> Lines:
        place = make_array(self.case, self.element, "8")(
            self.dice.pick(["0", "j % 8", f"(int){self.grid} & 7"]))
        return ["#pragma acc atomic", self.dice.pick([
            f"{place} += {self.grid};", f"{place}++;",
            f"{place} = {place} - {self.grid};"])]

    def update(self) -> Lines:
        return [self.dice.pick([f"{self.grid} += {self.row};",
                                f"{self.grid} = i % 5 + j % 3;",
                                f"if (j > k) {self.grid} *= 2;"])]

    def private(self) -> Lines:
        name = self.case.fresh("own")
        self.case.before.append(f"{self.element} {name}[3];")
        self.inner.append(f"private({name})")
        return [f"for (int e = 0; e < 3; e++) {name}[e] = {self.grid} + e;",
                f"{self.grid} = {name}[j % 3];"]

    def point(self) -> Lines:
        return joined(self.dice.several(lambda: self.dice.pick([
            self.update, self.reduce, self.reduce, self.atomic, self.private,
            self.reduce_array])(), 0.45, 3))

    def across(self, body: Lines, *clauses: str) -> Lines:
        level = self.dice.pick(["vector", "", "worker", "seq", "vector(32)"])
        return [" ".join(["#pragma acc loop", level, *clauses]),
                *block("for (int j = 0; j < m; j++)", body)]

    def by_rows(self) -> Lines:
        """Work of the gang, before and between the loops of its lanes."""
        operator = self.operator()
        body = [f"{self.element} part = {self.dice.pick('01')};", *self.across(
            [STEPS[operator].format(s="part", v=self.grid)],
            f"reduction({operator}:part)"), f"{self.row} += part;"]
        if self.dice.chance(0.5):
            name = self.case.fresh("line")
            self.case.before.append(
                f"{self.element} {name}[{self.case.largest('m + 1')}];")
            self.outer.append(f"private({name})")
            body += self.across([f"{name}[j] = {self.grid} + (part > 1);"])
            body += self.across([f"{self.grid} = {name}[m - 1 - j];"])
        return body


def parallel(case: Case) -> None:
    loops, dice = _Loops(case), case.dice
    point = loops.point()
    shape = dice.pick(["collapse(2)", "tile(8, 16)", "gang", "gang", ""])
    if "(" in shape:
        body = block("for (int j = 0; j < m; j++)", point)
    else:
        body = loops.across(point, *loops.inner)
        if dice.chance(0.5):
            body = joined(dice.shuffled([body, loops.by_rows()]))
    construct = dice.mostly("parallel loop", "kernels loop independent")
    size = dice.mostly("", "num_gangs(3)", "vector_length(64)", "num_gangs(1)")
    case.body = [" ".join(["#pragma acc", construct, shape, size,
                           *loops.outer, *loops.inner]),
                 *block("for (int i = 0; i < n; i++)", body)]
