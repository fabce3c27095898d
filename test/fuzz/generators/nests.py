"""Loop nests of any shape, with no transformation in mind.

Every counter stays between 0 and `side`, and every subscript within the margin
of that, so any mix of these parts is in bounds.
"""
from __future__ import annotations

from dataclasses import dataclass, replace

from ..arrays import Array, make_array, overlapping
from ..case import FLOATS, SIGNED, WRAPPING, Case, Lines, block, joined

MARGIN = 4
# By the depth of the nest: the greatest size, and the greatest product.
LIMITS = {1: (5000, 10 ** 11), 2: (135, 135 ** 3), 3: (36, 36 ** 3),
          4: (11, 11 ** 3)}


@dataclass(frozen=True)
class Scope:
    counters: tuple[str, ...] = ()
    temporaries: tuple[str, ...] = ()


class Nests:
    def __init__(self, case: Case, bare: bool = False):
        self.case, self.dice, self.bare = case, case.dice, bare
        self.depth = self.dice.weighted((3, 1), (8, 2), (6, 3), (0.5, 4))
        most, volume = LIMITS[self.depth]
        case.choose_sizes((most, most, most), volume)
        self.types = self.dice.weighted(
            (5, WRAPPING[:1]), (3, WRAPPING), (2, SIGNED), (1, FLOATS[:1]),
            (1, FLOATS[1:]), (0.5, FLOATS + SIGNED))
        self.wraps = self.types[0] in WRAPPING
        self.is_whole = not set(self.types) & set(FLOATS)
        # How likely a subscript or a statement is to be an odd one.
        self.odd = self.dice.pick([0.3, 1, 1, 3])
        self.written = self.dice.several(self.array, 0.55, 3)
        self.read = self.dice.several(self.array, 0.6, 3)
        self.add_alias()
        self.scalars: list[str] = []
        self.indices: Array | None = None

    def array(self) -> Array:
        rank = self.dice.weighted((4, 1), (6 * (self.depth > 1), 2),
                                  (2 * (self.depth > 2), 3))
        shape = ["2 * side + 1"] if rank == 1 else ["side + 1"] * rank
        return make_array(self.case, self.dice.pick(self.types), *shape,
                          margin=MARGIN, bare=self.bare,
                          values=(0, 250) if self.wraps else (-1, 2))

    def add_alias(self) -> None:
        rows = [array for array in self.written + self.read
                if array.whole and len(array.shape) == 1]
        if rows and self.dice.chance(0.15):
            self.dice.pick([self.read, self.written]).append(
                overlapping(self.case, self.dice.pick(rows)))

    def scalar(self) -> str:
        if not self.scalars or self.dice.chance(0.6):
            self.scalars.append(self.case.scalar(
                self.dice.pick(self.types), self.dice.pick(["0", "1", "7"])))
            return self.scalars[-1]
        return self.dice.pick(self.scalars)

    def indirect(self, counter: str) -> str:
        if not self.indices:
            self.indices = make_array(self.case, "int", "side + 1",
                                      values=(0, 9), bare=True)
        return self.indices(counter)

    def subscript(self, i: str, scope: Scope, is_long: bool) -> str:
        j, odd = self.dice.pick(scope.counters or ("1",)), self.odd
        form = self.dice.weighted(
            (60, i), (4 * odd, f"{i} + 1"), (4 * odd, f"(int){i} - 1"),
            (odd, f"{i} + 2"), (odd, f"(int){i} - 2"), (odd, "0"), (odd, "m"),
            (odd, f"side - {i}"), (odd, f"{i} / 2"), (odd / 2, f"{i} % 4"),
            (odd / 2, f"({i} & 7)"), (odd / 2, f"({i} ^ 1)"),
            (odd / 2, f"({i} + 1) % (n + 1)"),
            (odd / 2, f"({i} > 0 ? {i} - 1 : 0)"),
            (odd / 2, f"({i} < {j} ? {i} : {j})"),
            (odd / 3, f"(unsigned char)({i} * 5 + 250) / 32"),
            (odd / 3, f"(int)(({i} - 3u) % 8u)"),
            (odd / 3, f"((int){i} - 4) / 3"),
            *((odd * is_long, text) for text in [
                f"2 * {i}", f"2 * {i} + 1", f"{i} + {j}", f"{i} + m",
                f"side + {i} - {j}"]),
            (odd, ""))
        return form or self.indirect(i)

    def element(self, array: Array, scope: Scope) -> str:
        rank = len(array.shape)
        counters = ["1", "2", "0"][:max(rank - len(scope.counters), 0)]
        counters += scope.counters
        if self.dice.chance(0.25):
            counters = self.dice.shuffled(counters)
        while len(counters) > rank:
            counters.pop(self.dice.between(0, len(counters) - 1))
        return array(*(self.subscript(counter, scope, rank == 1)
                       for counter in counters))

    def leaf(self, scope: Scope) -> str:
        if self.dice.chance(0.3):
            return self.dice.pick(self.dice.weighted(
                (2, [*(f"(int){i}" for i in scope.counters), "2", "m"]),
                (5 * bool(scope.temporaries), list(scope.temporaries)),
                (self.odd / 4 * bool(self.scalars), self.scalars)))
        arrays = self.dice.weighted((12, self.read),
                                    (1 + self.odd, self.written))
        return self.element(self.dice.pick(arrays), scope)

    def value(self, scope: Scope) -> str:
        with self.dice.part():
            form = self.dice.weighted(
                (5, "{0}"), (5, "{0} + {1}"), (2, "{0} - {1}"),
                (4, "{0} * 1u * {1}" if self.wraps else "{0} * {1}"),
                (1, "{0} < {1} ? {0} : {1}"), (1, "{0} > 1 ? {1} : -{2}"),
                (1, "({0} < {1}) + {2}"),
                *((self.wraps / 2, text) for text in [
                    "({0} ^ {1}) + 3u * {2}", "{0} >> ({1} & 7)",
                    "(signed char){0} / 3", "{0} % ({1} % 5u + 1)",
                    "~{0} & {1}", "(unsigned short)({0} * 999u)"]))
            return "(" + form.format(*(
                self.leaf(scope) if f"{{{position}}}" in form else ""
                for position in range(3))) + ")"

    def condition(self, scope: Scope) -> str:
        i = self.dice.pick(scope.counters or ("n",))
        j = self.dice.pick(("m", *scope.counters))
        form = self.dice.pick([
            f"{i} < {j}", f"{i} != {j}", f"{i} == {j}", f"{i} % 2", f"{i} > 0",
            f"{i} == 3", f"{i} + {j} < n", f"{i} > 1 && {j} % 3 != 1",
            f"{i} == 0 || {i} + 1 == n", f"{i} - 2u < 5u", "k > 3",
            f"{i} >= 2 && {{}} > 1", "{} > 1", "{} > 1", "(long){} % 3"])
        return form.format(self.value(scope) if "{}" in form else "")

    def store(self, scope: Scope) -> Lines:
        operator = self.dice.weighted(
            (10, "="), (8, "+="), (1, "-="), (self.is_whole, "^="),
            (self.is_whole / 2, "|="))
        target = self.element(self.dice.pick(self.written), scope)
        return [f"{target} {operator} {self.value(scope)};"]

    def update(self, scope: Scope) -> Lines:
        """A reduction, or something that only looks like one."""
        on_temporary = bool(scope.temporaries) and self.dice.chance(0.7)
        s = self.dice.pick(
            scope.temporaries) if on_temporary else self.scalar()
        v = self.value(scope)
        return [self.dice.weighted(
            (10, f"{s} += {v};"), (2, f"{s} = {v};"), (1, f"{s} -= {v};"),
            (1, f"{s}++;"), (1, f"{s} = {v} + {s} + 1;"),
            (2, f"if ({v} > {s}) {s} = {v};"),
            (1, f"{s} = {s} < {v} ? {s} : {v};"),
            (0.5, f"{s} = {s} && {v};"), (0.5, f"{s} = {s} || {v};"),
            (0.5, f"{s} = {v} - {s};"), (0.5, f"if ({s} < 40) {s} += {v};"),
            (0.5, f"if ({v} > {s}) {s} = {v} + 1;"),
            (0.5, f"if ({v} > 1) {s} = 0; else {s} += 1;"),
            (self.is_whole, f"{s} ^= {v};"), (self.is_whole, f"{s} |= {v};"),
            (self.wraps, f"{s} *= {v} | 1u;"),
            (self.wraps / 2, f"{s} = {s} * 3u + {v};"),
            (self.wraps / 2, f"{s} = ({s} + {v}) % 251u;"),
            (self.wraps / 2, f"{s} = (unsigned char)({s} + {v});"))]

    def extreme(self, scope: Scope) -> Lines:
        best, value = self.scalar(), self.value(scope)
        where = self.case.scalar("int", "-1", "where")
        test = self.dice.pick([">", ">=", "<", "<="])
        return [f"if ({value} {test} {best}) {best} = {value}, "
                f"{where} = {self.dice.pick(scope.counters)};"]

    def append(self, scope: Scope) -> Lines:
        """An induction variable or a walking pointer."""
        element, step = self.types[0], self.dice.mostly(1, 2)
        room = " * ".join(["(side + 1)"] * len(scope.counters))
        out = make_array(self.case, element, f"{step} * {room}", bare=True)
        value = self.value(scope)
        if self.dice.chance(0.4):
            cursor = self.case.fresh("cursor")
            self.case.before.append(f"{element} *{cursor} = {out.name};")
            self.case.after.append(
                f'{{ long last = {cursor} - {out.name}; '
                f'show("{cursor}", INTEGER, 8, 1, &last); }}')
            return [f"*{cursor} = {value}, {cursor} += {step};"]
        count = self.case.scalar(self.dice.mostly("int", "size_t"), "0", "at")
        return [f"{out(count)} = {value}, {count} += {step};"]

    def temporary(self, scope: Scope) -> Lines:
        element, first = self.dice.pick(self.types), self.value(scope)
        name = self.case.fresh("v")
        start, names = [f"{element} {name} = {first};"], [name]
        form = self.dice.mostly("scalar", "outer", "array", "struct")
        if form == "outer":
            names = [self.case.scalar(element)]
            start = [f"{names[0]} = {first};"]
        elif form == "array":
            start = [f"{element} {name}[2] = {{1, 2}};",
                     f"{name}[1] = {first};"]
            names = [f"{name}[1]", f"{name}[{scope.counters[-1]} % 2]"]
        elif form == "struct":
            start = [f"struct {{ {element} a, b; }} {name} = {{1, 2}};",
                     f"{name}.a = {first};"]
            names = [f"{name}.a", f"{name}.b"]
        inside = replace(scope, temporaries=(*scope.temporaries, *names))
        body = self.statements(inside)
        target = self.element(self.dice.pick(self.written), scope)
        return start + body + [f"{target} = {names[0]};"]

    def branch(self, scope: Scope) -> Lines:
        lines = block(f"if ({self.condition(scope)})", self.statement(scope))
        if self.dice.chance(0.3):
            lines += block("else", self.statement(scope))
        return lines

    def switch(self, scope: Scope) -> Lines:
        return block(f"switch ({scope.counters[-1]} % 3)", [
            "case 0:", *self.store(scope), self.dice.pick(["break;", ";"]),
            "case 2:", *self.update(scope)])

    def jump(self, scope: Scope) -> Lines:
        return [f"if ({self.condition(scope)}) "
                f"{self.dice.mostly('continue', 'break')};"]

    def statement(self, scope: Scope) -> Lines:
        depth = len(scope.counters)
        inside, room = depth > 0, self.depth - depth
        few = len(scope.temporaries) < 2
        return self.dice.weighted(
            (14 if inside else 1, self.store),
            ([0, 16, 40][min(room, 2)] if inside else 30, self.loop),
            (4 if inside else 1, self.update), (2, self.branch),
            (3 * (inside and few), self.temporary),
            (inside * 0.6, self.extreme), (inside * 0.7, self.append),
            (inside * self.odd / 4, self.switch),
            (inside * self.odd / 2, self.jump))(scope)

    def statements(self, scope: Scope) -> Lines:
        return joined(self.dice.several(lambda: self.statement(scope), 0.3, 3))

    def bounds(self, scope: Scope) -> tuple[str, str]:
        outer = scope.counters[-1] if scope.counters else ""
        low = self.dice.weighted((14, "0"), (4, "1"), (0.5, "m / 2"),
                                 (bool(outer) * 1.5, outer),
                                 (bool(outer) * 1.5, f"{outer} + 1"))
        high = self.dice.weighted(
            (12, "n"), (6, "m"), (2, "k"), (2, "n - 1"), (1, "3"), (1, "9"),
            (1, "(n < m ? n : m)"), (0.5, "n / 2"), (bool(outer) * 3, outer),
            (bool(outer) / 2, f"({outer} + 3 < n ? {outer} + 3 : n)"))
        return low, high

    def loop(self, scope: Scope) -> Lines:
        i, (low, high) = self.case.fresh("i"), self.bounds(scope)
        body = self.statements(replace(scope, counters=(*scope.counters, i)))
        if not self.dice.chance(0.15):
            return self.case.loop(i, low, high, body, any_order=True)
        low, high = f"(int)({low})", f"(int)({high})"
        start = f"int {i} = {low};"
        header = self.dice.weighted(
            (2, f"for ({start} {i} < {high}; {i} += 3)"),
            (2, f"for ({start} {i} <= {high}; {i}++)"),
            (2, f"for (int {i} = {high}; {i} > {low}; {i} -= 2)"),
            (1, f"for ({start} {i} < {high}; {i} += m % 3 + 1)"),
            (1, f"for (int {i} = 1; {i} < {high}; {i} *= 2)"),
            (1, f"for (short {i} = {low}; {i} < {high}; {i}++)"),
            (1, f"for (size_t {i} = n; {i}-- > 0;)"),
            (1, f"for (int {i} = 0; {i} != m; ++{i})"),
            (1, f"for ({start} {i} < {high} && {i} < k; {i}++)"), (4, ""))
        if not header:
            last = self.case.scalar("int", "-5", "last")
            header = f"for ({last} = {low}; {last} < {high}; {last}++)"
            body = [f"int {i} = {last};", *body]
        return block(header, body)


def nest(case: Case) -> None:
    case.body = case.region(Nests(case).statements(Scope()))
