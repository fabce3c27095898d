"""The many forms in which a program holds an array."""
from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Callable, Sequence

from .case import FLOATS, Case, input_of, plus, show

MOST_FIXED_ELEMENTS = 200_000
Access = Callable[[Sequence[str]], str]


@dataclass
class Array:
    name: str
    element: str
    # With the margins.
    shape: list[str]
    margin: int
    access: Access
    # A bare pointer to all the elements, if the array is reached through one.
    whole: str = ""

    def __call__(self, *subscripts: str) -> str:
        return self.access(subscripts)

    @property
    def count(self) -> str:
        return " * ".join(f"({extent})" for extent in self.shape)


def _flat(subscripts: Sequence[str], extents: Sequence[str]) -> str:
    offset = subscripts[0]
    for subscript, extent in zip(subscripts[1:], extents[1:]):
        offset = f"{_operand(offset)} * {_operand(extent)} + {subscript}"
    return offset


def _operand(text: str) -> str:
    return text if text.isalnum() else f"({text})"


def _brackets(subscripts: Sequence[object]) -> str:
    return "".join(f"[{subscript}]" for subscript in subscripts)


class _Maker:
    """Each form declares the array, and returns how to reach an element."""

    def __init__(self, case: Case, array: Array, values: tuple[int, int]):
        self.case, self.array, self.values = case, array, values
        self.name, self.element = array.name, array.element
        self.shape = array.shape

    def declare(self, *lines: str) -> None:
        self.case.before += lines

    def input(self, count: str) -> str:
        return input_of(self.name, self.element, count, *self.values)

    def shifted(self, subscripts: Sequence[str]) -> list[str]:
        return [plus(subscript, self.array.margin) for subscript in subscripts]

    def flat(self, subscripts: Sequence[str]) -> str:
        return _flat(self.shifted(subscripts), self.shape)

    def show(self, count: str, address: str) -> str:
        return show(self.name, self.element, count, address)

    def pointer(self) -> Access:
        name, array = self.name, self.array
        if len(self.shape) > 1 and self.case.dice.chance(0.3):
            self.declare(f"int {name}_pitch = {self.shape[-1]} + "
                         f"{self.case.dice.between(1, 4)};")
            self.shape[-1] = f"{name}_pitch"
        array.whole = f"{name}_all" if array.margin else name
        self.declare(
            f"{self.element} *{array.whole} = {self.input(array.count)};")
        if array.margin:
            corner = _flat([str(array.margin)] * len(self.shape), self.shape)
            self.declare(f"{self.element} *{name} = {array.whole} + {corner};")
        return lambda at: f"{name}[{_flat(at, self.shape)}]"

    def transposed(self) -> Access:
        self.shape.reverse()
        access = self.pointer()
        return lambda at: access(at[::-1])

    def strided(self) -> Access:
        name = self.name
        self.declare(f"int {name}_step = 1 + n % 3;",
                     f"{self.element} *{name} = "
                     f"{self.input(self.array.count + ' * 3')};")
        step = self.case.dice.pick([f"{name}_step", "2"])
        return lambda at: f"{name}[({self.flat(at)}) * {step}]"

    def variable_length(self) -> Access:
        inner = _brackets([f"{extent} + 1" for extent in self.shape[1:]])
        count = " * ".join(f"({extent} + 1)" for extent in self.shape)
        self.declare(f"{self.element} (*{self.name}){inner} = "
                     f"(void *){self.input(count)};")
        return lambda at: self.name + _brackets(self.shifted(at))

    def fixed(self) -> Access:
        extents = [max(self.case.largest(extent), 1) for extent in self.shape]
        count = math.prod(extents)
        if count > MOST_FIXED_ELEMENTS:
            return self.pointer()
        name = self.name
        self.declare(f"static {self.element} {name}{_brackets(extents)};",
                     f"__builtin_memcpy({name}, {self.input(str(count))}, "
                     f"sizeof {name});")
        self.case.after.append(self.show(str(count), name))
        return lambda at: name + _brackets(self.shifted(at))

    def rows(self) -> Access:
        name, element, (height, width) = self.name, self.element, self.shape
        self.declare(
            f"{element} *{name}_all = {self.input(self.array.count)};",
            f"{element} **{name} = ({element} **)workspace(8 * ({height}));",
            f"for (int r = 0; r < {height}; r++) "
            f"{name}[r] = {name}_all + ({height} - 1 - r) * ({width});")
        return lambda at: name + _brackets(self.shifted(at))

    def field(self) -> Access:
        name, element = self.name, self.element
        self.declare(f"struct {name}_item {{ {element} a, b[2]; }} *{name} = "
                     f"(struct {name}_item *)"
                     f"{self.input(self.array.count + ' * 3')};")
        member = self.case.dice.pick(["a", "b[0]", "b[1]"])
        return lambda at: f"{name}[{self.flat(at)}].{member}"

    def member(self) -> Access:
        name = self.name
        self.declare(f"struct {{ char tag; {self.element} *data; }} {name}[1] "
                     f"= {{{{1, {self.input(self.array.count)}}}}};")
        return lambda at: f"{name}->data[{self.flat(at)}]"

    def vector(self) -> Access:
        name, count = self.name, self.array.count
        self.declare(f"auto *{name}_all = {self.input(count)};",
                     f"std::vector<{self.element}> {name}({name}_all, "
                     f"{name}_all + {count});")
        self.case.after.append(self.show(count, f"{name}.data()"))
        form = self.case.dice.mostly("{}[{}]", "{}.at({})", "{}.begin()[{}]")
        return lambda at: form.format(name, self.flat(at))

    def span(self) -> Access:
        count = self.array.count
        self.declare(f"std::span<{self.element}> {self.name}"
                     f"({self.input(count)}, size_t({count}));")
        return lambda at: f"{self.name}[{self.flat(at)}]"

    def nested_vectors(self) -> Access:
        name, (height, width) = self.name, self.shape
        self.declare(
            f"auto *{name}_all = {self.input(self.array.count)};",
            f"std::vector<std::vector<{self.element}>> {name};",
            f"for (int r = 0; r < {height}; r++) {name}.emplace_back("
            f"{name}_all + r * ({width}), {name}_all + (r + 1) * ({width}));")
        self.case.after.append(f"{{ std::vector<{self.element}> all; "
                               f"for (auto &row : {name}) for (auto v : row) "
                               f"all.push_back(v); "
                               f"{self.show('all.size()', 'all.data()')} }}")
        return lambda at: name + _brackets(self.shifted(at))

    def matrix_class(self) -> Access:
        name, element = self.name, self.element
        self.declare(
            f"struct {{ {element} *data; long width; {element} &operator()"
            f"(long r, long c) {{ return data[r * width + c]; }} }} {name}"
            f"{{{self.input(self.array.count)}, {self.shape[1]}}};")
        return lambda at: f"{name}({', '.join(self.shifted(at))})"


