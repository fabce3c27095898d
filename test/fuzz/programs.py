"""Builds cases into a program, with accc and plainly."""
from __future__ import annotations

import re
import resource
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Mapping, Sequence

from .case import Case, program_text
from .dice import Dice
from .generators import GENERATORS

HERE = Path(__file__).resolve().parent
# A call that overflows is told apart by the trap.
PLAIN_FLAGS = ["-fsanitize=signed-integer-overflow,float-cast-overflow",
               "-fsanitize-undefined-trap-on-error"]
# A step that hangs fails.
MOST_SECONDS = "1800"
# The CPU seconds that each step has taken so far.
SECONDS: dict[str, float] = defaultdict(float)


class GeneratorError(Exception):
    """The plain build fails, so the fault is the fuzzer's own."""


@dataclass(frozen=True)
class Recipe:
    """All that is needed to make a case again."""
    generator: str
    is_cpp: bool
    tape: tuple[int, ...]

    def case(self) -> Case:
        return make_case(self.generator, self.is_cpp, Dice(replay=self.tape))


def make_case(generator: str, is_cpp: bool, dice: Dice) -> Case:
    case = Case(dice, is_cpp)
    GENERATORS[generator].fill(case)
    if dice.chance(0.06):
        case.empty_from_afar()
    return case


def draw_recipes(seed: int, count: int, names: Sequence[str]) -> list[Recipe]:
    """One program in eight is C++, whose headers are slow to compile."""
    for_c = [name for name in names if not GENERATORS[name].needs_cpp]
    is_cpp = seed % 8 == 0 or not for_c
    recipes = []
    for number in range(count):
        name = Dice(f"kind {seed} {number}").weighted(*(
            (GENERATORS[name].weight, name)
            for name in (names if is_cpp else for_c)))
        case = make_case(name, is_cpp, Dice(f"{seed} {number}"))
        recipes.append(Recipe(name, is_cpp, tuple(case.dice.tape)))
    return recipes


def run(step: str, command: Sequence[object],
        environment: Mapping[str, str] | None = None
        ) -> subprocess.CompletedProcess[str]:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    done = subprocess.run(["timeout", MOST_SECONDS, *map(str, command)],
                          capture_output=True, text=True, errors="replace",
                          env=environment)
    SECONDS[step] += used() - before
    return done


@dataclass
class Program:
    path: Path
    expected: list[str]
    # What accc said of the cases that it failed on, by their numbers.
    faults: dict[int, str] = field(default_factory=dict)
    is_built: bool = True


class Builder:
    def __init__(self, prefix: Path, folder: Path, flags: Sequence[str]):
        self.prefix, self.flags = prefix, flags
        self.harness = folder / "harness.o"
        self._plainly(["gcc", "-O2", "-c", HERE / "harness.c",
                       "-o", self.harness])

    @staticmethod
    def _plainly(command: Sequence[object]) -> str:
        done = run("plain build", command)
        if done.returncode:
            raise GeneratorError(f"{command[0]} exited {done.returncode}:\n"
                                 f"{done.stderr[-500:]}")
        return done.stdout

    def build(self, cases: list[Case], path: Path) -> Program:
        is_cpp, text = cases[0].is_cpp, program_text(cases)
        source = path.with_suffix(".cpp" if is_cpp else ".c")
        source.write_text(text)
        common = ["-O0", "-w", f"-I{HERE}", source, self.harness, "-lm",
                  *["-std=c++20"] * is_cpp, "-o", path]
        self._plainly(["g++" if is_cpp else "gcc", *PLAIN_FLAGS, *common])
        program = Program(path, self._plainly([path]).splitlines())
        accc = self.prefix / "bin" / ("accc++" if is_cpp else "accc")
        done = run("accc", [accc, "-Mneginfo", *common, *self.flags])
        if done.returncode:
            program.is_built = False
            program.faults[0] = f"accc failed: {done.stderr[-1500:]}"
        for line, fault in re.findall(r"(\d+)[,:] .*(accc has a fault.*)",
                                      done.stderr):
            before = "\n".join(text.splitlines()[:int(line)])
            program.faults[before.count("static void case") - 1] = fault
        return program
