"""Settings for lit. Run it through build/bin/accc-lit."""
# flake8: noqa: F821
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

build = Path(lit_config.params["build"])
tests = Path(__file__).parent

config.name = "accc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs", "fuzz"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")

config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), lit_config.params["llvm_tools"], os.environ["PATH"]])
config.environment["XDG_CACHE_HOME"] = str(build / "cache")

# scripts/test-drivers names another OpenCL driver.
driver = lit_config.params.get("driver")
if driver != "intel":
    # POCL_DEVICES and POCL_MAX_WORK_GROUP_SIZE have their effect.
    config.available_features.add("pocl")
if "CUDA_HOME" in os.environ:
    config.environment["CUDA_HOME"] = os.environ["CUDA_HOME"]
for variable in ("OCL_ICD_VENDORS", "LD_PRELOAD"):
    if variable in lit_config.params:
        config.environment[variable] = lit_config.params[variable]

if shutil.which("nvcc"):
    config.available_features.add("cuda-toolkit")
if Path("/dev/nvidiactl").exists():
    config.available_features.add("cuda-card")
if subprocess.run([build / "bin/accc-nvrtc"], env=config.environment,
                  capture_output=True).returncode == 0:
    config.available_features.add("nvrtc")

compare = [sys.executable, "-B", str(tests / "compare.py")]
if "oclgrind" in lit_config.params:
    compare += ["--oclgrind", lit_config.params["oclgrind"],
                lit_config.params["oclgrind_log"]]

if driver:
    config.substitutions.append(("%simulated %compare", "%compare"))

config.substitutions += [
    ("%compare", shlex.join(compare)),
    # The simulator has no binaries for a cache to keep.
    ("%simulated", shlex.join([
        "env", "-u", "HOME", "-u", "XDG_CACHE_HOME",
        f"OCL_ICD_VENDORS={build}/lib/libaccc-simulator.so"])),
    ("%one-core", f"taskset --cpu-list {min(os.sched_getaffinity(0))}"),
    ("%build", shlex.quote(str(build))),
    ("%root", shlex.quote(str(tests.parent))),
]
