//===- HeapBlocks.h - The heap's blocks, for managed programs ---*- C++ -*-===//

#ifndef ACCC_RUNTIME_MANAGED_HEAPBLOCKS_H
#define ACCC_RUNTIME_MANAGED_HEAPBLOCKS_H

#include "Support/Span.h"

/// Defined by libaccc-managed, in a program that links it.
extern "C" [[gnu::weak]] void accc_heap_block(std::int64_t Address,
                                              accc::runtime::Span *Block);

namespace accc::runtime {

/// The heap block that holds \p Address; empty if none is known to.
inline Span findHeapBlock(Int Address) {
  Span Block;
  if (accc_heap_block)
    accc_heap_block(Address, &Block);
  return Block;
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_MANAGED_HEAPBLOCKS_H
