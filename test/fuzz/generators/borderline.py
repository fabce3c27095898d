"""Plain loops that one small offset, bound or type makes parallel or not.

In random nests, one gross dependence tends to hide a fine one.
"""
from __future__ import annotations

from ..arrays import Array, make_array
from ..case import Case, Lines, block, joined, plus


class _Offsets:
    def __init__(self, case: Case):
        self.case, self.dice = case, case.dice
        self.rank = self.dice.weighted((4, 1), (5, 2), (1, 3))
        case.choose_sizes(*[((3000, 9, 9), 10 ** 6), ((140, 140, 9), 10 ** 5),
                            ((34, 34, 34), 9000)][self.rank - 1])
        self.counters, self.sizes = "ijp"[:self.rank], "nmk"[:self.rank]
        self.arrays = self.dice.several(self.array, 0.6, 3)

    def array(self) -> Array:
        extents = ["3 * side"] if self.rank == 1 else ["side"] * self.rank
        return make_array(self.case, "unsigned", *extents, margin=2,
                          values=(0, 250))

    def place(self, moved: float) -> str:
        counters = list(self.counters)
        if self.dice.chance(0.08):
            counters = self.dice.shuffled(counters)
        if self.rank == 1 and self.dice.chance(0.3):
            counters = [self.dice.pick(["2 * i", "3 * i", "n - i", "i + m",
                                        "i + n", "n", "2 * n - i", "i / 2"])]
        return self.dice.pick(self.arrays)(*(
            plus(counter, self.dice.pick([-1, 1, -1, 1, -2, 2]))
            if self.dice.chance(moved / self.rank) else counter
            for counter in counters))

    def statement(self) -> Lines:
        i, j = self.counters[0], self.counters[-1]
        guard = self.dice.weighted(
            (12, ""), (1, f"if ({j} % 2) "), (1, f"if ({j} % 3 == 1) "),
            (1, f"if ({i} < {j}) "), (1, f"if ({j} >= m) "),
            (0.5, f"if ({j} == k) "), (0.5, f"if ({i} + 1 < n) "))
        reads = self.dice.several(lambda: self.place(0.5), 0.3, 3)
        return [f"{guard}{self.place(0.2)} = 3 * {' + '.join(reads)} + {j};"]

    def nest(self, depth: int = 0) -> Lines:
        if depth == self.rank:
            return joined(self.dice.several(self.statement, 0.3, 3))
        outer = self.counters[depth - 1] if depth else "0"
        low = self.dice.weighted((8, "0"), (2, "1"), (1, outer),
                                 (1, f"{outer} + 1"))
        high = self.dice.weighted((10, self.sizes[depth]), (1, "n - 1"),
                                  (depth, outer), (depth, f"{outer} + 1"),
                                  (0.5, "2"))
        inside = self.dice.several(lambda: self.nest(depth + 1), 0.15, 2)
        return self.case.loop(self.counters[depth], low, high, joined(inside),
                              any_order=True)


def offsets(case: Case) -> None:
    """For the dependence test, fusion, distribution and interchange."""
    maker = _Offsets(case)
    body = joined(case.dice.several(maker.nest, 0.4, 3))
    if case.dice.chance(0.15):
        body = block("for (int step = 0; step < k % 4; step++)", body)
    case.body = case.region(body)


def pitches(case: Case) -> None:
    """Flat subscripts whose rows just do, or just do not, run together."""
    dice = case.dice
    case.choose_sizes((70, 70, 3), 10 ** 4)
    x = make_array(case, "unsigned", "(n + 3) * (2 * m + 20)", values=(0, 250))
    slack = dice.pick(["m", "m + k - 1", "m + 1", "m + 2 - k", "k", "8"])
    case.before.append(f"{dice.mostly('int', 'long')} pitch = {slack};")
    pitch = dice.mostly("pitch", f"({slack})")

    def place() -> str:
        row = dice.weighted((8, "i"), (1, "(i + 1)"), (1, "(n - i)"), (1, "n"))
        column = dice.weighted((8, "j"), (2, "j + 1"), (2, "j - 1"), (1, "m"),
                               (1, "m - 1 - j"), (1, "0"), (1, "2 * j"))
        return x(f"n + 3 + {row} * {pitch} + {column}")

    body = dice.several(lambda: f"{place()} += 3 * {place()} + j;", 0.2, 2)
    case.body = case.region(case.loops(dice.shuffled([
        ("i", dice.mostly("0", "1"), "n"),
        ("j", dice.mostly("0", "1"), dice.mostly("m", "m - 1", "m + 1"))]),
        body))


