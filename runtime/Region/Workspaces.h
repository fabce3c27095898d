//===- Workspaces.h - A launcher's scratch on one device --------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_WORKSPACES_H
#define ACCC_RUNTIME_REGION_WORKSPACES_H

#include "Region/Bindings.h"

#include <optional>

namespace accc::runtime {

class Workspaces {
public:
  /// For accc_scratch.
  void point(accc_array &Array, Int Bytes, Queue &On);
  /// Points the arrays here again, after launches on another device.
  void resume() const;

  struct Entry {
    accc_array *Owner;
    Place At;
    Int Bytes = 0;
  };
  std::span<const Entry> entries() const { return Entries; }

private:
  std::optional<RegionMemory> Memory;
  std::vector<Entry> Entries;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_WORKSPACES_H
