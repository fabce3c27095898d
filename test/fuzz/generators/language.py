"""One parallel loop whose body is full of C: what lowering has to get right.

Each iteration works on its own record and variables, in unsigned arithmetic.
"""
from __future__ import annotations

from ..case import Case, Lines, block, joined

_TYPES = ["unsigned", "int", "unsigned char", "short", "unsigned long", "long",
          "signed char", "unsigned short", "bool"]
_DECLARATIONS = """\
struct pair@ { unsigned a; short b; unsigned char c[2]; };
struct record@ { unsigned low : 5; int middle : 11; unsigned high : 16;
  unsigned row[5]; struct pair@ one, two;
  union { unsigned word; unsigned short half[2]; unsigned char byte[4]; } u;
  unsigned last; };
static struct pair@ turn@(struct pair@ p, unsigned by) {
  if (by & 1) return p;
  p.b += by, p.c[by >> 1 & 1] = p.a; return p; }
static void swap@(unsigned *a, unsigned *b) {
  unsigned t = *a; *a = *b; *b = t; }
static unsigned *larger@(unsigned *a, unsigned *b) { return *a > *b ? a : b; }
static int find@(const unsigned *p, const unsigned *end, unsigned v) {
  for (const unsigned *at = p; at != end; ++at)
    if (*at % 4 == v % 4) return at - p;
  return -1; }
static const unsigned char table@[8] = {3, 1, 4, 1, 5, 9, 2, 6};"""


