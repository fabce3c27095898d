"""Nests with true dependences, which only a transformation makes parallel."""
from __future__ import annotations

from typing import Callable

from ..arrays import make_array
from ..case import Case, Lines, block, joined, plus, show


def wavefront(case: Case) -> None:
    dice = case.dice
    rank = dice.mostly(2, 3)
    case.choose_sizes(*[((270, 270, 1), 40_000), ((4, 70, 70), 12_000),
                        ][rank - 2])
    element = dice.mostly("unsigned", "int", "float", "double")
    counters, sizes = "ijp"[:rank], "nmk"[:rank]
    # The first of three loops may count steps in time.
    axes = slice(rank == 3 and dice.chance(0.5), rank)
    table = make_array(case, element, *sizes[axes], margin=2)
    cost = make_array(case, element, *sizes[axes])(*counters[axes])

    def neighbour() -> str:
        return table(*(plus(counter, dice.weighted(
            (4, -1), (4, 0), (1, 1), (0.5, -2), (0.3, 2)))
            for counter in counters[axes]))

    body = [f"{element} best = {cost};"]
    for near in dice.several(neighbour, 0.8, 4):
        body.append(f"best = best * 3 + {near};" if element == "unsigned" else
                    f"best = {near} + {cost} > best ? {near} - 1 : best;")
    body.append(f"{table(*counters[axes])} = best;")
    if dice.chance(0.25):
        top = case.scalar(element)
        body.append(f"if (best > {top}) {top} = best;")
    ranges = [(counter, dice.mostly("0", "1"), size)
              for counter, size in zip(counters, sizes)]
    if dice.chance(0.15):
        ranges[-1] = (counters[-1], counters[-2], sizes[-1])
    case.body = case.region(case.loops(ranges, body))


def pivot(case: Case) -> None:
    dice = case.dice
    case.choose_sizes((70, 70, 9), 10 ** 6)
    element = dice.mostly("unsigned", "int", "float")
    paths = make_array(case, element, "n", "n", values=(1, 90))
    here = paths("i", "j")
    onward = dice.mostly(paths("p", "j"), paths("j", "p"))
    detour = f"{paths('i', 'p')} + {onward}"
    step = dice.weighted(
        (2, f"if ({detour} < {here}) {here} = {detour};"),
        (2, f"{here} = {here} < {detour} ? {here} : {detour};"),
        (4 * (element == "unsigned"), f"{here} += {detour};"))
    guard = dice.mostly("", "if (i != p) ", "if (i != p && j != p) ")
    ranges = [("p", "0", "n"), *dice.shuffled(
        [("i", dice.mostly("0", "p", "p + 1"), "n"),
         ("j", dice.mostly("0", "p", "p + 1"), "n")])]
    if dice.chance(0.2):
        case.before.append("int p = m % (n + 1) / 2;")
        ranges.pop(0)
    case.body = case.region(case.loops(ranges, [guard + step]))


def elimination(case: Case) -> None:
    """LU, Cholesky and a triangular solve, in arithmetic that cannot round."""
    dice, loop = case.dice, case.loop
    case.choose_sizes((70, 40, 1), 2500)
    a = make_array(case, "unsigned", "n", "n", values=(0, 250))
    x = make_array(case, "unsigned", "n", "m + 1", values=(0, 250))
    here, end = a("i", "j"), dice.weighted((8, "j"), (1, "j + 1"), (1, "i"))

    def update(high: str, right: str) -> Lines:
        return loop("p", "0", high, [f"{here} -= {a('i', 'p')} * {right};"])

    def lower(right: str) -> Lines:
        return loop("j", "0", "i", [*update(end, right),
                                    f"{here} ^= {a('j', 'j')} + 1;"])

    def sweep(new: str, by: str, old: str) -> Lines:
        start = dice.mostly("p + 1", "p", "0")
        return loop("j", start, "n", [f"{new} -= {by} * {old};"])

    body = dice.pick([
        lambda: loop("p", "0", "i", [
            f"{a('i', 'p')} ^= {a('p', 'p')} + 1;",
            *sweep(here, a("i", "p"), a("p", "j"))]),
        lambda: [*loop("p", "0", "i",
                       sweep(a("j", "i"), a("j", "p"), a("p", "i"))),
                 *loop("j", dice.mostly("i + 1", "i"), "n",
                       [f"{a('j', 'i')} ^= {a('i', 'i')} + 1;"])],
        lambda: lower(a("p", "j")) + loop("j", "i", "n",
                                          update("i", a("p", "j"))),
        lambda: lower(a("j", "p")) + loop("p", "0", "i", [
            f"{a('i', 'i')} -= {a('i', 'p')} * {a('i', 'p')};"]),
        lambda: loop("j", "0", "m + 1", [
            *loop("p", "0", "i",
                  [f"{x('i', 'j')} -= {a('i', 'p')} * {x('p', 'j')};"]),
            f"{x('i', 'j')} ^= {a('i', 'i')};"]),
        lambda: loop("p", "i + 1", "n", [
            f"unsigned factor = {a('p', 'i')} ^ {a('i', 'i')};",
            *loop("j", dice.pick(["i", "i + 1", "0"]), "n",
                  [f"{a('p', 'j')} -= factor * {a('i', 'j')};"])])])()
    case.body = case.region(loop("i", "0", "n", body))


