//===- Interior.h - A point far from the edges of its box -------*- C++ -*-===//
//
//   for d in -1..1:
//     if 0 <= i + d < n:     =>    s += x[i - 1]; s += x[i]; s += x[i + 1]
//       s += x[i + d]              where 1 <= i < n - 1
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_INTERIOR_H
#define ACCC_SCHEDULE_KERNELS_INTERIOR_H

#include "Schedule/Kernels/ProgramWriter.h"

namespace accc::schedule {

struct Interior {
  /// With its short loops unrolled, and no test for an edge of the band.
  ir::Body Point;
  /// For each dimension: the bounds between which Point is right, as I64s.
  std::vector<std::pair<ir::ExprRef, ir::ExprRef>> Bounds;
  /// For each dimension: whether those are narrower than the band's.
  std::vector<bool> HasMargins;
};

Interior interiorOf(const Nest &N);

/// \p N with a Source that runs the interior of each row apart from its edges,
/// if that spares it some test. Its subscripts are then plain, and fill
/// vectors. See Edges.cpp.
std::optional<Nest> withInterior(ir::Symbols &Names, const Nest &N);

/// The iterations of \p S one after another, if it is a short loop; else \p S.
ir::Body unrollIfShort(ir::Stmt &S);
/// The same, for an innermost loop that would not fill a vector.
ir::Body unrollIfTooShortForLanes(ir::Stmt &S);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_INTERIOR_H
