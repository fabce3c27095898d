"""Runs a test's program under Oclgrind, with the GPU schedule."""
import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

from programs import ALWAYS, SCHEDULES, check, run

# Oclgrind itself stores a vector as `undef` and then its elements. A loop of
# compare-and-swap checks the guess that it began with.
NO_FAULT = re.compile(r"store <.*> (undef|poison),|load volatile.*cmpxchg|"
                      r"cmpxchg.*load volatile", re.S)


def grind(program, source, expected, args, checks):
    """Oclgrind is slow, so a program may not get to its end."""
    seconds, log = args.oclgrind
    run(["gcc", "-shared", "-fPIC", "-o", f"{program}.so",
         Path(__file__).with_name("Inputs") / "whole-writes.c"])
    # Oclgrind's queues are not safe for threads, and the runtime moves a large
    # array with a thread for each core.
    core = random.choice(list(os.sched_getaffinity(0)))
    done = subprocess.run(
        ["taskset", "--cpu-list", str(core),
         "prlimit", f"--cpu={seconds}:", "--core=0", "oclgrind",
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
    stopped = done.returncode == -signal.SIGXCPU
    if done.returncode and not stopped:
        sys.exit(f"Oclgrind exited {done.returncode}:\n{done.stderr[-2000:]}")
    if stopped and "launch kernel" not in done.stderr:
        sys.exit("Oclgrind's time ran out before the first kernel")
    if not stopped:
        check("GPU", done, expected, args)
    with open(log, "a") as lines:
        print(f"{source}: {done.stderr.count('launch kernel')} launches clean",
              *["before its time ran out"] * stopped,
              *["(uninitialised values not checked)"] * (not checks),
              file=lines)
