"""Runs a test's program, and checks what it printed and launched."""
import argparse
import os
import re
import subprocess
import sys

SCHEDULES = {
    "CPU": {"ACCC_SCHEDULE": "cpu"},
    "GPU": {"ACCC_SCHEDULE": "gpu", "ACCC_MEMORY": "separate"},
}
THREADS = {"ACC_DEVICE_TYPE": "multicore", "ACC_NUM_CORES": "3"}
ALWAYS = {"ACCC_OFFLOAD": "always", "ACC_NOTIFY": "1"}
PARALLEL_ITEMS = 32
# A program that hangs must fail its test.
MOST_SECONDS = 900


def run(command, settings=None):
    done = subprocess.run(command, capture_output=True, text=True,
                          errors="replace", timeout=MOST_SECONDS,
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


def check_threads(done, expected, args):
    """They leave to the host what has no parallel loop for them."""
    check("threads", done, expected, argparse.Namespace(
        anywhere=not args.all_on_threads, all_regions=args.all_on_threads))
