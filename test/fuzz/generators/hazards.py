"""Loops that go wrong if something is read early, or taken to be apart."""
from __future__ import annotations

from ..arrays import make_array
from ..case import Case, Lines, block


def aliases(case: Case) -> None:
    """Bounds, factors and sums that may live in the array being written."""
    dice = case.dice
    case.choose_sizes((300, 12, 5), 10 ** 5)
    x, y = (make_array(case, "int", "2 * n + 40", values=(0, 9), bare=True)
            for _ in range(2))
    own = case.scalar("int", "5")

    def cell() -> str:
        name = case.fresh("cell")
        case.before.append(f"int *{name} = " + dice.pick([
            f"k % 2 ? {x.name} + m : {y.name} + m", f"{x.name} + n + k",
            f"{y.name} + 2 * n + 30", f"&{own}", x.name]) + ";")
        return dice.mostly(f"*{name}", f"{name}[0]", x("m"), x("n"))

    def statement() -> str:
        return dice.pick([
            lambda: f"{x('i')} = ({y('i')} + {cell()}) % 10;",
            lambda: f"{cell()} = ({x('i')} + 1) % 10;",
            lambda: f"{cell()} ^= {y('i')} & 7;",
            lambda: f"{x('i + ' + cell() + ' % 10')} = {y('i')};",
            lambda: f"if ({cell()} > 4) {x('i')} = 3;",
            lambda: f"((unsigned char *){x.name})[4 * i] = {y('i')} % 10;",
            lambda: f"{y('i')} = ((unsigned char *){x.name})[i + k] % 10;",
            lambda: f"{own} = ({own} + {x('i')}) % 10;",
            lambda: f"{y('i')} = {own};"])()

    def loop() -> Lines:
        limit = dice.pick([lambda: "i < n", lambda: f"i < n + {cell()}",
                           lambda: f"i < n && i < 30 * {cell()}"])()
        return block(f"for (int i = 0; {limit}; i++)",
                     dice.several(statement, 0.3, 2))

    case.body = case.region(loop() + (loop() if dice.chance(0.3) else []))


def guards(case: Case) -> None:
    """Null pointers, zero divisors and ends of arrays, all behind tests."""
    dice, element = case.dice, case.any_type()
    case.choose_sizes((300, 70, 3), 9000)
    out = make_array(case, element, "n", "m")("i", "j")
    row = make_array(case, element, "m", bare=True)
    keys = make_array(case, "int", "n", values=(-3, 70))("i")
    wild = dice.pick(["0", f"({element} *)workspace(0)"])
    case.before += [
        f"{element} *maybe = k % 2 ? {row.name} : 0;",
        f"{element} *if_odd = k % 2 ? {row.name} : {wild};",
        f"{element} *unless_empty = n && m ? {row.name} : {wild};",
        f"struct link {{ int count; {element} *data; }} one = "
        f"{{m, {row.name}}}, *head = k > 1 ? &one : 0;"]

    def statement() -> str:
        test, value = dice.pick([
            ("maybe", "maybe[j]"), ("k % 2", "*if_odd"),
            ("1", "*unless_empty"),
            ("head", "head->data[j]"), ("head && j < head->count / 2", "7"),
            ("k", "m / k"), ("k", row("j / k")), ("j", "i % j"),
            ("k > 1", row("j % (k - 1)")), ("j > 0", row("j - 1")),
            ("j + k < m", row("j + k")), ("i < m", row("i")),
            ("m > 40", row("40")), (f"{keys} >= 0 && {keys} < m", row(keys)),
            (f"(unsigned){keys} < m + 0u", row(keys)),
            ("i * j < m", row("i * j")), (keys, f"100 / {keys}"),
            ("j % 2 == 0 && j != m - 1", row("j + 1"))])
        target = dice.mostly(out, "") or case.scalar(element)
        return dice.pick([
            f"if ({test}) {target} += {value};",
            f"{target} += {test} ? {value} : 1;",
            f"{target} += ({test}) && {value} > 1;",
            f"if (!({test})) continue; {target} += {value};",
            f"for (int e = 0; {test} && e < 2; e++) {target} += {value};"])

    case.body = case.region(case.loops(
        dice.shuffled([("i", "0", "n"), ("j", "0", "m")]),
        dice.several(statement, 0.3, 3)))


def shields(case: Case) -> None:
    """Reads and divisions that a running value lets the source skip."""
    dice = case.dice
    case.choose_sizes((3000, 40, 3), 20_000)
    x = make_array(case, "int", "n", values=(0, 90))("i")
    at = make_array(case, "int", "n", values=(0, 49))("i")
    table = make_array(case, "int", "50 * n", values=(0, 9))
    grid = make_array(case, "int", "n", "m + 1", values=(0, 9))
    clauses: list[str] = []

    def statement() -> str:
        read = dice.pick([table(f"{at} * n + i"), table("i * i % (50 * n)"),
                          table("(i ^ 1) * 25"), grid("i", f"{at} % (m + 1)"),
                          grid("i", "m"), table(table("i"))])
        rare = dice.pick([f"{read} > 7", f"i % 3 && {read} > 5",
                          f"{read} == k + 9", "9 / (4 - i) == 9"])
        # Only the first test keeps the source from dividing by k.
        rare = dice.mostly(rare, f"i == 0 || {x} / k")
        all_, any_ = case.scalar("int", "1"), case.scalar("int", "0")
        best, beside = case.scalar("int", "-1"), case.scalar("int", "-1")
        clause, text = dice.pick([
            (f"&&:{all_}", f"{all_} = {all_} && !({rare});"),
            (f"||:{any_}", f"{any_} = {any_} || {rare};"),
            (f"max:{best}", f"if ({x} > {best} && {read} > 2) {best} = {x};"),
            (f"max:{best}",
             f"if ({x} > {best}) {best} = {x}, {beside} = {read};")])
        clauses.append(f"reduction({clause})")
        return text

    body = dice.several(statement, 0.3, 3)
    vouching = dice.pick(["", "independent", " ".join(clauses)])
    # With another loop for a kernel, one that stays in order is offloaded too.
    other = make_array(case, "int", "n")("i")
    case.body = case.region([
        *[f"#pragma acc loop {vouching}"] * bool(vouching),
        *block("for (int i = 0; i < n; i++)", body),
        *block("for (int i = 0; i < n; i++)", [f"{other} += {x};"])])
