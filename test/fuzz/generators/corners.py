"""Corners of the language: wrapping sums, hints, defaults and overrides."""
from __future__ import annotations

from ..case import Case, Lines, block

_INTEGERS = ["long", "int", "unsigned long", "unsigned", "short",
             "unsigned char"]
_EDGES = ["0", "__LONG_MAX__", "__INT_MAX__", "0x100000000", "3037000500",
          "46341"]


def _fill(case: Case, body: Lines) -> None:
    """A loop in which `body` makes `r` from `x` and `y`, which are small."""
    case.choose_sizes((300, 5, 1), 1500)
    case.before.append('long *all = (long *)input("all", INTEGER, 8, '
                       "3 * n, -9, 9);")
    case.body = case.region(block("for (int i = 0; i < n; i++)", [
        "long x = all[3 * i], y = all[3 * i + 1];", "unsigned long r = 0;",
        *body, "all[3 * i + 2] = r;"]))


def overflows(case: Case) -> None:
    dice = case.dice

    def operand(small: str) -> str:
        return (f"({dice.pick(_INTEGERS)})({dice.pick(['0ul +', '0ul -'])} "
                f"{dice.pick(_EDGES)} + {dice.mostly(small, 'i', 'm', '1')})")

    def builtin() -> str:
        call = (f"__builtin_{dice.pick(['add', 'sub', 'mul'])}_overflow("
                f"{operand('x')}, {operand('y')}, &t)")
        return (f"{{ {dice.pick(_INTEGERS)} t; if ({call}) r += 5; "
                "r = r * 31 + t; }")

    def wrapped() -> str:
        """What -fwrapv makes of a signed sum, in a test or as a counter."""
        signed = dice.pick(["int", "long"])
        start = f"{signed} a = {operand('x')}"
        step = dice.pick(["1", "7", "100000"])
        after = f"({signed})((unsigned {signed})a + {step})"
        return dice.pick([
            f"{{ {start}; if ({after} < a) r += 3; }}",
            f"{{ {start}; r += {after} > i; }}",
            f"for ({start}, end = a + 0ul + 3 * {step}; a != end; "
            f"a = {after}) r += a < 0;"])

    def hint() -> str:
        return f"r += __builtin_expect({dice.pick('1xm')}, y++); r += y;"

    _fill(case, dice.several(
        lambda: dice.weighted((4, builtin), (3, wrapped), (1, hint))(),
        0.7, 5))


def overriders(case: Case) -> None:
    """Two paths lead to one interface, and any class may override it."""
    dice = case.dice
    shared = dice.pick(["", "virtual "])
    overrides = [dice.chance(0.5) for _ in range(3)]
    overrides[2] |= bool(shared) and overrides[0] and overrides[1]
    sides = ", ".join(dice.shuffled(["left@", "right@"]))
    case.outside += [
        "struct base@ { long own = 1; "
        "virtual long get(int line = __builtin_LINE()) const "
        "{ return own + line; } };"]
    for number, (name, bases) in enumerate([
            ("left@", f"{shared}base@"), ("right@", f"{shared}base@"),
            ("whole@", sides)]):
        method = (f"long get(int line = __builtin_LINE()) const override "
                  f"{{ return v{number} * line; }}") * overrides[number]
        case.outside.append(f"struct {name} : {bases} "
                            f"{{ long v{number} = {number + 2}; {method} }};")
    case.before.append("whole@ object;")

    def call() -> str:
        side = f"static_cast<const {dice.pick(['left@', 'right@'])} &>(object)"
        if dice.chance(0.5):
            side = f"static_cast<const base@ &>({side})"
        return f"r = r * 31 + x * {side}.get();"

    _fill(case, dice.several(call, 0.6, 3))
