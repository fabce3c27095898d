"""One random function with its region, and the pieces that all are made of."""
from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

from .dice import Dice

Lines = list[str]
Sizes = tuple[int, int, int]

FLOATS = ["float", "double"]
SIGNED = ["int", "long"]
WRAPPING = ["unsigned", "unsigned long", "unsigned char", "unsigned short",
            "signed char", "short"]
# Widths of vectors, work-groups, tiles and blocks.
EDGES = [2, 4, 6, 8, 16, 32, 64, 128, 240, 256, 512, 1024, 2048, 4096, 8192,
         16384, 65536]
SMALLEST_SIDE = 10
HINTS = ["vector(32)", "vector(4)", "parallel(3)", "parallel(2) vector(8)",
         "vector(16) seq(3)", "seq", "unroll(2)", "shortloop", "kernel",
         "host"]


def side_of(sizes: Sizes) -> int:
    """No loop counter exceeds this."""
    return max(*sizes, SMALLEST_SIDE) + 1


def block(header: str, body: Lines) -> Lines:
    return [f"{header} {{".lstrip(), *(f"  {line}" for line in body), "}"]


def joined(groups: list[Lines]) -> Lines:
    return [line for group in groups for line in group]


def plus(text: str, offset: int) -> str:
    return f"{text} {'+-'[offset < 0]} {abs(offset)}" if offset else text


def kind_of(element: str) -> str:
    """The two arguments that describe a type to the harness."""
    kind = "FLOATING" if element in FLOATS else "INTEGER"
    return f"{kind}, sizeof({element})"


def input_of(name: str, element: str, count: object, low: int,
             high: int) -> str:
    """A pointer to `count` whole numbers from `low` to `high`."""
    return (f'({element} *)input("{name}", {kind_of(element)}, {count}, '
            f"{low}, {high})")


def show(name: str, element: str, count: object, address: str) -> str:
    """A statement that makes these values part of the case's result."""
    return f'show("{name}", {kind_of(element)}, {count}, {address});'


