//===- HeapRuns.cpp - Heap blocks that count as one -----------------------===//

#include "Guard/HeapRuns.h"
#include "Guard/Guard.h"
#include "Guard/Pins.h"
#include "Heap/HeapBlocks.h"
#include "Support/PageStates.h"

#include <malloc.h>

namespace accc::runtime {

namespace {

constexpr int MostRuns = 256;
/// What the C library keeps between two blocks, at most.
constexpr Int HeaderBytes = 16;

constinit SpanSlots<MostRuns> Runs;
constinit std::atomic<int> HeaderPins[MostRuns] = {};

void endRunsIn(Span Bytes) {
  Runs.forEach([&](Span Run, int Slot) {
    if (!Run.overlaps(Bytes))
      return;
    askIfTracked({Request::Release, Run});
    // Another thread may be freeing a block of it too.
    if (int Pin = HeaderPins[Slot].exchange(NoPin); Pin != NoPin) {
      unpin(Pin);
      Runs.remove(Slot);
    }
  });
}

/// Where the block after \p Bytes, a block or a run, would start at the latest;
/// or 0 if nothing can be joined to it.
Int nextAfter(Span Bytes) {
  Span Last = findHeapBlock(Bytes.End - 1);
  if (Last.size() < LeastWatchedBytes || Last.End != Bytes.End)
    return 0;
  return Last.Begin + Int(malloc_usable_size(toPointer(Last.Begin))) +
         HeaderBytes;
}

bool startRun(Span Run) {
  Span First = findHeapBlock(Run.Begin);
  if (First.Begin != Run.Begin)
    return false;
  endRunsIn(Run);
  askIfTracked({Request::Release, Run});
  int Slot = Runs.add(Run);
  if (Slot == Runs.None)
    return false;
  // To free the block before the run, the C library looks two blocks ahead. It
  // holds a lock then, which the driver may need to answer a fault.
  Int Second = nextAfter(First);
  HeaderPins[Slot] = pin({Second - 2 * HeaderBytes, Second}, true);
  return true;
}

} // namespace

std::vector<Span> joinHeapBlocks(const std::vector<Span> &Blocks) {
  if (!isGuarded())
    return Blocks;
  std::vector<Span> Joined;
  for (auto First = Blocks.begin(); First != Blocks.end();) {
    auto End = std::next(First);
    while (End != Blocks.end() && End->Begin <= nextAfter(*std::prev(End)) &&
           nextAfter(*End))
      ++End;
    if (Span Run = First->hull(*std::prev(End));
        End - First > 1 && Run.size() >= LeastKeptBytes && startRun(Run))
      Joined.push_back(Run);
    else
      Joined.insert(Joined.end(), First, End);
    First = End;
  }
  return Joined;
}

Span findHeapRun(Int Address) { return Runs.find(Address); }

void noteFreed(Span Block, bool KeepsValues) {
  endRunsIn(Block);
  askIfTracked({KeepsValues ? Request::Release : Request::Discard, Block});
}

} // namespace accc::runtime
