//===- Room.cpp - The size of kernels' stacks and heaps -------------------===//

#include "Region/Room.h"

#include <bit>

namespace accc::runtime {

void Room::noteFull() {
  WasFull = true;
  Run.declineFor("an iteration's stack or heap is full");
}

bool Room::grow() {
  // Each try may waste a whole run, and pages that stay unused cost little. So
  // a step is as large as memory easily allows.
  constexpr Int LeastStep = 8, MostStep = 1024, MostFactor = Int{1} << 20;
  constexpr Int MemoryOfThreads = 8192 * MiB;
  Int Memory = Run.Target && !Run.Target->Info.SharesMemory
                   ? Run.Target->Info.MemoryBytes
                   : MemoryOfThreads;
  if (!WasFull || Factor >= MostFactor || ScratchBytes * LeastStep > Memory / 2)
    return false;
  // The first room may have taken no scratch, and a device has many stacks.
  auto Step = Factor == 1 && !Run.isOnThreads()
                  ? LeastStep
                  : Int(std::bit_floor(size_t(Memory / 32 / ScratchBytes)));
  ofConstruct() =
      std::min(Factor * std::clamp(Step, LeastStep, MostStep), MostFactor);
  return true;
}

} // namespace accc::runtime
