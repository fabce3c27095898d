#!/usr/bin/env python3
"""Time whole programs under accc, with default settings, beside OpenMP.

Each source is built by `accc -O2`, and by GCC with `-O3 -fopenmp` and -march.
The two then run in turn, with an empty cache unless it is to be warm, and must
print the same. The words `scale: N` in a source's comment give its argument.
"""
from __future__ import annotations

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent


def build(source: Path, args: argparse.Namespace) -> None:
    is_c = source.suffix == ".c"
    standard = [] if is_c else ["-std=c++20"]
    common = [str(source), "-lm", *standard, "-o"]
    program = args.folder / source.stem
    accc = args.prefix / "bin" / ("accc" if is_c else "accc++")
    subprocess.run([accc, "-O2", *common, f"{program}.accc"], check=True)
    subprocess.run(["gcc" if is_c else "g++", "-O3", f"-march={args.march}",
                    "-fopenmp", *common, f"{program}.openmp"], check=True)
    scale = re.findall(r"^//.*\bscale: (\d+)", source.read_text(), re.M)
    Path(f"{program}.scale").write_text(" ".join(scale))


def run(program: Path, scale: list[str], warm: bool) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as empty:
        cache = str(program.parent / "cache") if warm else empty
        start = time.perf_counter()
        printed = subprocess.run(
            [program, *scale], check=True, stdout=subprocess.PIPE, text=True,
            env={**os.environ, "ACCC_CACHE_DIR": cache}).stdout
        return time.perf_counter() - start, printed


def measure(scale: Path, runs: int, warm: bool) -> tuple[float, bool]:
    """Prints a row. Returns the ratio, and whether the outputs agree."""
    arguments = scale.read_text().split()
    if warm:
        run(scale.with_suffix(".accc"), arguments, warm)
    results = [[run(scale.with_suffix(suffix), arguments, warm)
                for suffix in (".accc", ".openmp")] for _ in range(runs)]
    ours, theirs = (statistics.median(seconds for seconds, _ in each)
                    for each in zip(*results))
    agree = all(own[1] == other[1] for own, other in results)
    print(f"| {scale.stem} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.2f}"
          f"{'' if agree else ' **DIFFERS**'} |", flush=True)
    return theirs / ours, agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", type=Path, nargs="*",
        help="by default, bench/programs and the examples that have a scale")
    add("--runs", type=int, default=5,
        help="of which the median counts; 0 only builds")
    add("--march", default="native", help="for GCC")
    add("--prefix", type=Path, default=HERE.parent / "build",
        help="the folder with accc's bin")
    add("--folder", type=Path, default=HERE.parent / "build/bench/programs",
        help="where the programs go")
    add("--built", action="store_true",
        help="time what is in that folder; this needs no compiler")
    add("--warm", action="store_true",
        help="fill the kernel cache by one run before the others")
    args = parser.parse_args()
    args.folder = args.folder.resolve()
    sources = args.sources or sorted(
        each for folder in (HERE / "programs", HERE.parent / "examples")
        for each in folder.glob("*.c*") if "scale:" in each.read_text())
    if args.built:
        scales = sorted(args.folder.glob("*.scale"))
    else:
        args.folder.mkdir(parents=True, exist_ok=True)
        for source in sources:
            build(source, args)
        scales = [args.folder / f"{each.stem}.scale" for each in sources]
    if args.runs < 1:
        return 0
    print("| program | accc, seconds | OpenMP, seconds | ratio |\n"
          "|---|---|---|---|")
    ratios, agreed = zip(*(measure(each, args.runs, args.warm)
                           for each in scales))
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.2f} |")
    return int(not all(agreed))


if __name__ == "__main__":
    sys.exit(main())
