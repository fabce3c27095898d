"""Points with rows or records of their own, wide stencils, and short axes."""
from __future__ import annotations

from ..arrays import Array, make_array
from ..case import Case, Lines, block, joined, plus


def _each_row(case: Case, body: Lines, planes: bool) -> Lines:
    ranges = [("i", case.dice.mostly("0", "1"), "n")]
    return case.region(case.loops([("z", "0", "k")] * planes + ranges, body))


def running(case: Case) -> None:
    """A scan along each row."""
    dice, element = case.dice, case.any_type()
    planes = dice.chance(0.15)
    case.choose_sizes((140, 9000, 3 if planes else 1), 40_000)
    shape, row = ["k"] * planes + ["n", "m + 1"], ["z"] * planes + ["i"]
    x = make_array(case, element, *shape)
    out = x if dice.chance(0.2) else make_array(case, element, *shape)
    value, here = x(*row, "j"), out(*row, "j")
    step = dice.mostly("s += v;", "s = s > v + j % 9 ? s : v + j % 9;",
                       "if (v > 0) s += v;", "s = v > 2 ? 0 : s + 1;")
    inner = dice.pick([
        [step, f"{here} = s;"], [f"{here} = s;", step],
        [step, f"if (s > 2) {here} = s + v;"],
        [f"{out(*row, 'j + 1')} = {here} + (v > 0);"]])
    body = [f"{element} s = {dice.mostly('0', 'i', x(*row, 'm'))};",
            *case.loop("j", dice.mostly("0", "1"), "m",
                       [f"{element} v = {value};", *inner])]
    if dice.chance(0.3):
        total = dice.pick([out(*row, "m"), case.scalar("long")])
        body.append(f"{total} += (long)s;")
    case.body = _each_row(case, body, planes)


class _Walks:
    REACH = 9

    def __init__(self, case: Case):
        self.case, self.dice = case, case.dice
        self.element, self.planes = case.any_type(), case.dice.chance(0.2)
        case.choose_sizes((140, 520, 3 if self.planes else 1), 12_000)
        self.width = self.dice.mostly(1, 2, 3)
        shape = ["k"] * self.planes + [
            "n", f"{self.width} * m + {2 * self.REACH + 3}"]
        self.arrays = [
            make_array(case, self.dice.mostly(self.element, case.any_type()),
                       *shape, values=(0, 5)) for _ in range(3)]

    def at(self, array: Array, offset: int) -> str:
        return array(*["z"] * self.planes, "i",
                     plus(f"{self.width} * j", self.REACH + offset))

    def read(self) -> str:
        dice = self.dice
        value = self.at(dice.pick(self.arrays), dice.weighted(
            (6, 0), (3, -self.width), (2, self.width),
            (3, dice.between(-self.REACH, self.REACH))))
        return dice.weighted((8, value), (1, f"(j % 3 ? {value} : 1)"))

    def steps(self) -> Lines:
        dice, target = self.dice, self.dice.pick(self.arrays)
        body = [f"s = (int)(s + {self.read()}) % 7;"]
        for offset in dice.shuffled(range(self.width)):
            store = (f"{self.at(target, offset)} = "
                     f"(int)(s + {self.read()} + {self.read()}) % 11;")
            body.append(dice.weighted(
                (9, store), (1, f"if (s > 2) {store}"),
                (1, f"if (s > 2) {store} else {self.at(target, offset)} = 3;"),
                (0.5, f"{store} {self.at(target, offset + 1)} += 1;"),
                (0.5, f"if (s == 5) {dice.pick(['continue', 'break'])}; "
                      f"{store}")))
        high = dice.weighted((12, "m"), (1, "(i < m ? i : m)"))
        walk = dice.pick([
            lambda: self.case.loop("j", dice.mostly("0", "1"), high, body),
            lambda: block(f"for (int j = {high} - 1; j >= 0; j--)", body)])()
        return dice.weighted(
            (8, walk), (1, block("if (m % 3)", walk)),
            (1, block("if (i % 3)", walk)),
            (1, block("for (int pass = 0; pass < n % 3; pass++)", walk)))

    def between(self) -> Lines:
        place = self.at(self.dice.pick(self.arrays), 0)
        return block("", ["int j = m / 2;", self.dice.mostly(
            "", f"{place} = s;", f"s = {place};")])


