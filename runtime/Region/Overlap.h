//===- Overlap.h - The launch test for overlap ------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_OVERLAP_H
#define ACCC_RUNTIME_REGION_OVERLAP_H

#include "Region/Uses.h"

namespace accc::runtime {

struct ScalarUse {
  const char *Name;
  Span Bytes;
  /// Of accc_read_flag and accc_type_flag.
  unsigned Flags;
};

struct Overlaps {
  /// Each says which two names overlap, one of them written; or is empty.
  std::string OfArrays;
  /// No kernel can allow for these: a scalar is involved, a table of rows, or
  /// an array that is copied on its own.
  std::string Other;
  /// One is the host's name for the data and one the device's, which host code
  /// would see as two copies.
  bool HasTwoNames = false;
};

Overlaps findOverlaps(std::span<const Use> Arrays,
                      std::span<const ScalarUse> Scalars);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_OVERLAP_H
