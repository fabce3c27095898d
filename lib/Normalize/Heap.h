//===- Heap.h - Memory that the region allocates ----------------*- C++ -*-===//
//
// Each place that allocates has a Private array of its own, which is declared
// in the innermost loop that its pointers do not outlive. If an iteration
// passes the place once, the array is the block. Otherwise it is an arena,
// which hands out one block after another and starts anew once all are freed.
//
//   for i:                            for i:
//     p = malloc(n); ...; free(p)  =>   declare block[n]; p = &block; ...
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_NORMALIZE_HEAP_H
#define ACCC_NORMALIZE_HEAP_H

#include "IR/Blocks.h"
#include "Normalize/PointsTo.h"

namespace accc::norm {

/// The operands of Intrinsic::Allocate.
enum AllocateOperand { Pool, Size, OldBlock, Alignment, Element, MustBeFreed };

/// The arrays that the Allocate effects of \p List name.
ArraySet poolsIn(Stmts List);
/// Those of \p Pools into which \p Pointer may point.
ArraySet poolsBehind(const ExprRef &Pointer, PointsTo &Pointers,
                     const ArraySet &Pools);
/// Whether \p Pointer points into \p Memory, one of the region's own arrays.
ExprRef pointsInto(const ExprRef &Pointer, const Array *Memory);

// HeapEscapes.cpp
/// Drops the Results that only ever get a block which is freed, since the
/// program may not use that value.
bool dropDanglingResults(Context &C);
/// Adds an obstacle wherever a block may outlive the region, or one from
/// outside it may be freed.
bool refuseHeapEscapes(Context &C);

// Heap.cpp
/// Declares the arrays, and spells out the effects Allocate and Free.
bool placeHeap(Context &C);

// HeapSizes.cpp
/// The size of an array that must grow when it is full, in terms of Entry.
ExprRef growingSize(Context &C, int64_t FirstBytes);
/// Sizes \p Memory, which holds one block of \p Bytes, or leaves that to
/// sizeHeap. Returns when the block does not fit.
ExprRef fitBlock(Array *Memory, const ExprRef &Bytes, int64_t Number);
/// Once loops are counted: gives each such array a size that the launch finds,
/// or else a growing one, which is an Input of its own.
bool sizeHeap(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_HEAP_H
