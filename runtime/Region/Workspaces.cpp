//===- Workspaces.cpp - A launcher's scratch on one device ----------------===//

#include "Region/Workspaces.h"

namespace accc::runtime {

void pointAt(accc_array &Array, const Use &Data) {
  pointAt(Array, Data.At);
  auto Offsets = [&](Span Bytes) {
    return Bytes.empty() || !Data.At.Buffer
               ? accc_span{}
               : accc_span{Bytes.Begin - Data.Address,
                           Bytes.End - Data.Address};
  };
  Array.readable = Offsets(Data.hull());
  Array.writable = Offsets(Data.Write);
}

void Workspaces::point(accc_array &Array, Int Bytes, Queue &On,
                       const Location &Where) {
  if (!Memory)
    Memory.emplace(On, Where);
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
