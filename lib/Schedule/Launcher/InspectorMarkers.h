//===- InspectorMarkers.h - What an inspector touches -----------*- C++ -*-===//
//
//   for r:                                  for r:
//     for k in [from[r], from[r+1]):    =>    if from[r] < from[r+1]:
//       y[r] += val[k]                          touch val[from[r] : from[r+1]]
//
// A marker is a call of Intrinsic::Touch. These functions set Loose if the
// markers may touch more than the region does.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LAUNCHER_INSPECTORMARKERS_H
#define ACCC_SCHEDULE_LAUNCHER_INSPECTORMARKERS_H

#include "Schedule/Launcher/Inspector.h"

namespace accc::schedule {

bool isMarker(const ir::Stmt &S);

/// \p List with a marker ahead of each use of \p Places, under its guards.
ir::Body withMarkers(ir::Stmts List, llvm::ArrayRef<Sought> Places,
                     bool &Loose);

/// What leads to the markers of \p List, with loops folded where they can be.
/// With \p Speculate, markers run even if their loop might not get to them.
ir::Body sliceForMarkers(ir::Body List, bool Speculate, bool &Loose);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_INSPECTORMARKERS_H