def walks(case: Case) -> None:
    """Recurrences along each row, in either direction."""
    maker, dice = _Walks(case), case.dice
    body = [f"{maker.element} s = i % 5;", *joined(dice.several(
        lambda: maker.steps() + maker.between(), 0.35, 3))]
    if dice.chance(0.25):
        total = case.scalar(dice.pick(["long", "float"]))
        body.append(f"{total} += (int)s;")
    case.body = _each_row(case, body, maker.planes)


def passes(case: Case) -> None:
    """Several parallel loops along each row, or down each column."""
    dice, element = case.dice, case.any_type()
    case.choose_sizes((270, 1100, 1), 15_000)
    x, out = (make_array(case, element, "n", "m + 1") for _ in range(2))
    arrays = [x, out]

    def one() -> Lines:
        value = dice.pick(arrays)("i", "j")
        target, total = dice.pick(arrays)("i", "j"), dice.pick(["s", "t"])
        loop = case.loops([("j", dice.mostly("0", "1"), dice.mostly(
            "m", "m / 2", "(i < m ? i : m)"))], [dice.pick([
                f"{total} += {value};", f"s += {value} > t;",
                f"{total} = {value} > {total} ? {value} : {total};",
                f"{target} = {value} + ({total} > 3);",
                f"{target} = s > t; t += 0;",
                f"{target} -= 1; s += {value} > 1;"])])
        return dice.mostly(loop, block("if (s > 1)", loop)) + [dice.mostly(
            "", "t = s > 2;", f"{out('i', 'm')} = s;", f"t = {x('i', '0')};",
            "if (i % 2) s = 1;")]

    body = [f"{element} s = 0, t = i % 4;", *one(),
            *joined(dice.several(one, 0.5, 3)), f"{out('i', 'm')} += s + t;"]
    if dice.chance(0.25):
        body.append(f"{case.scalar('long')} += (long)s;")
    case.body = _each_row(case, body, False)


def levels(case: Case) -> None:
    """Nests of parallel loops within each point, with near misses."""
    dice, element = case.dice, case.any_type()
    case.choose_sizes((40, 70, 300), 12_000)
    order = dice.mostly((1, 0, 2), (0, 1, 2), (1, 2, 0), (0, 2, 1))
    shape = [("n", "m + 1", "k + 1")[axis] for axis in order]
    x, out = (make_array(case, element, *shape) for _ in range(2))

    def at(array: Array, *place: str) -> str:
        return array(*(("i", *place)[axis] for axis in order))

    def one() -> Lines:
        value, target = (at(dice.pick([x, out]), "j", "p") for _ in range(2))
        step = dice.weighted(
            (4, f"s += {value} + u;"), (3, f"{target} = {value} + (s > u);"),
            (2, f"if ({value} > t) t = {value}, where = j * 7 + p;"),
            (1, f"if ({value} > 2) where = j * 7 + p;"),
            (1, f"{target} -= 1; s += {value} > 1;"),
            (1, f"u = (u + (int){value}) % 5; s += u;"),
            (1, f"{at(out, 'j', 'p + 1')} = {value} > u;"),
            (1, f"if ({value} > 1) {dice.pick(['continue', 'break'])}; s++;"))
        first = at(dice.pick([x, out]), "j", "0")
        start = dice.mostly("j % 3", f"{first} > 1")
        inner = case.loops([("p", dice.mostly("0", "1"), dice.mostly(
            "k", "k / 2", "(i < k ? i : k)", "(j < k ? j : k)"))], [step])
        nest = case.loops(
            [("j", dice.mostly("0", "1"), "m")],
            [f"int u = {start};", dice.mostly("", "s += u;"), *inner])
        return dice.mostly(nest, block("if (i % 3)", nest))

    body = [f"{element} s = 0, t = i % 4;", "int where = -1;",
            *joined(dice.several(one, 0.5, 3)),
            f"{at(out, 'm', 'k')} += s + t + where % 9;"]
    if dice.chance(0.3):
        body.append(f"{case.scalar('long')} += (long)s;")
    case.body = _each_row(case, body, False)


