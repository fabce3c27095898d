"""Random choices that are recorded, so that a case can be made again, simpler.

Every tape of numbers gives a valid case, and 0 is always the simplest choice.
"""
from __future__ import annotations

import random
from contextlib import contextmanager
from typing import Callable, Iterator, Sequence, TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, seed: str = "", replay: Sequence[int] | None = None):
        self._random = random.Random(seed)
        self._replay = replay
        self.tape: list[int] = []
        # The stretches of the tape that each made one part of the case.
        self.parts: list[tuple[int, int]] = []

    def _draw(self, weights: Sequence[float]) -> int:
        position = len(self.tape)
        if self._replay is None:
            index = self._random.choices(range(len(weights)), weights)[0]
        else:
            known = position < len(self._replay)
            index = self._replay[position] if known else 0
            if index >= len(weights) or not weights[index]:
                index = next(i for i, weight in enumerate(weights) if weight)
        self.tape.append(index)
        return index

    def chance(self, probability: float) -> bool:
        return self._draw([1 - probability, probability]) == 1

    def between(self, low: int, high: int) -> int:
        return low + self._draw([1] * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[self._draw([1] * len(options))]

    def weighted(self, *options: tuple[float, T]) -> T:
        return options[self._draw([weight for weight, _ in options])][1]

    def mostly(self, usual: T, *others: T) -> T:
        return self.weighted((3 * len(others), usual),
                             *((1, other) for other in others))

    def shuffled(self, items: Sequence[T]) -> list[T]:
        rest = list(items)
        return [rest.pop(self.between(0, len(rest) - 1)) for _ in items]

    @contextmanager
    def part(self) -> Iterator[None]:
        start = len(self.tape)
        yield
        self.parts.append((start, len(self.tape)))

    def several(self, make: Callable[[], T], again: float,
                most: int) -> list[T]:
        """At least one result of `make`, with each a part of its own."""
        made: list[T] = []
        more = True
        while more:
            with self.part():
                made.append(make())
                more = self.chance(again if len(made) < most else 0)
        return made
