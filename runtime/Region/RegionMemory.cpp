//===- RegionMemory.cpp - Device memory that lasts for one region ---------===//

#include "Region/RegionMemory.h"
#include "Data/Environment.h"
#include "Residency/Keeper.h"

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

bool RegionMemory::remembersInputs() const {
  // Another queue would not wait for the upload, and helpers hold no lock.
  return &On == On.Owner.existingQueue(ACCC_ASYNC_SYNC) &&
         mayKeepData(&On.Owner);
}

Place RegionMemory::putUnchanging(const std::string &Values,
                                  const Origin &For) {
  Int Bytes = std::ssize(Values);
  SentImages *Earlier =
      remembersInputs() ? &Environment::of(On.Owner).Images : nullptr;
  if (Block Same = Earlier ? Earlier->find(Values) : nullptr)
    return *Blocks.emplace_back(std::move(Same), Bytes).first;
  Place At = allocate(Bytes, For.Name);
  On.put(At, Values.data(), Bytes, For);
  if (Earlier)
    Earlier->add(Values, Blocks.back().first, On.Owner.Info.MemoryBytes);
  return At;
}

} // namespace accc::runtime
