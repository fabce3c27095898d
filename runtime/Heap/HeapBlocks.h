//===- HeapBlocks.h - The blocks of the program's heap ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_HEAP_HEAPBLOCKS_H
#define ACCC_RUNTIME_HEAP_HEAPBLOCKS_H

#include "Support/Settings.h"
#include "Support/Span.h"

/// Defined by libaccc-heap, in a program that links it.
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

/// The same, in a program that is built for managed memory.
inline Span findManagedBlock(Int Address) {
  return settings().Managed ? findHeapBlock(Address) : Span{};
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_HEAP_HEAPBLOCKS_H
