//===- HeapBlocks.cpp - The heap's blocks, for managed programs -----------===//

#include "Data/HeapBlocks.h"
#include "accc_runtime.h"

#include <map>
#include <mutex>

namespace accc::runtime {

namespace {

struct Heap {
  std::mutex Mutex;
  /// Sizes by address.
  std::map<Int, Int> Blocks;
};

Heap &heap() {
  static Heap &Instance = *new Heap;
  return Instance;
}

} // namespace

Span findHeapBlock(Int Address) {
  std::lock_guard Lock(heap().Mutex);
  auto After = heap().Blocks.upper_bound(Address);
  if (After == heap().Blocks.begin())
    return {};
  Span Block = Span::at(std::prev(After)->first, std::prev(After)->second);
  return Block.contains(Address) ? Block : Span{};
}

} // namespace accc::runtime