def records(case: Case) -> None:
    dice, element = case.dice, case.any_type()
    planes = dice.chance(0.25)
    case.choose_sizes((1100, 3, 9 if planes else 1), 2000)
    length = dice.pick([3, 2, 4, 5, 7, 9, 19, 40])
    x = make_array(case, element, f"(k + 1) * (n + 1) * {length}", bare=True,
                   values=(0, 5))
    out = dice.pick([x, make_array(case, dice.mostly(element, "short"),
                                   x.shape[0], bare=True, values=(0, 5))])
    if out is not x and out.element == element and dice.chance(0.2):
        case.before.append(f"if (m % 2) {out.name} = {x.name};")
    point = "(z * n + i)" if planes else dice.mostly("i", "(n - i)")

    def member(array: Array, index: int) -> str:
        return array(plus(f"{point} * {length}", index))

    def read() -> str:
        return member(dice.mostly(x, out), dice.between(0, length - 1))

    def statement(index: int) -> str:
        target = member(out, index)
        return dice.weighted(
            (8, f"{target} = s + {index};"), (4, f"{target} += s;"),
            (2, f"{target} = {read()} > 2;"), (1, f"if (s > 4) {target} = 1;"),
            (1, f"if (s > 4) {target} = 1; else {target} = {read()};"),
            (1, f"s = {read()};"), (1, ""))

    loaded = " + ".join(member(x, index) for index in range(length)
                        if not dice.chance(0.2))
    body = [f"{element} s = {loaded or 1};",
            *map(statement, dice.shuffled(range(length)))]
    if dice.chance(0.1):
        body.insert(dice.between(1, length), "if (s == 6) continue;")
    if dice.chance(0.3):
        body.append(f"{case.scalar(dice.pick(['long', 'double']))} += "
                    f"(int){read()};")
    case.body = _each_row(case, body, planes)


def star(case: Case) -> None:
    """A stencil that reaches too far for a patch of several rows."""
    dice, element = case.dice, case.any_type()
    rank, radius = dice.mostly(3, 2), dice.between(2, 4)
    case.choose_sizes((70, 9 if rank == 3 else 1, 34), 5000)
    sizes = ["n", "m", "4 * k"] if rank == 3 else ["n", "4 * k"]
    counters = "ijp"[:rank]
    wraps = dice.chance(0.25)
    margin = 0 if wraps else dice.mostly(4, radius)
    old, new = (make_array(case, element, *sizes, margin=margin,
                           bare=dice.chance(0.7)) for _ in range(2))

    def near(along: int, step: int) -> str:
        moved = plus(counters[along], step)
        if wraps and step:
            moved = f"({moved} + 4 * ({sizes[along]})) % ({sizes[along]})"
        return old(*counters[:along], moved, *counters[along + 1:])

    terms = [dice.mostly("", "2 * ") + near(along, step)
             for along in range(dice.pick([rank, 1]))
             for step in range(-radius, radius + 1)
             if (step or not along) and not dice.chance(0.05)]
    target = new(*counters)
    body = [f"{dice.mostly('', 'if (i % 5) ')}{target} "
            f"{dice.mostly('=', '-=')} {' + '.join(terms) or 1};"]
    if dice.chance(0.2):
        body.append(f"{case.scalar('long')} += (int){near(0, radius)};")
    for counter, size in reversed(list(zip(counters, sizes))):
        body = case.loop(counter, dice.mostly("0", "1"), size, body)
    case.body = case.region(body)


def quotients(case: Case) -> None:
    """Unsigned divisions by what the launch knows, over short axes."""
    dice = case.dice
    case.choose_sizes((300, 9, 9), 3000)
    x, out = (make_array(case, "unsigned", *shape, values=(0, 9999))
              for shape in [("n", "m", "k"), ("m", "k", "n")])
    divisor = case.scalar("unsigned", dice.pick([
        "m", "n", "1u << n % 32", "(1u << n % 32) + 1", "0u - m",
        "n * 2654435761u", "~0u >> n % 32"]))
    value = dice.pick([f"{x('i', 'j', 'p')} * 2654435761u", "~0u - i",
                       f"{divisor} * i + j - 1"])
    statement = (f"if ({divisor}) {out('j', 'p', 'i')} = "
                 f"(unsigned)({value}) {dice.pick('/%')} {divisor};")
    body = case.loops(dice.shuffled(
        [(counter, dice.mostly("0", "1"), size)
         for counter, size in zip("ijp", "nmk")]), [statement])
    if dice.chance(0.3):
        body = block("for (int pass = 0; pass < 2; pass++)", body + dice.pick([
            [f"{divisor} += 3;"],
            case.loop("i", "0", "n", [f"{divisor} += i % 3;"])]))
    case.body = case.region(body)