def stops(case: Case) -> None:
    """A loop over rows that may be left early, alone or in each of a batch."""
    dice = case.dice
    case.choose_sizes((40, 70, 9), 4000)
    batch = ["k"] * dice.chance(0.3)
    outer = ["b"] * len(batch)
    a = make_array(case, "unsigned", *batch, "n + 2", "m + 1",
                   values=(0, 250))
    log = make_array(case, "unsigned", *batch, "n + 2")
    integer = dice.mostly("int", "long", "unsigned", "size_t", "short")
    row, total = case.scalar(integer, "77"), case.scalar("unsigned")
    found = case.scalar("int", "1")
    here = a(*outer, row, "j")

    def leave() -> Lines:
        value = dice.pick([a(*outer, row, "0"), total, log(*outer, row), row])
        jump = dice.weighted((8, "break;"), (2, "goto out;"), (1, "continue;"))
        last = dice.pick(["", f"{found} = {row};", f"{log(*outer, row)} = 9;"])
        return block(f"if ({value} % {dice.pick([13, 5, 41, 1000])} == 4)",
                     [last, jump])

    def sweep() -> Lines:
        other = dice.pick([f"{row} + 1", row, "0"])
        return case.loop("j", "0", "m", [dice.pick([
            f"{here} += 3 * {a(*outer, other, 'j')};",
            f"{a(*outer, other, 'j')} ^= {a(*outer, row, 'm')} + j;",
            f"{total} += {here}++;",
            f"if ({here}++ == 250) goto out;"])])

    parts = [leave(), sweep(), *dice.several(lambda: dice.pick([
        leave, sweep, lambda: [f"{log(*outer, row)} += {total};"],
        lambda: [f"if ({a(*outer, row, '0')} > 99) {found} = {row};"],
        lambda: [f"{log(*outer, found)}++;"]])(), 0.5, 3)]
    header = dice.weighted(
        (5, f"{row} = 0; {row} < n; {row}++"),
        (2, f"{row} = 1; {row} <= n; {row}++"),
        (2, f"{row} = n; {row} > 0; {row}--"),
        (1, f"{row} = 0; {row} != n; {row}++"),
        (1, f"{row} = 0; {row} < n; {row} += 2"))
    start, test, step = header.split("; ")
    other = dice.pick([f"{total} % 7 != 3", f"{log(*outer, row)} != 4"])
    test = dice.mostly(test, f"{test} && {other}", f"{other} && {test}")
    body = [*block(f"for ({start}; {test}; {step})",
                   joined(dice.shuffled(parts))),
            f"{total} += {row};", f"out: {log(*outer, '0')} += {row};"]
    if batch:
        body = case.loop("b", "0", "k", [f"{total} = 0, {found} = 1;", *body])
    case.body = case.region(body)


def branches(case: Case) -> None:
    """Parallel and sequential steps on a row, in branches and short loops."""
    dice = case.dice
    case.choose_sizes((20, 700, 4), 10_000)
    a = make_array(case, "unsigned", "n", "m + 2", values=(0, 250))

    def step() -> Lines:
        here, first, last = a("i", "j"), a("i", "0"), a("i", "m + 1")
        return dice.pick([
            lambda: case.loop("j", "0", "m", [f"{here} += 3 * held + j;"]),
            lambda: case.loop("j", "0", "m", [f"held += {here};"]),
            lambda: case.loop("j", "0", "m", [f"held ^= {here}++;"]),
            lambda: case.loop("j", "0", "m",
                              [f"{here} = 3 * {a('i', 'j + 1')} + 1;"]),
            lambda: [f"{last} += held + 1;"],
            lambda: [f"held += {first}++;"],
            lambda: [f"held = 5 * held + {first};"]])()

    def branch(depth: int, in_loop: bool) -> Lines:
        value = dice.pick(["held", a("i", "0"), "(i + k)"])
        jump = dice.weighted((6, ""), (2, "goto out;"), (in_loop, "break;"),
                             (in_loop, "continue;"))
        lines = block(f"if ({value} % {dice.pick([2, 3])} == 1)",
                      [*steps(depth, in_loop), jump])
        if dice.chance(0.6):
            lines += block("else", steps(depth, in_loop))
        return lines

    def loop(depth: int) -> Lines:
        count = case.fresh("t")
        test = dice.mostly("", " && held % 5 != 2")
        return block(f"for (int {count} = 0; {count} < k{test}; {count}++)",
                     steps(depth, True))

    def steps(depth: int, in_loop: bool) -> Lines:
        return joined(dice.several(lambda: dice.weighted(
            (3, step), (depth, lambda: branch(depth - 1, in_loop)),
            (depth / 3, lambda: loop(depth - 1)))(), 0.4, 3))

    case.body = case.region(case.loop("i", "0", "n", [
        "unsigned held = i;", *branch(2, False), *steps(2, False),
        "out:" + dice.pick([";", f"{a('i', 'm')} += held;"])]))