def planes(case: Case) -> None:
    """Components of one declared array, by constant or fixed subscripts."""
    dice = case.dice
    case.choose_sizes((60, 12, 3), 2000)
    counters, extents = ["j", "i"], [case.largest("m + 2"),
                                     case.largest("n + 2")]
    if dice.chance(0.3):
        counters, extents = counters[1:], extents[1:]
    axis = dice.between(0, len(counters))
    extents.insert(axis, 3)
    x = make_array(case, "unsigned", *map(str, extents), values=(0, 250),
                   sized=True)
    case.before.append("int to = k % 3, from = m % 3;")
    sizes = {"j": "m", "i": "n"}

    def place(*components: str) -> str:
        at = [dice.weighted((6, f"{c} + 1"), (2, c), (2, f"{c} + 2"),
                            (1, f"{sizes[c]} - {c}"), (1, "0"),
                            (1, f"{sizes[c]} + 1"),
                            (0.4 * (c == "i" and axis < len(counters)), "j"))
              for c in counters]
        at.insert(axis, dice.pick(components))
        return x(*at)

    def statement() -> str:
        reads = dice.several(
            lambda: place("1", "2", "1", "from", "0", "2 - to"), 0.4, 3)
        return (f"{place('0', '0', 'to', '2')} {dice.mostly('=', '+=')} "
                f"3 * {' + '.join(reads)} + i;")

    case.body = case.region(case.loops(
        dice.shuffled([("j", "0", "m"), ("i", "0", "n")]),
        dice.several(statement, 0.3, 3)))


def counters(case: Case) -> None:
    """Loops of every spelling, whose counters and inductions are kept."""
    dice = case.dice
    case.choose_sizes((120, 9, 3), 10 ** 4)
    integer = dice.pick(["int", "unsigned", "size_t", "long", "unsigned char",
                         "short", "signed char", "unsigned short"])
    is_signed = integer in ["int", "long", "short", "signed char"]
    i = case.scalar(integer, "77", "i")
    far = {"unsigned": "4294967000u", "int": "2147483000",
           "unsigned short": "65400"}.get(integer, "0")
    base = dice.mostly("0", far)
    first = dice.pick(["0", "1", "m", *["-3", "-m"] * is_signed])
    step = dice.pick(["1", "1", "2", "3", "k + 1"])
    up = f"{i} = {base} + {first}; {{}}; {i} += {step}"
    header = dice.pick([
        up.format(f"{i} < {base} + n"), up.format(f"{i} <= {base} + n"),
        up.format(f"{i} + 2 < {base} + n"), up.format(f"n + {base} > {i} + 1"),
        up.format(f"{i} - {base} < n && {i} - {base} < 9 * m"),
        f"{i} = {base} + n; {i} > {base} + 3; {i} -= {step}",
        f"{i} = {base} + n; {i} != {base}; {i}--",
        f"{i} = {base} + n; {i}-- > {base};",
        f"{i} = {base}; {i}++ < {base} + n;",
        f"{i} = n; {i} >= -m; {i} -= {step}" if is_signed else
        f"{i} = n - 1; {i} < n + 0u; {i}--",
        f"{i} = 0; 2 * {i} < n; {i} += {step}",
        f"{i} = -9; {i} != m; {i}++"])
    x = make_array(case, "unsigned", "600", values=(0, 250))
    wide = dice.pick(["int", "unsigned", "unsigned char", "long", "short"])
    follower = case.scalar(wide, dice.pick(["0", "250", "m"]), "other")
    move = dice.pick([f"{follower} += 2;", f"{follower} += k;",
                      f"{follower}--;", f"{follower} = {i};",
                      f"{follower} = {follower} + m - 1;",
                      f"if ({i} % 2) {follower}++; else {follower} += 1;"])
    index = dice.pick([f"(unsigned char){i}", f"(unsigned char){follower}",
                       f"(unsigned){i} % 512", f"(signed char){i} + 200"])
    if base == "0" and "-9" not in header:
        index = dice.mostly(f"{i} + 20", index, f"2 * {i} + 21")
    store = f"{x(index)} {dice.mostly('=', '+=')} 1u * {i} + 3u * {follower};"
    case.body = case.region(block(f"for ({header})",
                                  dice.shuffled([store, move])))
