"""The kinds of case, and how often each is drawn."""
from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

from ..case import Case
from . import (algorithms, borderline, calls, contractions, corners, data,
               dense, elements, explicit, extents, hazards, idioms, language,
               linked, mapping, nests, order, pointers, recurrences, rows,
               separable, unreduced)


@dataclass(frozen=True)
class Generator:
    fill: Callable[[Case], None]
    weight: int
    needs_cpp: bool = False


GENERATORS = {generator.fill.__name__: generator for generator in [
    Generator(nests.nest, 24),
    Generator(borderline.offsets, 22),
    Generator(borderline.pitches, 5),
    Generator(borderline.planes, 5),
    Generator(borderline.counters, 6),
    Generator(hazards.aliases, 4),
    Generator(hazards.guards, 4),
    Generator(hazards.shields, 3),
    Generator(pointers.constants, 3),
    Generator(pointers.handles, 3),
    Generator(pointers.puns, 4),
    Generator(pointers.attached, 3),
    Generator(extents.overruns, 4),
    Generator(extents.aftermath, 10, needs_cpp=True),
    Generator(data.data, 5),
    Generator(language.language, 8),
    Generator(calls.recursion, 4),
    Generator(calls.dispatch, 6, needs_cpp=True),
    Generator(linked.links, 4),
    Generator(corners.overflows, 3),
    Generator(corners.overriders, 4, needs_cpp=True),
    Generator(explicit.parallel, 8),
    Generator(unreduced.unreduced, 6),
    Generator(dense.stream, 6),
    Generator(dense.product, 6),
    Generator(dense.stencil, 6),
    Generator(dense.transpose, 3),
    Generator(dense.sums, 6),
    Generator(contractions.tensor, 3),
    Generator(contractions.gram, 2),
    Generator(contractions.convolution, 2),
    Generator(contractions.complexes, 1),
    Generator(contractions.layers, 3),
    Generator(rows.running, 3),
    Generator(rows.walks, 3),
    Generator(rows.passes, 3),
    Generator(rows.levels, 2),
    Generator(rows.records, 3),
    Generator(rows.star, 2),
    Generator(rows.quotients, 1),
    Generator(elements.updates, 1),
    Generator(elements.members, 1),
    Generator(elements.packed, 1),
    Generator(idioms.reduction, 5),
    Generator(order.order, 6),
    Generator(idioms.scan, 4),
    Generator(idioms.filter, 3),
    Generator(idioms.histogram, 3),
    Generator(idioms.scatter, 2),
    Generator(idioms.assembly, 2),
    Generator(idioms.sparse, 2),
    Generator(idioms.search, 2),
    Generator(recurrences.wavefront, 3),
    Generator(separable.stores, 4),
    Generator(separable.slopes, 1),
    Generator(mapping.chunks, 3),
    Generator(mapping.fields, 3),
    Generator(mapping.spare, 3),
    Generator(mapping.totals, 3),
    Generator(mapping.padded, 3),
    Generator(mapping.partial, 3),
    Generator(recurrences.pivot, 2),
    Generator(recurrences.elimination, 2),
    Generator(recurrences.stops, 4),
    Generator(recurrences.branches, 3),
    Generator(recurrences.scratch, 3),
    Generator(recurrences.iteration, 2),
    Generator(recurrences.sweeps, 3),
    Generator(algorithms.sort, 8, needs_cpp=True),
    Generator(algorithms.algorithms, 25, needs_cpp=True),
]}
