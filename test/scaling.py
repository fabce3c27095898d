"""Measure how accc's time and memory grow with the size of a source.

Each shape is compiled at a size and at ten times that, with -O2 -c.
"""
import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Callable

ACCC = Path(__file__).resolve().parents[1] / "build" / "bin" / "accc"
HEAD = "void f{}(int n, float *a, float *b, float *c) {{\n"
REGION = "#pragma acc region\n"
LOOP = "for (int i = 0; i < n; i++) "


def region(body: str, number: int = 0, before: str = "") -> str:
    return f"{HEAD.format(number)}{before}{REGION}{{\n{body}}}\n}}\n"


def lines(count: int, line: str) -> str:
    return "".join(line.replace("@", str(k + 1)).replace("$", str(k)) + "\n"
                   for k in range(count))


def functions(count: int) -> str:
    return "".join(region(LOOP + f"a[i] += b[i + 1] * {k};\n", k)
                   for k in range(count))


def regions(count: int) -> str:
    return (HEAD.format(0)
            + lines(count, REGION + LOOP + "a[i] += b[i + 1] * @;") + "}\n")


def loops(count: int) -> str:
    return region(lines(count, LOOP + "a[i] += b[i + @];"))


def temporaries(count: int) -> str:
    return region(LOOP + "{ float t0 = b[i];\n"
                  + lines(count, "float t@ = t$ * t$ + c[i + @];")
                  + f"a[i] = t{count}; }}\n")


def updates(count: int) -> str:
    return region(LOOP + "{\n" + lines(count, "a[i] += b[i + @];") + "}\n")


def stores(count: int) -> str:
    return region(LOOP + "{\n"
                  + lines(count, f"a[i * {count} + $] = b[i] * @;") + "}\n")


def branches(count: int) -> str:
    return region(LOOP + "{\n"
                  + lines(count, "if (b[i] > @) a[i] += c[i + @];") + "}\n")


def dependences(count: int) -> str:
    """No two of these stores are alike, so each pair is a question."""
    return region(LOOP + "{\n" + lines(
        count, f"if (i > @) a[i * {count} + $] = b[i];") + "}\n")


def cases(count: int) -> str:
    return region(LOOP + "switch ((int)b[i]) {\n"
                  + lines(count, "case @: a[i] = c[i] * @; break;") + "}\n")


def chain(count: int) -> str:
    return region(LOOP + lines(count, "if (b[i] < @) a[i] = c[i] * @; else")
                  + "a[i] = 0;\n")


def terms(count: int) -> str:
    return region(LOOP + "a[i] = 0\n" + lines(count, "+ b[i + @]") + ";\n")


def sums(count: int) -> str:
    return region(LOOP + "{\n" + lines(count, "s@ += b[i + @];") + "}\n",
                  before=lines(count, "static float s@;"))


def exits(count: int) -> str:
    return region(LOOP + "{\n" + lines(
        count, "if (b[i] == @) continue; a[i] += c[i];") + "}\n")


def stencils(count: int) -> str:
    sweep = LOOP + "for (int j = 1; j < n - 1; j++) "
    return lines(count + 1, "float g$[99][99];") + region(lines(
        count, sweep + "g@[i][j] = g$[i][j - 1] + g$[i + 1][j];"))


def arrays(count: int) -> str:
    return lines(count + 1, "float x$[1000];") + region(
        LOOP + "{\n" + lines(count, "x@[i] = x$[i] + 1;") + "}\n")


def gathers(count: int) -> str:
    """Reads of one array, by a subscript that takes a loop to find."""
    return region(LOOP + "{ int j = i;\nwhile (c[j] > 0) j = c[j];\n"
                  + lines(count, f"a[i] += b[{count} * j + $];") + "}\n")


def tables(count: int) -> str:
    """Each read gives the next one's subscript, in a table of its own."""
    return lines(count, "int *t@;") + region(
        LOOP + "{ int j = i;\n" + lines(count, "if (j > @) j = t@[j];")
        + "a[i] = j; }\n")


def calls(count: int) -> str:
    return lines(count, "static float g@(float v) { return v * v + @; }") + (
        region(LOOP + "{ float t = b[i];\n" + lines(count, "t += g@(t);")
               + "a[i] = t; }\n"))


def depth(count: int) -> str:
    index = " + ".join(f"i{k + 1} * {2 ** k % 9973}" for k in range(count))
    return region(lines(count, "for (int i@ = 0; i@ < n; i@++)")
                  + f"a[i1] += b[{index}];\n")


SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    make.__name__: (make, size) for make, size in [
        (functions, 50), (regions, 50), (loops, 20), (temporaries, 200),
        (updates, 100), (stores, 50), (branches, 100), (arrays, 20),
        (calls, 200), (cases, 50), (chain, 40), (terms, 80), (sums, 30),
        (exits, 30), (stencils, 20), (dependences, 40), (gathers, 20),
        (tables, 2), (depth, 2)]}


def measure(source: Path) -> tuple[float, int]:
    """CPU seconds and the peak of memory, in MiB."""
    child = subprocess.Popen([ACCC, "-O2", "-c", source],
                             cwd=source.parent)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"accc failed on {source.name}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE",
                        help="some of: " + ", ".join(SHAPES))
    parser.add_argument("--print", type=int, metavar="SIZE",
                        help="only print the source of this size")
    args = parser.parse_args()
    for name in args.shapes or SHAPES:
        make, size = SHAPES[name]
        if args.print:
            print(make(args.print))
            continue
        with tempfile.TemporaryDirectory() as folder:
            source, cells = Path(folder, name + ".c"), []
            for count in [size, 10 * size]:
                source.write_text(make(count))
                seconds, memory = measure(source)
                cells.append(f"{count:5}: {seconds:6.2f} s {memory:4} MiB")
        print(f"{name:12}", *cells, flush=True)


if __name__ == "__main__":
    main()
