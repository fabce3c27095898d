"""Regions with recursive calls, and with calls that the data decides."""
from __future__ import annotations

from ..case import Case, Lines, block
from .language import Body, declare_records

_PARAMETERS = ("struct record@ *r, int i, int m, int *fuel, unsigned *up, "
               "struct pair@ local")


class _CallingBody(Body):
    """Fuel ends the recursion, often below the first stack's last frame."""

    def __init__(self, case: Case, callees: list[str]):
        super().__init__(case)
        self.callees = callees

    def call(self) -> str:
        return (f"{self.dice.pick(self.callees)}(r, i, m, fuel, "
                f"&{self.word()}, {self.pair()})")

    def statement(self, depth: int) -> Lines:
        if not self.dice.chance(0.3):
            return super().statement(depth)
        return [f"if (--*fuel > 0) {{ unsigned got = {self.call()}; "
                f"{self.place()} ^= got; }}"]


def _function(case: Case, name: str, callees: list[str]) -> Lines:
    body = _CallingBody(case, callees)
    statements = body.statements(2, 0.6)
    total = " + ".join(f"{3 + 2 * number}u * (unsigned){result}"
                       for number, result in enumerate(body.results()))
    last = case.dice.pick([
        "", f"if (--*fuel > 0) return {body.call()};",
        f"if (--*fuel > 0) {{ unsigned got = {body.call()}; w += got; }}"])
    return block(f"static unsigned {name}({_PARAMETERS})", [
        *body.locals(case.dice.pick(["up", "&w"])), *block("", statements),
        "done:;", last, f"return *up + {total};"])


def recursion(case: Case) -> None:
    """Functions full of C call themselves and each other."""
    dice = case.dice
    declare_records(case)
    names = ["one@_", "other@_"][:dice.between(1, 2)]
    case.outside += [f"static unsigned {name}({_PARAMETERS});"
                     for name in names]
    for name in names:
        case.outside += _function(case, name, names)
    case.body = case.region(block("for (int i = 0; i < n; i++)", [
        f"int fuel = {dice.pick(['i % 5', '3', 'i % 40', 'm * 9'])};",
        "unsigned start = i;", "struct record@ mine = all[i];",
        f"unsigned got = {names[0]}({dice.mostly('&mine', 'all + i')}, i, m, "
        "&fuel, &start, all[i].one);",
        "all[i].two = mine.two, all[i].u.word ^= mine.row[i % 5] + mine.low;",
        "all[i].last = got + start;"]))


def dispatch(case: Case) -> None:
    """Objects in a tree, whose classes and functions are chosen by data."""
    dice = case.dice
    case.choose_sizes((300, 30, 5), 10 ** 4)
    case.outside += [
        "static unsigned twice@(unsigned x) { return 2 * x; }",
        "static unsigned flip@(unsigned x) { return ~x; }",
        "struct term@ { unsigned own; term@ *left, *right; "
        "unsigned (*map)(unsigned); "
        "virtual unsigned at(unsigned x) { return x + own; } };"]
    forms = ["x * own", "map(x) ^ own", "left ? left->at(x + 1) : 1",
             "right && x % 3 ? 5 * right->at(x / 2) + own : own",
             "left && right ? left->at(own) - right->at(x) : 2",
             "left ? left->map(left->own) : term@::at(x)"]
    # A class that writes its object, which all iterations share.
    writes = ["own += x"] * dice.chance(0.15)
    count = dice.between(1, 4)
    for number in range(count):
        base = dice.pick(["term@", *(f"kind@_{n}" for n in range(number))])
        method = (f"unsigned at(unsigned x) override "
                  f"{{ return {dice.pick(forms + writes)}; }}")
        case.outside.append(f"struct kind@_{number} : {base} "
                            f"{{ {dice.mostly(method, '')} }};")
    makers = "".join(f"(t + k) % {count + 1} == {number} ? "
                     f"(term@ *)new kind@_{number} : "
                     for number in range(count))
    case.before += [
        "std::vector<term@ *> terms(m + 1);",
        *block("for (int t = m; t >= 0; t--)", [
            f"term@ *made = terms[t] = {makers}new term@;",
            "made->own = t * 7 + k, made->map = t % 3 ? twice@ : flip@;",
            "made->left = 2 * t < m ? terms[2 * t + 1] : nullptr;",
            "made->right = 2 * t + 1 < m ? terms[2 * t + 2] : nullptr;"]),
        'unsigned *out = (unsigned *)input("out", INTEGER, 4, n, 0, 99);']
    target = dice.pick(["terms[0]", "terms[i % (m + 1)]"])
    case.body = case.region(block("for (int i = 0; i < n; i++)", [
        f"out[i] = {target}->at(out[i] + i);"]))
    case.after += ['for (term@ *each : terms) '
                   'show("own", INTEGER, 4, 1, &each->own);']