def make_array(case: Case, element: str, *shape: str, margin: int = 0,
               values: tuple[int, int] | None = None,
               bare: bool = False, sized: bool = False) -> Array:
    """Subscripts may lie `margin` outside the shape, on either side.

    A `bare` array is a plain pointer; a `sized` one is likely to be none.
    """
    array = Array(case.fresh("xAB"[min(len(shape), 3) - 1]), element,
                  [plus(extent, 2 * margin) for extent in shape], margin,
                  lambda at: "")
    small = (-2, 3) if element in FLOATS or "unsigned" not in element else (
        0, 5)
    maker = _Maker(case, array, values or small)
    many, two, cpp = len(shape) > 1, len(shape) == 2, case.is_cpp
    array.access = (maker.pointer if bare else case.dice.weighted(
        (14, maker.pointer), (3 * many, maker.transposed),
        (80 if sized else 4, maker.fixed),
        (4 * (many and not cpp), maker.variable_length), (1, maker.field),
        (1, maker.member), (not many, maker.strided), (two, maker.rows),
        (20 * cpp, maker.vector), (4 * cpp, maker.span),
        (4 * (cpp and two), maker.nested_vectors),
        (8 * (cpp and two), maker.matrix_class)))()
    return array


def overlapping(case: Case, other: Array) -> Array:
    """A second pointer into a bare array of one dimension with a margin.

    It lies up to two elements off, which the margin must allow for.
    """
    name = case.fresh("alias")
    distance = case.dice.pick(["0", "1", "-1", "n % 3", "m % 5 - 2"])
    case.before.append(
        f"{other.element} *{name} = {other.name} + ({distance});")
    return Array(name, other.element, other.shape, other.margin,
                 lambda at: f"{name}[{at[0]}]")
