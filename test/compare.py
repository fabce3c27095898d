"""Hold a program built by accc to the same source with its pragmas ignored.

The program runs under the CPU schedule, and under the GPU schedule with
separate memory. Prints accc's report. Other flags go to accc; other sources
and -D, -I and -std flags go to both builds.
"""
import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

SCHEDULES = {
    "CPU": {"ACCC_SCHEDULE": "cpu"},
    "GPU": {"ACCC_SCHEDULE": "gpu", "ACCC_MEMORY": "separate"},
}
ALWAYS = {"ACCC_OFFLOAD": "always", "ACC_NOTIFY": "1"}
PARALLEL_ITEMS = 32
# Oclgrind itself stores a vector as `undef` and then its elements. A loop of
# compare-and-swap checks the guess that it began with.
NO_FAULT = re.compile(r"store <.*> (undef|poison),|load volatile.*cmpxchg|"
                      r"cmpxchg.*load volatile", re.S)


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


def grind(program, source, expected, args, checks=("--uninitialized",)):
    """Oclgrind is slow, so a program may get only part of the way."""
    seconds, log = args.oclgrind
    run(["gcc", "-shared", "-fPIC", "-o", f"{program}.so",
         Path(__file__).with_name("Inputs") / "whole-writes.c"])
    done = subprocess.run(
        ["prlimit", f"--cpu={seconds}:", "--core=0", "oclgrind",
         "--data-races", *checks, "--check-api",
         "--build-options", "-cl-opt-disable", "--max-errors", "1000000",
         # It adds up the kernels whose names begin alike.
         "--local-mem-size", "1000000",
         "--num-threads", "1", "--log", f"{program}.errors",
         "sh", "-c", 'LD_PRELOAD="$0.so:$LD_PRELOAD" exec "$0"', program],
        capture_output=True, text=True, errors="replace",
        env={**os.environ, **ALWAYS, **SCHEDULES["GPU"],
             "ACCC_CACHE_DIR": f"{program}.cache"})
    errors = Path(f"{program}.errors")
    text = errors.read_text(errors="replace") if errors.exists() else ""
    # The last report may have been cut short.
    found = [report for report in re.findall(r"^\S.*?\n\n(?=\S|\Z)", text,
                                             re.M | re.S)
             if not NO_FAULT.search(report)]
    if found:
        sys.exit("".join(found[:3]))
    # That check crashes Oclgrind when a second thread moves a large array.
    if done.returncode == -signal.SIGSEGV and checks:
        return grind(program, source, expected, args, checks=())
    stopped = done.returncode == -signal.SIGXCPU
    if done.returncode and not stopped:
        sys.exit(f"Oclgrind exited {done.returncode}:\n{done.stderr[-2000:]}")
    if not stopped:
        check("GPU", done, expected, args)
    with open(log, "a") as lines:
        print(f"{source}: {done.stderr.count('launch kernel')} launches clean",
              *["before its time ran out"] * stopped,
              *["(uninitialised values not checked)"] * (not checks),
              file=lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--anywhere", action="store_true",
                        help="no kernel needs to run")
    parser.add_argument("--all-regions", action="store_true",
                        help="no region may run on the host")
    parser.add_argument("--oclgrind", nargs=2, metavar=("SECONDS", "LOG"),
                        help="run only the GPU schedule, under Oclgrind")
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
        if args.oclgrind:
            return grind(program, Path(sources[0]).name, expected, args)
        for name, settings in SCHEDULES.items():
            check(name, run([program], {**ALWAYS, **settings}), expected, args)


if __name__ == "__main__":
    main()
