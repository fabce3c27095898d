"""Accesses beyond a size that was only likely, or past an error branch."""
from __future__ import annotations

from ..arrays import make_array
from ..case import Case, block, input_of

SPAN = 60


def overruns(case: Case) -> None:
    """A last member, a view or a reference, with more elements behind it."""
    dice, element = case.dice, case.any_type()
    case.choose_sizes((3000, SPAN - 1, 3), 10 ** 6)
    declared = dice.pick([2, 3, 8, 32, SPAN])
    at = make_array(case, "int", "n", values=(0, SPAN - 1))("i")
    out = make_array(case, element, "n")("i")
    case.before.append(
        f"{element} *all = {input_of('all', element, SPAN + 2, 1, 5)};")
    declaration, access = dice.weighted(
        (3, (f"struct last {{ {element} head[2], tail[{declared}]; }} *t = "
             "(struct last *)all;", "t->tail[{}]")),
        (2 * case.is_cpp, (f"std::span<{element}> t(all + 2, {declared});",
                           "(&t[0])[{}]")),
        (case.is_cpp, (f"{element} &t = all[2];", "(&t)[{}]")))
    case.before.append(declaration)

    def statement() -> str:
        place = access.format(dice.pick([
            at, f"{at} % (m + 1)", f"{at} / 2", "i % (m + 1)",
            f"(int){access.format(at)} * 10 % {SPAN}" if reads_only else at]))
        if reads_only:
            return dice.pick([
                f"{out} += {place};", f"{out} = {place};",
                f"{out} = 60 / (int){place};",
                f"if ({at} % 3) {out} = {place};",
                f"{case.scalar(element)} += {place};",
                f"for (int e = {place}; e % 2 == 0; e /= 2) {out} += 1;"])
        return dice.pick([f"{place} += 1;", f"{place} = {out};"])

    reads_only = dice.chance(0.7)
    loop = case.loop("i", "0", "n", dice.several(statement, 0.3, 3))
    case.body = block("for (int round = 0; round < 2; round++)",
                      case.region(loop))


def aftermath(case: Case) -> None:
    """Stale subscripts, divisors and links behind the element that throws."""
    dice = case.dice
    case.choose_sizes((3000, 3000, 3), 10 ** 8)
    code = make_array(case, "int", "n + 1", values=(1, 9))
    table = make_array(case, "int", "10", values=(0, 9))
    out = make_array(case, "int", "n")("i")
    stale = dice.pick(["1 << 29", "-(1 << 29)", "0"])
    case.before.append(
        f"if (k) for (int i = m; i < n; i++) {code('i')} = "
        f"i == m ? 77 : {stale};")
    value = code("i")

    def statement() -> str:
        return dice.pick([
            f"{out} += {table(value)};", f"{out} += 90 / {value};",
            f"{out} += ({{ int own[10] = {{}}; own[{value}] = i; own[3]; }});",
            f"{out} ^= \"0123456789\"[{value}];",
            f"{case.scalar('int')} += {table(table(value))};"])

    body = [f"if ({value} == 77) throw 1;", *dice.several(statement, 0.4, 3)]
    thrown = case.scalar("int")
    case.body = [*block("try", case.region(case.loop("i", "0", "n", body))),
                 f"catch (int) {{ {thrown} = 1; }}"]
