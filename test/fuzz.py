"""Print a C program of random regions, for test/compare.py to check.

All arithmetic is unsigned, so every order of a reduction gives the same bits.
Each region is a function of its own, and each call prints a line.
"""
import argparse
import random

SIDE = 80
MARGIN = 4
SIZES = [(0, 5), (1, 1), (17, 33), (70, 19), (65, 66)]
GRIDS = ["A", "B", "C"]
ROWS = ["x", "y", "z"]
SCALARS = ["s", "t"]

PROLOGUE = f"""#include <stdio.h>
enum {{ SIDE = {SIDE}, MARGIN = {MARGIN} }};
static unsigned grids[3][SIDE * SIDE], rows[3][SIDE], s, t;
static int pick[SIDE];
static void reset(void) {{
  for (unsigned i = 0; i < 3 * SIDE * SIDE; i++)
    grids[i % 3][i / 3] = rows[i % 3][i / 3 % SIDE] = i * i % 251;
  for (int i = 0; i < SIDE; i++) pick[i] = i * 7 % 13;
  s = 3, t = 100;
}}
static void show(int region, int n, int m) {{
  unsigned hash = s * 31 + t;
  for (unsigned i = 0; i < 3 * SIDE * SIDE; i++)
    hash = hash * 33 + grids[i % 3][i / 3] + 7 * rows[i % 3][i / 3 % SIDE];
  printf("region%d(%d, %d) %u\\n", region, n, m, hash);
}}
#define GRID(k) (grids[k] + MARGIN * SIDE + MARGIN)
#define ROW(k) (rows[k] + MARGIN)
"""


class Region:
    def __init__(self, dice):
        self.dice = dice
        self.flat = dice.random() < 0.5
        self.written = dice.sample(GRIDS + ROWS, dice.randint(1, 3))
        self.names = 0

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def subscript(self, counter):
        return self.dice.choices(
            [counter, f"{counter} + 1", f"{counter} - 1", "0",
             f"pick[{counter} + 1]", f"{counter} / 2", f"70 - {counter}"],
            [40, 3, 3, 1, 1, 1, 1])[0]

    def element(self, name, counters):
        if len(counters) > 1:
            first, second = self.dice.sample(counters, 2)
            if self.dice.random() < 0.6:
                first, second = sorted([first, second], key=counters.index)
        else:
            first, second = self.dice.sample([*counters, "1", "2"], 2)
        if name in ROWS:
            return f"{name}[{self.subscript(self.dice.choice(counters))}]"
        row, column = self.subscript(first), self.subscript(second)
        if self.flat:
            return f"{name}[({row}) * pitch + {column}]"
        return f"{name}[{row}][{column}]"

    def value(self, counters, temporaries):
        def leaf():
            roll = self.dice.random()
            if roll < 0.1:
                return self.dice.choice(counters)
            if roll < 0.3 and temporaries:
                return self.dice.choice(temporaries)
            if roll < 0.33:
                return self.dice.choice(SCALARS)
            others = [n for n in GRIDS + ROWS if n not in self.written]
            names = self.written if roll < 0.55 else others
            return self.element(self.dice.choice(names), counters)
        return self.dice.choice(
            ["{}", "{} + {}", "{} * 1u * {}", "({} ^ {}) + 3u * {}"]).format(
                leaf(), leaf(), leaf())

    def condition(self, counters):
        a, b = self.dice.choice(counters), self.dice.choice(counters + ["m"])
        return self.dice.choice(
            [f"{a} < {b}", f"{a} != {b}", f"{a} % 2", f"{a} == 3",
             f"({self.value(counters, [])}) % 3"])

    def simple(self, counters, temporaries):
        value = self.value(counters, temporaries)
        scalar = self.dice.choice(SCALARS + temporaries * 3)
        target = self.element(self.dice.choice(self.written), counters)
        return self.dice.choices(
            [f"{target} = {value};", f"{target} += {value};",
             f"{scalar} += {value};", f"{scalar} ^= {value};",
             f"{scalar} = {value};",
             f"if (({value}) % 97u > s) s = ({value}) % 97u, "
             f"t = {counters[-1]};"],
            [10, 10, 4, 1, 1, 1])[0]

    def header(self, counter, counters):
        low = self.dice.choices(["0", "1", *counters[-1:]],
                                [6, 2, 2][:2 + bool(counters)])[0]
        high = self.dice.choices(["n", "m", "n - 1", "40", *counters[-1:]],
                                 [8, 3, 1, 1, 2][:4 + bool(counters)])[0]
        return self.dice.choices(
            [f"for (int {counter} = {low}; {counter} < {high}; {counter}++)",
             f"for (long {counter} = {low}; {counter} <= {high}; ++{counter})",
             f"for (int {counter} = {high}; {counter} > {low}; {counter}--)",
             f"for (int {counter} = {low}; {counter} < {high}; {counter} += 3)"
             ], [14, 1, 1, 1])[0]

    def loop(self, counters, temporaries):
        counter = self.fresh("i")
        inside = counters + [counter]
        lines, own = [], list(temporaries)
        for _ in range(self.dice.choices([1, 2, 3], [5, 3, 2])[0]):
            roll = self.dice.random()
            if roll < [0.6, 0.35, 0][len(counters)]:
                lines += self.loop(inside, own)
            elif roll > 0.88:
                name = self.fresh("v")
                lines.append(f"unsigned {name} = {self.value(inside, own)};")
                own.append(name)
            elif roll > 0.78:
                lines.append(f"if ({self.condition(inside)}) "
                             f"{{ {self.simple(inside, own)} }}")
            else:
                lines.append(self.simple(inside, own))
        for name in own[len(temporaries):]:
            lines.append(f"{self.element(self.written[0], inside)} = {name};")
        return [self.header(counter, counters) + " {",
                *("  " + line for line in lines), "}"]

    def function(self, number):
        shape = "*{}" if self.flat else "(*{})[SIDE]"
        arrays = [f"unsigned {shape.format(name)} = (void *)GRID({k});"
                  for k, name in enumerate(GRIDS)]
        arrays += [f"unsigned *{name} = ROW({k});"
                   for k, name in enumerate(ROWS)]
        nests = [line for _ in range(self.dice.choice([1, 1, 2]))
                 for line in self.loop([], [])]
        return "\n".join([
            f"static void region{number}(int n, int m, int pitch) {{",
            *arrays, "#pragma acc region", "{", *nests, "}", "}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--regions", type=int, default=20)
    parser.add_argument("--only", type=int, help="print just this region")
    args = parser.parse_args()
    numbers = range(args.regions) if args.only is None else [args.only]
    print(PROLOGUE)
    for number in numbers:
        print(Region(random.Random(f"{args.seed} {number}")).function(number))
    print("int main(void) {")
    for number in numbers:
        for n, m in SIZES:
            print(f"  reset(), region{number}({n}, {m}, SIDE), "
                  f"show({number}, {n}, {m});")
    print("}")


if __name__ == "__main__":
    main()
