"""Hold a program built by accc to the same source with its pragmas ignored.

The program runs under the CPU schedule, and under the GPU schedule with
separate memory. Prints accc's report. Other flags go to accc; other sources
and -D, -I and -std flags go to both builds.
"""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SCHEDULES = {
    "CPU": {"ACCC_SCHEDULE": "cpu"},
    "GPU": {"ACCC_SCHEDULE": "gpu", "ACCC_MEMORY": "separate"},
}
PARALLEL_ITEMS = 32


def run(command, settings=None):
    done = subprocess.run(command, capture_output=True, text=True,
                          errors="replace",
                          env={**os.environ, **(settings or {})})
    if done.returncode:
        sys.exit(f"{command[0]} exited {done.returncode}:\n{done.stderr}")
    return done


def check(name, done, expected, args):
    if done.stdout != expected:
        sys.exit(f"wrong under the {name} schedule:\n{done.stdout}"
                 f"expected:\n{expected}")
    widths = re.findall(r"^launch kernel.*items=(\d+)", done.stderr, re.M)
    needed = PARALLEL_ITEMS if name == "GPU" else 1
    if not args.anywhere and max(map(int, widths), default=0) < needed:
        sys.exit(f"no parallel kernel under the {name} schedule:\n"
                 f"{done.stderr}")
    host_runs = re.findall(r"^host run.*", done.stderr, re.M)
    if args.all_regions and host_runs:
        sys.exit("\n".join(host_runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--anywhere", action="store_true",
                        help="no kernel needs to run")
    parser.add_argument("--all-regions", action="store_true",
                        help="no region may run on the host")
    args, flags = parser.parse_known_args()
    sources = [flag for flag in flags if flag.endswith((".c", ".cpp"))]
    is_c = sources[0].endswith(".c")
    common = ["-lm"] if is_c else ["-std=c++20"]
    shared = [flag for flag in flags if flag.startswith(("-D", "-I", "-std"))]
    with tempfile.TemporaryDirectory() as folder:
        plain, program = Path(folder, "plain"), Path(folder, "program")
        run(["gcc" if is_c else "g++", "-w", *sources, *common, *shared,
             "-o", plain])
        expected = run([plain]).stdout
        if not expected:
            sys.exit("the program prints nothing to compare")
        print(run(["accc" if is_c else "accc++", "-O1", "-Minfo=accel",
                   *common, *flags, "-o", program]).stderr)
        for name, settings in SCHEDULES.items():
            always = {"ACCC_OFFLOAD": "always", "ACC_NOTIFY": "1", **settings}
            check(name, run([program], always), expected, args)


if __name__ == "__main__":
    main()