def scratch(case: Case) -> None:
    """An array that each iteration writes before it reads, or nearly."""
    dice, element = case.dice, case.any_type()
    case.choose_sizes((300, 600, 3), 20_000)
    grid = make_array(case, element, "n", "m + 1")
    start: Lines = []
    place: Callable[[str], str] = "own[{}]".format
    if dice.chance(0.3):
        start = [f"{element} own[{case.largest('m + 2')}] = {{0}};"]
    else:
        place = make_array(case, element, "m + 2")
    guard = dice.weighted((8, ""), (1, "if (j != 2) "), (1, "if (i % 2) "),
                          (1, f"if ({grid('i', 'j')} > 0) "))
    fill = case.loops([("j", dice.weighted((8, "0"), (1, "1")), "m")],
                      [f"{guard}{place('j')} = {grid('i', 'j')} + i % 5;"])
    read = place(dice.weighted((4, "m - 1 - j"), (4, "j"), (2, "j / 2"),
                               (1, "j + 1"), (1, "0")))
    use = case.loops([("j", "0", "m")], [f"{grid('i', 'j')} += {read};"])
    if dice.chance(0.4):
        # A recurrence, whose last element is there only for most sizes.
        fill = [f"{place('1')} = {grid('i', '0')};", *case.loop(
            "j", dice.mostly("1", "2"), "m",
            [f"{place('j + 1')} = {grid('i', 'j')} - {place('j')};"])]
        use.append(f"{grid('i', 'm')} = {place(dice.mostly('m', 'm + 1'))};")
    case.body = case.region(case.loops([("i", "0", "n")], start + fill + use))


def iteration(case: Case) -> None:
    """A loop that a reduced value steers, around pointers that swap."""
    dice, element = case.dice, case.dice.pick(["int", "float", "double"])
    case.choose_sizes((9000, 6, 3), 10 ** 6)
    old, new = (make_array(case, element, "n + 2", values=(0, 9), bare=True)
                for _ in range(2))
    change, steps = case.scalar(element, "99"), case.scalar("int")
    shift = case.scalar(element, "1")
    sweep = case.loops([("i", "1", "n + 1")], [
        f"{new('i')} = {old('i - 1')} < {old('i + 1')} ? {old('i - 1')} : "
        f"{old('i')} + {shift};",
        dice.pick([f"{change} += {new('i')} != {old('i')};",
                   f"if ({new('i')} > {change}) {change} = {new('i')};"])])
    turn = dice.pick([
        lambda: [f"{element} *swapped = {old.name};",
                 f"{old.name} = {new.name};", f"{new.name} = swapped;"],
        lambda: case.loop("i", "0", "n", [f"{old('i')} = {new('i')};"])])()
    between = [line for line in [
        f"{shift} = {change} > 5 ? -1 : 1;", f"{old('0')} = {new('n')};",
        f"{shift} += {old('1')} > 3;"] if dice.chance(0.4)]
    body = [f"{change} = 0;", *sweep, *turn, *between, f"{steps}++;"]
    test = f"{change} > k && {steps} < m"
    case.body = case.region(dice.pick([
        block(f"while ({test})", body),
        block("do", body) + [f"while ({test});"],
        block("for (;;)", [*body, f"if (!({test})) break;"])]))
    case.after.append(show("newest", element, "n", old.name))


def sweeps(case: Case) -> None:
    """Two stencils that take turns in a time loop, which a GPU may fuse."""
    dice, element = case.dice, case.any_type()
    rank = dice.between(1, 2)
    case.choose_sizes((3000, 1, 8) if rank == 1 else (70, 140, 8), 40000)
    counters, sizes = ["i", "j"][:rank], ["n", "m"][:rank]
    grids = [make_array(case, element, *sizes, margin=dice.mostly(2, 3),
                        values=(0, 1)) for _ in range(3)]

    def sweep(new: int, old: int) -> Lines:
        def point() -> str:
            grid = grids[dice.weighted((30, old), (3, 2), (1, new))]
            return grid(*(plus(counter, dice.mostly(0, -1, 1, -1, 1, -2, 2))
                          for counter in counters))

        value = " - ".join(dice.several(point, 0.75, 6))
        value += dice.mostly("", " + i", " + step")
        target = [plus(counter, dice.weighted((20, 0), (1, 1)))
                  for counter in counters]
        body = [f"{grids[new](*target)} = {value};"]
        for counter, size in reversed(list(zip(counters, sizes))):
            low = dice.weighted((30, 0), (1, 1))
            body = block(f"for (int {counter} = {low}; {counter} < {size}; "
                         f"{counter}++)", body)
        return body

    case.body = case.region(block("for (int step = 0; step < k; step++)",
                                  sweep(1, 0) + sweep(0, 1)))
