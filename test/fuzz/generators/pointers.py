"""Regions that rest on which object a pointer leads to, or on its bytes."""
from __future__ import annotations

from ..arrays import make_array
from ..case import Case, Lines, block

MOVE = ("static void move@(void *to, const void *from, size_t bytes) "
        "{ __builtin_memcpy(to, from, bytes); }")


def _each(body: Lines) -> Lines:
    return block("for (int i = 0; i < n; i++)", body)


def _table(case: Case, element: str, name: str) -> None:
    case.before.append(
        f"{element} *{name} = "
        f"({element} *)workspace((n + 1) * sizeof *{name});")


def constants(case: Case) -> None:
    """The addresses of const objects and literals, compared and stored."""
    dice = case.dice
    case.choose_sizes((3000, 6, 5), 10 ** 5)
    out = make_array(case, "int", "n")("i")
    case.outside += [
        "static const int one@ = 1, twin@ = 1, list@[] = {4, 5, 6, 7, 8, 9};",
        "static const int *hidden@(void) "
        "{ static const int own[] = {2, 3}; return own; }",
        'static const char *word@(int i) { return i % 2 ? "yes" : "no"; }']
    known = ["&one@", "&twin@", "list@", "list@ + m % 6", "&near"]
    _table(case, "const int *", "seen")
    _table(case, "const char *", "said")
    case.before += [
        "const int near = 7;",
        f"const int *all[] = {{{', '.join(known)}, hidden@()}};",
        *_each(["seen[i] = all[(i + k) % 6], said[i] = word@(i / 3);"])]

    def statement() -> str:
        first, second = dice.mostly(dice.pick(known), "hidden@()"), \
            dice.pick(known)
        return dice.pick([
            f"{out} += seen[i] == {first};",
            f"{out} += (i % 3 ? {first} : {second}) != seen[i];",
            f"{out} += *({first}) * ({first} == all[k % 6]);",
            f"if ((i + k) % 6 == 3) {out} += seen[i] == list@ + i % 6;",
            f"{out} += said[i] == word@(i);",
            f"if (i % 4 == 1) seen[i] = {first};"])

    case.body = case.region(_each(dice.several(statement, 0.5, 3)))
    case.body += _each([f"{out} += *seen[i] + (seen[i] == &one@);"])


def handles(case: Case) -> None:
    """A pointer variable that the region may change under another name."""
    dice = case.dice
    case.choose_sizes((2000, 4, 5), 10 ** 5)
    x, y, out = (make_array(case, "int", "n + 8", values=(0, 9), bare=True)
                 for _ in range(3))
    case.outside += [MOVE, "static int *far@;"]
    now = dice.pick(["now", "far@"])
    case.before += [
        f"int *now, *next = {y.name}, *idle = {x.name};",
        f"{now} = {x.name};", f"int **slot = k % 3 ? &{now} : &idle;"]
    changes = ["*slot = next;", "++*slot;", "move@(slot, &next, sizeof next);",
               "{ int *old = *slot; *slot = next, next = old; }",
               "for (int e = 0; e < k % 2; e++) slot[e] = next;"]
    if case.is_cpp:
        case.before += [f"int *&alias = {now};",
                        f"auto flip = [&] {{ std::swap({now}, next); }};"]
        changes += ["flip();", "alias = next;", "std::swap(alias, next);"]
    work = _each([dice.pick([
        f"{out('i')} = ({out('i')} + {now}[i]) % 50;",
        f"next[i] = ({now}[i] + 1) % 10;",
        f"{out('i')} += {now} != first;"])])
    change = dice.pick(changes)
    case.body = case.region([f"int *first = {now};", *block(
        "for (int step = 0; step < m; step++)",
        dice.pick([[*work, change], [change, *work]]))])


