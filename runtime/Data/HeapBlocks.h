//===- HeapBlocks.h - The heap's blocks, for managed programs ---*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_HEAPBLOCKS_H
#define ACCC_RUNTIME_DATA_HEAPBLOCKS_H

#include "Support/Span.h"

namespace accc::runtime {

/// The tracked block that holds \p Address; empty if there is none.
Span findHeapBlock(Int Address);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_HEAPBLOCKS_H
