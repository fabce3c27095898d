"""Nests whose dependences run between stores, or across steep diagonals."""
from __future__ import annotations

from ..arrays import make_array
from ..case import Case, Lines, joined, plus


def stores(case: Case) -> None:
    """Several stores, which may or may not wait for each other's rows."""
    dice = case.dice
    case.choose_sizes((70, 40, 1), 1500)
    arrays = [make_array(case, "unsigned", "n", "m", margin=2)
              for _ in range(dice.between(2, 3))]
    source = make_array(case, "unsigned", "n", "m", margin=2)
    total = case.scalar("unsigned")

    def element(row: str = "i") -> str:
        array = dice.pick([*arrays, source, source])
        return array(plus(row, dice.weighted((4, 0), (1, -1), (1, 1))), "j")

    def value() -> str:
        return f"{element()} * 3 + {dice.pick(['shared', 'shared', 'i'])}"

    def over_rows() -> Lines:
        low, high = dice.pick([("0", "i"), ("i + 1", "n")])
        update = f"{dice.pick(arrays)('p', 'j')} += {value()};"
        return case.loop("p", low, high, [update, *[
            f"shared += {element('p')};"] * dice.chance(0.3)])

    def store() -> Lines:
        guard = f"if ({element()} & 1) " * dice.chance(0.2)
        return [f"{guard}{dice.pick(arrays)('i', 'j')} = {value()};"]

    def result() -> Lines:
        return [f"{total} {dice.pick(['+=', '='])} {value()};"]

    parts = [dice.weighted((4, store), (2, over_rows), (1, result))()
             for _ in range(dice.between(2, 4))]
    body = [f"unsigned shared = {element()};", *joined(parts)]
    if dice.chance(0.3):
        case.before.append("int j = 0;")
        body = case.loop("i", "0", "(m ? n : 0)", body)
    else:
        body = case.loop("i", "0", "n", case.loop("j", "0", "m", body))
    case.body = case.region(body)


def slopes(case: Case) -> None:
    """A table that reads far to the right in the rows above."""
    dice = case.dice
    case.choose_sizes((270, 270, 1), 20_000)
    table = make_array(case, "unsigned", "n", "m", margin=9)
    above = table(plus("i", dice.mostly(-1, -2)),
                  plus("j", dice.between(1, 9)))
    step = f"{table('i', 'j')} = {table('i', 'j - 1')} * 3 + {above};"
    case.body = case.region(
        case.loops([("i", "0", "n"), ("j", "0", "m")], [step]))
