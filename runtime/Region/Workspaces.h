//===- Workspaces.h - A launcher's scratch on one device --------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_WORKSPACES_H
#define ACCC_RUNTIME_REGION_WORKSPACES_H

#include "Region/Temporaries.h"

#include <optional>

namespace accc::runtime {

inline Place placeOf(const accc_array &Array, Int Offset) {
  return {static_cast<driver::Buffer>(Array.buffer), Array.offset + Offset};
}

/// With no buffer, kernels do not touch the array.
inline void pointAt(accc_array &Array, Place At) {
  Array.buffer = At.Buffer;
  Array.offset = At.Buffer ? At.Offset : 0;
}

/// The same, with the bounds that kernels check.
void pointAt(accc_array &Array, const Use &Data);

class Workspaces {
public:
  /// For accc_scratch.
  void point(accc_array &Array, Int Bytes, Queue &On, const Location &Where);
  /// Points the arrays here again, after launches on another device.
  void resume() const;

  struct Entry {
    accc_array *Owner;
    Place At;
    Int Bytes = 0;
  };
  std::span<const Entry> entries() const { return Entries; }

private:
  std::optional<Temporaries> Memory;
  std::vector<Entry> Entries;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_WORKSPACES_H
