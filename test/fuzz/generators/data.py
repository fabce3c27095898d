"""Regions inside data regions, with the host's own work between them."""
from __future__ import annotations

from ..arrays import Array
from ..case import Case, Lines, block, joined
from .nests import Nests, Scope


def _whole(array: Array) -> str:
    return f"{array.whole}[0:{array.count}]"


def _host_step(case: Case, array: Array, may_write: bool) -> Lines:
    """The host works on a stretch of the array, between the right updates."""
    first, count = case.dice.pick([
        ("0", array.count), ("3", "side"), (f"({array.count}) / 2", "5"),
        ("m", "1"), ("2", "n")])
    stretch = f"{array.whole}[{first}:{count}]"
    each = f"for (int e = {first}; e < {first} + {count}; e++)"
    seen = case.scalar("long", stem="seen")
    lines = [f"#pragma acc update {case.dice.pick(['host', 'self'])}"
             f"({stretch})", f"{each} {seen} ^= (long){array.whole}[e] ^ e;"]
    if may_write:
        lines += [f"{each} {array.whole}[e] = e % 3;",
                  f"#pragma acc update device({stretch})"]
    return lines


def data(case: Case) -> None:
    nests, dice = Nests(case, bare=True), case.dice
    arrays = [array for array in nests.written + nests.read if array.whole]
    resident = [array for array in arrays if not dice.chance(0.2)] or arrays
    has_alias = len(arrays) < len(nests.written + nests.read)
    written = [array for array in resident
               if has_alias or array in nests.written]

    def step() -> Lines:
        queue = dice.mostly("", "async(1)")
        lines = case.region(nests.loop(Scope()), queue)
        lines += ["#pragma acc wait"] * bool(queue)
        if dice.chance(0.6):
            lines += _host_step(case, dice.pick(resident), dice.chance(0.6))
        return lines

    body = joined(dice.several(step, 0.55, 3))
    if dice.chance(0.3):
        body = block("for (int round = 0; round < 2; round++)", body)
        # A second round would append past the end of an array.
        if any("cursor" in line or " at" in line for line in body):
            body[0] = "{"
    if dice.chance(0.5):
        items = ", ".join(map(_whole, resident))
        case.body = [
            f"#pragma acc enter data copyin({items})", *body,
            *(f"#pragma acc exit data "
              f"{'copyout' if array in written else 'delete'}({_whole(array)})"
              for array in resident)]
    else:
        clauses = [f"{'copy' if array in written else 'copyin'}"
                   f"({_whole(array)})" for array in resident]
        case.body = [f"#pragma acc data {' '.join(clauses)}", *block("", body)]
