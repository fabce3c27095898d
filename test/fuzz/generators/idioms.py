"""Loops that are recognised by their dataflow, and their near misses."""
from __future__ import annotations

from ..arrays import make_array
from ..case import FLOATS, Case, Lines, block, joined

LONG_ROW = (70_000, 9, 9)


def _operators(element: str, s: str, v: str) -> list[str]:
    forms = [f"{s} += {v}", f"{s} = {v} + {s}", f"{s} -= {v}",
             f"{s} = {s} > {v} ? {s} : {v}", f"{s} = {v} < {s} ? {v} : {s}",
             f"{s} = {v} - {s}", f"{s} = {s} && {v} != 5",
             f"{s} = {s} || {v} == 3", f"{s} += {v} > 1"]
    if element in FLOATS:
        return forms + [f"{s} = fmin({s}, {v})", f"{s} += 0.5f * {v}",
                        f"{s} *= {v} > 0 ? 1 : -1"]
    forms += [f"{s} ^= {v}", f"{s} |= 1 << ({v} & 7)", f"{s} &= ~({v} & 5)",
              f"{s} += 0.5 * {v}"]
    return forms + [f"{s} *= {v} | 1u"] * ("unsigned" in element)


def _fold(case: Case, element: str, s: str, v: str) -> str:
    forms = _operators(element, s, v)
    if "unsigned" in element:
        # A negative floating value does not convert to these.
        forms = [form for form in forms if "0.5" not in form]
    return case.dice.pick(forms) if case.dice.chance(0.65) else forms[0]


