"""Makes a failing case small, by making the choices behind it simpler."""
from __future__ import annotations

from dataclasses import replace
from itertools import islice
from typing import Callable, Iterator, Sequence

from .programs import Recipe

# Candidates are tried together, as the cases of one program.
BATCH = 12
Fails = Callable[[list[Recipe]], Sequence[bool]]


def _size(recipe: Recipe) -> tuple[int, int]:
    case = recipe.case()
    return (len(case.text(0)) + 40 * len(case.sizes),
            sum(n + m + k for n, m, k in case.sizes))


def _simpler(recipe: Recipe) -> Iterator[tuple[int, ...]]:
    tape = recipe.tape
    parts = sorted(recipe.case().dice.parts, key=lambda p: p[0] - p[1])
    for start, end in parts:
        yield tape[:start] + tape[end:]
    # The last choice of a part says whether another follows.
    for start, end in parts:
        for later, stop in parts:
            if later == end:
                yield tape[:end - 1] + tape[stop - 1:]
    for start, end in parts:
        for inner, stop in parts:
            if start < inner and stop < end and stop - inner > 8:
                yield tape[:start] + tape[inner:stop - 1] + tape[end - 1:]
    for width in [8, 1]:
        for start in range(0, len(tape), width):
            yield tape[:start] + (0,) * width + tape[start + width:]
    for position, choice in enumerate(tape):
        if choice > 1:
            yield tape[:position] + (choice // 2,) + tape[position + 1:]


def shrink(recipe: Recipe, fails: Fails, attempts: int) -> Recipe:
    tried: set[str] = set()

    def candidates(best: Recipe) -> Iterator[Recipe]:
        size = _size(best)
        for tape in _simpler(best):
            case = replace(best, tape=tape).case()
            candidate = replace(best, tape=tuple(case.dice.tape))
            key = case.text(0) + str(case.sizes)
            if key not in tried and _size(candidate) < size:
                tried.add(key)
                yield candidate

    pending = candidates(recipe)
    while len(tried) < attempts and (batch := list(islice(pending, BATCH))):
        failing = [each for each, bad in zip(batch, fails(batch)) if bad]
        if failing:
            recipe = min(failing, key=_size)
            pending = candidates(recipe)
    return recipe
