"""Floating reductions over values that could make their order show."""
from __future__ import annotations

from ..arrays import make_array
from ..case import FLOATS, Case, block

EXTREMES = ["{s} = {s} > {v} ? {s} : {v};", "{s} = {s} <= {v} ? {s} : {v};",
            "{s} = {v} > {s} ? {v} : {s};", "{s} = {v} <= {s} ? {v} : {s};",
            "{s} = {s} < {v} ? {v} : {s};", "if ({v} > {s}) {s} = {v};",
            "if ({s} >= {v}) {s} = {v};",
            "if ({v} >= {s}) {s} = {v}, {where} = i;",
            "{s} = {s} > fabs({v}) ? {s} : fabs({v});"]
SUMS = ["{s} += {v};", "{s} -= {v};", "{s} = {v} * (i % 2) + {s};",
        "{s} += fabs({v});"]


def order(case: Case) -> None:
    """No value rounds in any order, so the results are compared as bits."""
    dice, element = case.dice, case.dice.pick(FLOATS)
    case.choose_sizes((3000, 70, 3), 20_000)
    top = "127" if element == "float" else "1023"
    # No product passes through the numbers that have lost digits.
    far = "80" if element == "float" else "600"
    forms, starts, usual, rare = dice.pick([
        (EXTREMES, ["0", "-0.0", "-9", "NAN"], ["1", "-1", "0.0", "r % 50"],
         ["NAN", "-0.0", "0.0", "-0.0", "INFINITY"]),
        (SUMS, ["0", "-0.0", f"-0x1p{top}"], ["0.0", "-0.0"],
         [f"0x1p{top}", f"-0x1p{top}"] * 3 + ["INFINITY", "NAN"]),
        (["{s} *= {v};"], ["1", f"-0x1p{far}"], ["1", "-1"],
         [f"0x1p{far}", f"-0x1p-{far}"] * 3 + ["0"])])
    random = make_array(case, "int", "n", "m", values=(0, 9999), bare=True)
    x, out = case.fresh("x"), case.fresh("out")
    choices = dice.several(lambda: dice.pick(rare), 0.8, 4)
    case.before += [
        f"{element} *{x} = ({element} *)workspace(8 * n * m), "
        f"*{out} = ({element} *)workspace(8 * (n * m + n + m + 3)), "
        f"{x}_rare[] = {{{', '.join(choices)}}};",
        *block("for (int i = 0; i < n * m; i++)", [
            f"int r = {random.name}[i];",
            f"{x}[i] = r * 1L * n * m < {dice.pick([3, 12, 1000])} * 10000L "
            f"? {x}_rare[(r + i) % {len(choices)}] : {dice.pick(usual)};"])]
    total, start = case.fresh("s"), dice.pick(starts)
    case.before.append(f"{element} {total} = {start};")
    where = case.scalar("int", "-1", "where")
    here = "i * m + j"

    def step(running: str, value: str = f"{x}[{here}]") -> str:
        return dice.mostly("", "if ((i + j) % 3) ") + dice.pick(forms).format(
            s=running, v=value, where=where)

    rows, columns = ("i", "0", "n"), ("j", "0", "m")
    body = dice.pick([
        lambda: case.loops(dice.shuffled([rows, columns]), [step(total)]),
        lambda: case.loops([rows, columns], [
            f"{out}[{here}] = -{x}[{here}];", step(total, f"{out}[{here}]")]),
        lambda: case.loops([rows, columns],
                           [step(total), f"{x}[{here}] = 1;"]),
        lambda: case.loop("j", "0", "m", [
            f"{element} t = {start};", *case.loops([rows], [step("t")]),
            f"{out}[j] = t;"]),
        lambda: case.loop("i", "0", "n", [
            f"{element} t = {start};", *case.loops([columns], [step("t")]),
            f"{out}[i] = t;"]),
        lambda: block("for (int i = 0, j = 0; i < n * m; i++)", [
            step(total, f"{x}[i]"), f"{dice.pick([x, out])}[i] = {total};"]),
        lambda: case.loops([rows, columns], [
            step(f"{out}[{random('i', 'j')} % 3]")])])()
    case.body = case.region(body)
    case.after += [
        f"{out}[n * m + n + m + 2] = {total};",
        *block("for (int i = 0; i < n * m + n + m + 3; i++)",
               [f"if ({out}[i] != {out}[i]) {out}[i] = 12345;"]),
        *block("for (int i = 0; i < n * m; i++)",
               [f"if ({x}[i] != {x}[i]) {x}[i] = 12345;"]),
        f'show("{out}", INTEGER, sizeof({element}), n * m + n + m + 3, '
        f"{out});",
        f'show("{x}", INTEGER, sizeof({element}), n * m, {x});',
        "feclearexcept(FE_ALL_EXCEPT);"]
