//===- Patches.h - A few neighbouring points as one -------------*- C++ -*-===//
//
// One light point keeps too few bytes in flight to fill a GPU's memory bus. A
// patch is a few rows of one vector of points. It loads all that they read,
// each element once; then computes; then stores.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_PATCHES_H
#define ACCC_SCHEDULE_KERNELS_PATCHES_H

#include "Schedule/Kernels/ProgramWriter.h"

namespace accc::schedule {

struct Patches {
  /// Each of its points is a patch.
  Nest Coarse;
  /// For the host.
  ir::ExprRef Possible;
  int64_t Columns, Rows;
  /// The dimension of the rows.
  size_t Y;
};

/// Patches for \p N, whose contiguous dimension is \p X: first with vectors,
/// then without; each only if it is of use.
std::vector<Patches> findPatches(ProgramWriter &W, const Nest &N, size_t X);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_PATCHES_H