@dataclass
class Case:
    """`@` stands for the case's number, in names at file scope."""
    dice: Dice
    is_cpp: bool
    sizes: list[Sizes] = field(default_factory=list)
    outside: Lines = field(default_factory=list)
    before: Lines = field(default_factory=list)
    body: Lines = field(default_factory=list)
    after: Lines = field(default_factory=list)
    _names: int = 0
    _sizes_are_constant: bool = False

    def fresh(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def choose_sizes(self, most: Sizes, volume: int) -> None:
        """Each size is at most `most`, and their product at most `volume`."""
        self._sizes_are_constant = self.dice.chance(0.12)
        count = 1 if self._sizes_are_constant else 5
        self.sizes = self.dice.several(lambda: self._draw_sizes(most, volume),
                                       0.97, count)

    def _draw_sizes(self, most: Sizes, volume: int) -> Sizes:
        sizes = [1, 1, 1]
        for axis in self.dice.shuffled(range(3)):
            limit = min(most[axis], volume // math.prod(
                max(size, 1) for size in sizes))
            edges = [edge for edge in EDGES if edge <= limit] or [1]
            edge = self.dice.weighted(*enumerate(edges, 1))
            sizes[axis] = min(limit, self.dice.weighted(
                (1, 1), (0.6, 0), (1, 3), (4, edge), (4, edge + 1),
                (3, edge - 1), (3, edge * 3 // 2 + 1), (1, edge + 2),
                (2, limit)))
        return sizes[0], sizes[1], sizes[2]

    def largest(self, extent: str) -> int:
        """The greatest value of a sum or product of the sizes."""
        return max(int(eval(extent, {"n": n, "m": m, "k": k,
                                     "side": side_of((n, m, k))}))
                   for n, m, k in self.sizes)

    def any_type(self) -> str:
        return self.dice.weighted(
            (3, "int"), (6, "float"), (4, "double"), (1, "long"),
            (2, "unsigned"), (1, self.dice.pick(WRAPPING)))

    def scalar(self, element: str, value: str = "0", stem: str = "s") -> str:
        name = self.fresh(stem)
        self.before.append(f"{element} {name} = {value};")
        self.after.append(
            f"{{ {element} last = {name}; "
            f"{show(name, element, 1, '&last')} }}")
        return name

    def loop(self, counter: str, low: str, high: str, body: Lines,
             any_order: bool = False) -> Lines:
        """Counts from `low` to below `high`, in one of many spellings."""
        subtracts = re.search(r"-(?![->=])", " ".join([low, high, *body])
                              .replace("--", ""))
        integer = self.dice.mostly("int", "long", *(
            [] if subtracts else ["unsigned", "size_t"]))
        start = f"{integer} {counter} = {low}"
        header = self.dice.weighted(
            (16, f"{start}; {counter} < {high}; {counter}++"),
            (1, f"{start}; {high} > {counter}; {counter} += 1"),
            (1, f"int {counter} = {low}; {counter} <= (int)({high}) - 1; "
                f"++{counter}"),
            (2 * any_order, f"int {counter} = (int)({high}) - 1; "
                            f"{counter} >= (int)({low}); {counter}--"),
            (any_order, f"{start}; {counter} < {high}; {counter} += 2"))
        return self.hint() + block(f"for ({header})", body)

    def loops(self, ranges: list[tuple[str, str, str]], body: Lines) -> Lines:
        for counter, low, high in reversed(ranges):
            body = self.loop(counter, low, high, body, any_order=True)
        return body

    def hint(self) -> Lines:
        if self.dice.chance(0.04):
            return [f"#pragma acc for {self.dice.pick(HINTS)}"]
        return []

    def region(self, body: Lines, clauses: str = "") -> Lines:
        construct = self.dice.mostly("region", "kernels")
        return [f"#pragma acc {construct} {clauses}".rstrip(),
                *block("", body)]

    def empty_from_afar(self) -> None:
        """Makes a size 0, and the bounds of its loops too far to subtract."""
        axis = self.dice.between(0, 2)
        size = "nmk"[axis]
        n, m, k = (0 if each == axis else value
                   for each, value in enumerate(self.sizes[0]))
        self.sizes[0] = n, m, k
        for integer, top in [("int", "__INT_MAX__"), ("long", "__LONG_MAX__")]:
            start = self.dice.pick(["", f"{top} - 2", "2"])
            end = self.dice.pick([f"-{top} - 1", f"-{top}", "-7"])
            self.before += [
                f"{integer} {integer}_start = {size} ? 0 : {start or 0};",
                f"{integer} {integer}_end = {size} ? {size} : {end};"]
            head = rf"(for \({integer} \w+ = )"
            body = re.sub(rf"{head}([^;]*; \w+ < ){size};",
                          rf"\1\2{integer}_end;", "\n".join(self.body))
            if start:
                body = re.sub(rf"{head}([01]; \w+ < {integer}_end;)",
                              rf"\1{integer}_start + \2", body)
            self.body = body.split("\n")

    def text(self, number: int) -> str:
        parameters, start = "int n, int m, int k, int side", []
        if self._sizes_are_constant:
            n, m, k = self.sizes[0]
            parameters = "int n_, int m_, int k_, int side_"
            start = [f"enum {{ n = {n}, m = {m}, k = {k}, "
                     f"side = {side_of(self.sizes[0])} }};"]
        function = block(f"static void case@({parameters})",
                         start + self.before + self.body + self.after)
        return "\n".join(self.outside + function).replace("@", str(number))


def program_text(cases: list[Case]) -> str:
    texts = [case.text(number) for number, case in enumerate(cases)]
    headers = ["algorithm", "array", "numeric", "span", "vector"]
    includes = [f"#include <{name}>" for name in headers if cases[0].is_cpp]
    calls = [f"  {{{number}, case{number}, {n}, {m}, {k}, "
             f"{side_of((n, m, k))}}},"
             for number, case in enumerate(cases) for n, m, k in case.sizes]
    return "\n".join([*includes, '#include "harness.h"', "",
                      "\n\n".join(texts), "", "const struct call calls[] = {",
                      *calls, "  {0}};", ""])
