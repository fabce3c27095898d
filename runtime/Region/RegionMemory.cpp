//===- RegionMemory.cpp - Device memory that lasts for one region ---------===//

#include "Region/RegionMemory.h"
#include "Device/Device.h"

namespace accc::runtime {

RegionMemory::~RegionMemory() {
  for (auto &[Memory, Bytes] : Blocks)
    On.hold(std::move(Memory), Bytes);
}

Place RegionMemory::allocate(Int Bytes, const char *Name) {
  return *Blocks.emplace_back(On.Owner.Pool.allocate(Bytes, Name), Bytes).first;
}

Place RegionMemory::allocateLike(Span Bytes, const char *Name) {
  Int Skew = Bytes.Begin % KeptAlignment;
  return allocate(Skew + Bytes.size(), Name) + (Skew - Bytes.Begin);
}

Place RegionMemory::putLike(Span Bytes, const char *Values, const Origin &For) {
  Place Zero = allocateLike(Bytes, For.Name);
  On.put(Zero + Bytes.Begin, Values, Bytes.size(), For);
  return Zero;
}

} // namespace accc::runtime