def reduction(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    is_grid = dice.chance(0.35)
    case.choose_sizes((1100, 1100, 1) if is_grid else LONG_ROW, 70_000)
    ranges = [("i", dice.mostly("0", "1"), "n"), ("j", "0", "m")][:1 + is_grid]
    value = make_array(case, element, *"nm"[:1 + is_grid], values=(0, 20))(
        *"ij"[:1 + is_grid])

    def statement() -> str:
        start = dice.pick(["0", "1", "9", "100"])
        total = dice.mostly(element, "int", "unsigned char", "double", "long")
        s = case.scalar(total, start)
        if dice.chance(0.1):
            s = make_array(case, total, "3")(dice.pick(["1", "k % 3"]))
        if dice.chance(0.25):
            test = dice.pick([">", ">=", "<", "<="])
            notes = [f"{case.scalar('int', '-1', 'where')} = {counter};"
                     for counter, _, _ in ranges]
            steps = " ".join(dice.shuffled([f"{s} = {value};", *notes]))
            return f"if ({value} {test} {s}) {{ {steps} }}"
        guard = dice.mostly("", f"if ({value} > 4) ", "if (i % 3 == 1) ")
        if dice.chance(0.1):
            return f"{guard}{s} = {value};"
        operand = value if total in FLOATS else f"(int){value}"
        return f"{guard}{_fold(case, total, s, operand)};"

    case.body = case.region(
        case.loops(ranges, dice.several(statement, 0.4, 4)))


def scan(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    by_rows = dice.chance(0.2)
    case.choose_sizes((1100, 300, 1) if by_rows else LONG_ROW,
                      40_000 if by_rows else 10 ** 7)
    row, shape = ["r"] * by_rows, ["m"] * by_rows + ["n + 1"]
    x = make_array(case, element, *shape)
    out = x if dice.chance(0.2) else make_array(case, element, *shape)
    s = case.scalar(element, dice.pick(["0", "3"]))
    value, here = x(*row, "i"), out(*row, "i")
    step = _fold(case, element, s, "v") + ";"
    step = dice.mostly(step, f"if (v > 0) {step}", f"{step} {step}",
                       f"if (i % 100 == 99) {s} = 0; {step}")
    body = [f"{element} v = {value};", *dice.pick([
        [step, f"{here} = {s};"], [f"{here} = {s};", step],
        [step, f"if ({s} > 2) {here} = {s} + v;"],
        [f"{out(*row, 'i + 1')} = {here} + v;"],
        [f"{element} old = {s};", step, f"{here} = old + {s};"]])]
    if dice.chance(0.25):
        other = case.scalar("unsigned")
        body.append(f"{other} += (int){dice.pick(['v', s])};")
    nest = case.loops([("i", dice.mostly("0", "1"), "n")], body)
    if by_rows:
        reset = dice.mostly(f"{s} = 0;", ";")
        nest = case.loop("r", "0", "m", [reset, *nest])
    case.body = case.region(nest)


def filter(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    case.choose_sizes(LONG_ROW, 10 ** 7)
    x = make_array(case, element, "2 * n + 12", values=(0, 9))
    value = x("i")

    def append(may_be_in_place: bool = False) -> str:
        out = x if may_be_in_place and dice.chance(0.1) else make_array(
            case, element, "2 * n + 12")
        at = case.scalar(dice.mostly("int", "long", "size_t", "unsigned"),
                         dice.mostly("0", "m"), "at")
        kept = dice.pick([value, "i % 100", f"{value} + {at} % 2"])
        return dice.mostly(
            f"{{ {out(at)} = {kept}; {at}++; }}",
            f"{out(at + '++')} = {value};", f"{out('++' + at)} = {value};",
            f"{{ {out(at)} = 1; {out(at + ' + 1')} = {kept}; {at} += 2; }}",
            f"{{ {out(at)} = {kept}; {at} += i % 2; }}",
            f"{{ if ({at} < n / 3) {out(at + '++')} = {value}; }}")

    test = dice.pick([f"{value} > 4", f"{value} > m", "i % 3 == 0",
                      f"{value} != {x('i + 1')}", f"{value} == 77"])
    body = [f"if ({test}) {append(may_be_in_place=True)}"]
    if dice.chance(0.25):
        body.append(f"else {append()}")
    case.body = case.region(case.loops([("i", "0", "n")], body))


def histogram(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    case.choose_sizes((40_000, 9, 9), 10 ** 7)
    bins = dice.pick([16, 1, 256, 100, 4096, 4097, 9000])
    key_type = dice.mostly("int", "unsigned char" if bins <= 256 else "short")
    key = make_array(case, key_type, "n", values=(0, bins - 1))("i")
    weight = make_array(case, element, "n")("i")
    counts = make_array(case, element, str(bins + 9))

    def statement() -> str:
        place = counts(dice.mostly(key, f"{key} / 2", f"{key} + m",
                                   f"i % {bins}", f"({key} & 7)"))
        form = dice.mostly(
            f"{place}++;", f"{place} += {weight};", f"{place} += {weight};",
            f"{_fold(case, element, place, weight)};",
            f"if ({place} < 3) {place}++;", f"{weight} = {place}++;")
        return dice.mostly("", f"if ({weight} > 0) ") + form

    case.body = case.region(
        case.loops([("i", "0", "n")], dice.several(statement, 0.25, 2)))


def scatter(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    case.choose_sizes((9000, 9, 9), 10 ** 7)
    index = make_array(case, "int", "n", values=(0, 40))("i")
    if dice.chance(0.5):
        case.before.append('int *order = permutation("order", n);')
        index = "order[i]"
    x = make_array(case, element, "n + 50")
    y = make_array(case, element, "n + 50")
    body = dice.several(lambda: dice.pick([
        f"{y(index)} = {x('i')};", f"{y('i')} = {x(index)};",
        f"if ({x('i')} > 0) {y(index)} = i % 100;",
        f"{y(index + ' + 1')} = {x(index)} + 1;",
        f"{y(index)} = {x('i')} - {y(index)};", f"{y('i')} = {y(index)};",
        f"{y(index)} = 1;"]), 0.3, 2)
    case.body = case.region(case.loops([("i", "0", "n")], body))


def assembly(case: Case) -> None:
    """Subscripts that pass through a small array of the iteration's own."""
    dice, element = case.dice, case.any_type()
    case.choose_sizes((3000, 9, 9), 10 ** 7)
    count = dice.pick([3, 1, 4, 8])
    mesh = make_array(case, "int", "n", str(count), values=(0, 40))
    x, y = (make_array(case, element, "50") for _ in range(2))
    out = make_array(case, element, "n")
    integer = dice.mostly("int", "long", "unsigned char")
    corners = ", ".join(f"({integer}){mesh('i', str(c))}"
                        for c in range(count))
    body = [f"{integer} at[{count}] = {{{corners}}};"]
    if dice.chance(0.6):
        body = [f"{integer} at[{count}];", *case.loop(
            "c", "0", str(count), [f"at[c] = {mesh('i', 'c')};"])]
    body += [line for line in [
        f"at[i % {count}] += 5;", f"if ({x('at[0]')} > 1) at[0] = 49;",
        f"at[at[0] % {count}] = m;"] if dice.chance(0.2)]
    for _ in range(dice.between(1, 2)):
        body += case.loop("c", "0", str(count), [dice.pick([
            f"{y('at[c]')} += {x(f'at[{count - 1} - c]')};",
            f"{out('i')} += {x('at[c]')};", f"{y('at[c]')} = 1;"])])
    case.body = case.region(case.loops([("i", "0", "n")], body))


def sparse(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    case.choose_sizes((1100, 70, 3), 40_000)
    start = make_array(case, "int", "n + 1", values=(0, 99))
    case.before += [
        f"{start('0')} = k;",
        f"for (int i = 0; i < n; i++) {start('i + 1')} = {start('i')} + "
        f"({start('i + 1')} > 95 ? m : {start('i + 1')} % 4 * m / 9);"]
    column = make_array(case, "int", "n * m + 3", values=(0, 60))("e")
    value = make_array(case, element, "n * m + 3")("e")
    x, y = make_array(case, element, "61"), make_array(case, element, "n")

    def row(statement: str) -> Lines:
        return case.loop("e", start("i"), start("i + 1"), [statement])

    body = dice.pick([
        lambda: [f"{element} sum = 0;", *row(f"sum += {value} * {x(column)};"),
                 f"{y('i')} = sum;"],
        lambda: row(f"{y('i')} += {value} * {x(column)};"),
        lambda: row(f"{x(column)} += {value} * {y('i')};"),
        lambda: row(f"{value} *= {y('i')};")])()
    case.body = case.region(case.loops([("i", "0", "n")], body))


def search(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    case.choose_sizes((20_000, 9, 9), 10 ** 7)
    x = make_array(case, element, "n + 1", sized=True,
                   values=(0, dice.pick([9, 120])))
    y = make_array(case, element, "n")
    found, total = case.scalar("int", "-1"), case.scalar("long")
    test = dice.pick([f"{x('i')} == m", f"{x('i')} > 200", f"{total} > 500",
                      f"{x('i')} + {x('i + 1')} > 230",
                      f"i > n / 2 && {x('i')}"])
    leave = block(f"if ({test})", [
        dice.pick([f"{found} = i;", f"{found} = 1;", f"{y('i')} = 77;"]),
        "break;"])
    others = [[line] for line in [f"{total} += {x('i')};",
                                  f"{y('i')} = {x('i')};",
                                  f"{x('i + 1')} += 1;"] if dice.chance(0.25)]
    body = joined(dice.shuffled([leave, *others]))
    case.body = case.region(case.loops([("i", "0", "n")], body))