def puns(case: Case) -> None:
    """Pointers as bytes and integers, and one storage as two types."""
    dice = case.dice
    case.choose_sizes((2000, 5, 5), 10 ** 5)
    x = make_array(case, "int", "n + 2", values=(0, 9), bare=True).name
    words = make_array(case, "int", "n", values=(0, 9), bare=True).name
    out = make_array(case, "long", "n")("i")
    case.outside.append(MOVE)
    _table(case, "int *", "table")
    _table(case, "size_t", "bits")
    _table(case, "float", "reals")
    case.before += [
        f"if (k % 2) reals = (float *){words};",
        *_each([f"table[i] = {x} + (i % 3 ? i : i * m % n);",
                "bits[i] = (size_t)table[i];"])]

    def statement() -> str:
        return "{ " + dice.pick([
            f"int *p; move@(&p, table + i, sizeof p); {out} += p - {x};",
            f"int *p; move@(&p, table + i, sizeof p); {out} += *p;",
            f"int *p = {x} + i; "
            f"{out} += !__builtin_memcmp(&p, table + i, sizeof p);",
            f"int *p[2] = {{{x}, {x} + i}}; "
            "move@(table + i, p + i % 2, sizeof *p);",
            f"int *p[2] = {{{x}, {x} + i}}; size_t word; "
            "__builtin_memcpy(&word, p + i % 2, sizeof word); "
            f"{out} += word == bits[i];",
            f"{out} += *table[i];",
            f"{out} += *(int *)bits[i];",
            f"{out} += *(int *)((size_t){x} + i * sizeof(int));",
            f"bits[i] = (size_t)({x} + i + 1);",
            "int own = i; size_t held[1] = {(size_t)&own}; "
            f"*(int *)held[0] += 2; {out} += own;",
            f"int word; __builtin_memcpy(&word, {words} + i, sizeof word); "
            f"reals[i] = word % 16; {out} += word; "
            f"__builtin_memcpy(&word, {words} + i, sizeof word); "
            f"{out} += word;"]) + " }"

    body = _each(dice.several(statement, 0.4, 3))
    case.body = (["#pragma acc parallel loop", *body] if dice.chance(0.3)
                 else case.region(body))
    case.body += _each([f"{out} += table[i] - {x};"])


def attached(case: Case) -> None:
    """Attached pointers, as values and as rows that may overlap."""
    dice = case.dice
    case.choose_sizes((300, 6, 3), 10 ** 4)
    pool = make_array(case, "int", "n * m + 1", values=(0, 9), bare=True).name
    out = make_array(case, "long", "n")("i")
    case.outside.append("struct row@ { int *first, *end, *cursor; long at; };")
    _table(case, "struct row@", "rows")
    start = dice.pick(["i * m", "i * m", "(n - 1 - i) * m", "i / 2 * m",
                       "i % (k + 1) * m"])
    case.before += _each([
        f"rows[i].cursor = rows[i].first = {pool} + {start};",
        "rows[i].end = rows[i].first + m, rows[i].at = 0;"])

    def step() -> Lines:
        return case.region(_each([dice.pick([
            f"{out} += rows[i].first - {pool} + rows[i].at;",
            f"{out} += rows[i].first == {pool} + i * m;",
            "rows[i].at += rows[i].end - rows[i].first;",
            f"for (int *p = rows[i].first; p < rows[i].end; p++) {out} += *p;",
            "for (int j = 0; j < m; j++) "
            "rows[i].first[j] = (rows[i].first[j] * 3 + i) % 10;",
            f"{pool}[i * m] = (rows[n - 1 - i].first[0] + 1) % 10;",
            f"rows[i].cursor = {pool} + i * m;",
            f"{out} += *rows[i].cursor;"])]))

    items = f"{pool}[0:n * m + 1]"
    case.body = [
        f"#pragma acc enter data copyin({items}, rows[0:n + 1])",
        *_each(["#pragma acc enter data "
                "attach(rows[i].first, rows[i].cursor)"]),
        *(line for lines in dice.several(step, 0.6, 4) for line in lines),
        f"#pragma acc exit data copyout({items}) delete(rows[0:n + 1])"]