class Body:
    def __init__(self, case: Case):
        self.case, self.dice = case, case.dice
        self.variables = [f"v{number}" for number in range(3)]
        self.counters: list[str] = []

    def index(self, count: int) -> str:
        return self.dice.pick(["0", str(count - 1), f"i % {count}", *(
            f"(unsigned){name} % {count}"
            for name in self.variables[:1] + self.counters)])

    def pair(self) -> str:
        return self.dice.pick(["local", "r->one", "r->two", "(*q)"])

    def word(self) -> str:
        """An `unsigned` whose address may be taken."""
        return self.dice.pick([
            f"own[{self.index(4)}]", f"r->row[{self.index(5)}]", "*p", "w",
            f"{self.pair()}.a", "r->u.word"])

    def place(self) -> str:
        if self.dice.chance(0.5):
            return self.dice.pick(self.variables)
        if self.dice.chance(0.5):
            return f"({self.word()})"
        return self.dice.pick([
            "r->low", "r->middle", "r->high", f"{self.pair()}.b",
            f"{self.pair()}.c[{self.index(2)}]", f"r->u.half[{self.index(2)}]",
            f"r->u.byte[{self.index(4)}]"])

    def value(self, depth: int = 2) -> str:
        with self.dice.part():
            if not depth or not self.dice.chance(0.7):
                return self.place() if not self.dice.chance(0.3) else (
                    self.dice.pick([*self.counters, "i", "m", "1", "0", "255",
                                    "(-1)", "7u", "0x80000000u", "65536L"]))
            form = self.dice.pick([
                "0u + {0} + {1}", "1u * {0} * {1}", "0ul + {0} - {1}",
                "{0} & {1}", "{0} | {1}", "{0} ^ {1}", "~{0}", "!{0}",
                "{0} < {1}", "{0} >= {1}", "{0} == {1}", "{0} && {1}",
                "{0} || {1}", "{0} ? {1} : {2}", "{0} > {1} ? {0} : {1}",
                "{0} >> ({1} & 15)", "(0u + {0}) << ({1} & 15)", "{0} / 3",
                "{0} % 8", "{0} / (({1} & 7) + 1)", "{0} % (({1} & 7) + 2)",
                "{0} < 0 ? 0u - {0} : {0}", "table@[{0} & 7]",
                "find@(own, own + 4, {0})", "find@(r->row, r->row + 5, {0})",
                "__builtin_popcount({0})",
                f"({self.dice.pick(_TYPES)}){{0}}",
                f"({self.dice.pick(_TYPES)}){{0}}"])
            return "(" + form.format(*(
                self.value(depth - 1) if f"{{{position}}}" in form else ""
                for position in range(3))) + ")"

    def assignment(self) -> Lines:
        operator = self.dice.mostly("=", "+= 0ul +", "^=", "|=", "-= 0ul +",
                                    "*= 1ul *", ">>= 7 &")
        return [f"{self.place()} {operator} {self.value()};"]

    def memory(self) -> Lines:
        word, other, pair = self.word(), self.word(), self.pair()
        form = self.dice.pick([
            f"p = &{word};", f"p = {{}} ? &{word} : &{other};",
            f"p = larger@(&{word}, &{other});", f"swap@(&{word}, &{other});",
            f"q = &{pair};", f"{pair} = {self.pair()};",
            f"{pair} = turn@({self.pair()}, {{}});",
            f"__builtin_memcpy(own + 1, r->row + {self.index(3)}, 8);",
            f"__builtin_memmove(&{word}, &{other}, {self.dice.pick('412')});",
            f"__builtin_memset(&{pair}, {{}}, 8);",
            "{{ unsigned by = {}; for (unsigned *at = own; at < own + 4;) "
            "*at++ += by; }}",
            f"((unsigned char *)&{word})[{self.index(4)}]++;",
            "v0 = w++ & 1 ? (int)r->low-- : (v2 ^= 5);",
            "v1 = (w += 3) & 2 && w--;"])
        return [form.format(self.value(1))]

    def branch(self, depth: int) -> Lines:
        lines = block(f"if ({self.value()})", self.statements(depth))
        if self.dice.chance(0.4):
            lines += block("else", self.statements(depth))
        return lines

    def loop(self, depth: int) -> Lines:
        j, limit = self.case.fresh("j"), self.dice.pick(["3", "m", "i % 4"])
        extra = self.dice.mostly("", f" && {self.value(1)}")
        self.counters.append(j)
        body = self.statements(depth)
        self.counters.pop()
        return self.dice.pick([
            block(f"for (int {j} = 0; {j} < {limit}{extra}; {j}++)", body),
            block(f"for (unsigned char {j} = 254; {j} != 2; {j}++)", body),
            [f"int {j} = {limit};", *block(f"while ({j}-- > 0{extra})", body),
             f"w += {j};"],
            [f"int {j} = 0;", *block("do", body),
             f"while (++{j} < {limit}{extra});", f"w ^= {j};"]])

    def switch(self, depth: int) -> Lines:
        labels = self.dice.shuffled(["case 0:", "case 1: case 3:", "default:"])
        return block(f"switch ({self.value(1)} & 3)", joined([
            block(label, self.statements(depth))
            + self.dice.mostly("break;", "").splitlines()
            for label in labels[:self.dice.between(1, 3)]]))

    def jump(self) -> Lines:
        jumps = ["goto done", *["break", "continue"] * bool(self.counters)]
        return [f"if ({self.value(1)}) {self.dice.pick(jumps)};"]

    def statement(self, depth: int) -> Lines:
        if depth and self.dice.chance(0.35):
            return self.dice.weighted((4, self.branch), (4, self.loop),
                                      (1, self.switch))(depth - 1)
        return self.dice.weighted((6, self.assignment), (3, self.memory),
                                  (1.5, self.jump))()

    def statements(self, depth: int, again: float = 0.5) -> Lines:
        return joined(self.dice.several(lambda: self.statement(depth), again,
                                        8 if again > 0.5 else 3))

    def locals(self, target: str) -> Lines:
        """All but `r` and `local`. `p` starts at `target`."""
        return ["struct pair@ *q = &local;",
                "unsigned own[4] = {r->last, 2}, w = r->row[1], "
                f"*p = {target};",
                *(f"{self.dice.pick(_TYPES)} {name} = r->row[{number}];"
                  for number, name in enumerate(self.variables))]

    def results(self) -> list[str]:
        return [result for result in [
            *self.variables, "w", "*p", "q->b", "local.a", "local.c[1]",
            "own[0]", "own[3]", "own[i % 4]"]
            if result == "w" or not self.dice.chance(0.25)]


def declare_records(case: Case) -> None:
    case.choose_sizes((70, 5, 1), 400)
    case.outside += ["#include <stdbool.h>", *_DECLARATIONS.splitlines()]
    case.before.append(
        'struct record@ *all = (struct record@ *)input("all", INTEGER, 4, '
        "n * sizeof *all / 4, -70000, 70000);")


def language(case: Case) -> None:
    declare_records(case)
    body = Body(case)
    start = ["struct record@ *r = all + i;",
             "struct pair@ local = {5, -6, {7, 8}};", *body.locals("&w")]
    end = [f"r->last = r->last * 31 + (unsigned){result};"
           for result in body.results()]
    case.body = case.region(block("for (int i = 0; i < n; i++)", [
        *start, *block("", body.statements(3, 0.8)), "done:;", *end]))
