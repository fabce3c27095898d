"""Hold a program built by accc to the same source with its pragmas ignored.

The program runs under the CPU schedule, under the GPU schedule with separate
memory, and on the threads. Prints accc's report. Other flags go to accc;
other sources and -D, -I, -std and -fwrapv go to both builds.
"""
import argparse
import sys
import tempfile
from pathlib import Path

from oclgrind import grind
from programs import ALWAYS, SCHEDULES, THREADS, check, check_threads, run

SHARED = ("-D", "-I", "-std", "-fwrapv")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--anywhere", action="store_true",
                        help="no kernel needs to run")
    parser.add_argument("--all-regions", action="store_true",
                        help="no region may run on the host")
    parser.add_argument("--all-on-threads", action="store_true",
                        help="nor may one where there are only the threads")
    parser.add_argument("--unset-bits", action="store_true",
                        help="the source leaves part of a bit-field's word "
                        "unset, which Oclgrind takes for all of it")
    parser.add_argument("--oclgrind", nargs=2, metavar=("SECONDS", "LOG"),
                        help="run only the GPU schedule, under Oclgrind")
    args, flags = parser.parse_known_args()
    sources = [flag for flag in flags if flag.endswith((".c", ".cpp"))]
    is_c = sources[0].endswith(".c")
    common = ["-lm"] if is_c else ["-std=c++20"]
    shared = [flag for flag in flags if flag.startswith(SHARED)]
    with tempfile.TemporaryDirectory() as folder:
        plain, program = Path(folder, "plain"), Path(folder, "program")
        run(["gcc" if is_c else "g++", "-w", *sources, *common, *shared,
             "-o", plain])
        expected = run([plain]).stdout
        if not expected:
            sys.exit("the program prints nothing to compare")
        print(run(["accc" if is_c else "accc++", "-O1", "-Minfo=accel",
                   *common, *flags, "-o", program]).stderr)
        if args.oclgrind:
            checks = () if args.unset_bits else ("--uninitialized",)
            return grind(program, Path(sources[0]).name, expected, args,
                         checks)
        for name, settings in SCHEDULES.items():
            check(name, run([program], {**ALWAYS, **settings}), expected, args)
        check_threads(run([program], {**ALWAYS, **THREADS}), expected, args)


if __name__ == "__main__":
    main()
