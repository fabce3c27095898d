//===- Workspaces.cpp - A launcher's scratch on one device ----------------===//

#include "Region/Workspaces.h"

namespace accc::runtime {

void Workspaces::point(accc_array &Array, Int Bytes, Queue &On) {
  if (!Memory)
    Memory.emplace(On);
  auto Found = std::ranges::find(Entries, &Array, &Entry::Owner);
  // The same address with another buffer is a new variable of the launcher.
  if (Found == Entries.end())
    Found = Entries.insert(Found, {&Array});
  else if (Found->At != placeOf(Array, 0))
    *Found = {&Array};
  if (!Found->At.Buffer || Found->Bytes < Bytes) {
    // Growing by halves bounds what a loop of growing requests leaves behind.
    Found->Bytes = std::max(Bytes, Found->Bytes + Found->Bytes / 2);
    Found->At = Memory->allocate(Found->Bytes, Array.name);
  }
  pointAt(Array, Found->At);
  Array.readable = Array.writable = {0, Bytes};
}

void Workspaces::resume() const {
  for (const Entry &Each : Entries)
    pointAt(*Each.Owner, Each.At);
}

} // namespace accc::runtime
