//===- InspectorGroups.h - Which accesses share an inspector ----*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_INSPECTORGROUPS_H
#define ACCC_SCHEDULE_LAUNCHER_INSPECTORGROUPS_H

#include "Schedule/Launcher/Inspector.h"

namespace accc::schedule {

/// What all the inspectors of a region may hold. The host compiler takes some
/// seconds for that.
constexpr int64_t MaxInspectorOperations = 25000;

/// Few inspectors that together find all of \p Unbounded, which are the
/// accesses of one array; or none, if that cannot be done. Their operations are
/// taken from
/// \p Room, which is below 0 if they did not fit.
std::vector<Inspection> inspectAll(Planner &P, const Reordering &Reordered,
                                   llvm::ArrayRef<analysis::Access> Unbounded,
                                   int64_t &Room);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_INSPECTORGROUPS_H
