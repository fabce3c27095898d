//===- Prepare.h - Rewrites that lift false dependences ---------*- C++ -*-===//
//
// These always pay, so they change the region itself before anything is
// weighed. The two rewrites return a remark for each change.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_PREPARE_H
#define ACCC_SCHEDULE_LOOPS_PREPARE_H

#include "Schedule/Planner.h"

namespace accc::schedule {

/// Gives each iteration its own copy of an array that it writes before it reads
/// it, where that makes the loop parallel. The last iteration uses the real
/// one.
std::vector<ir::Remark> privatizeArrays(Planner &P);

/// Drops the declarations of arrays that such copies have replaced altogether.
/// Returns whether there are any.
bool dropUnusedArrays(ir::Body &List);

/// Sets apart the one iteration that keeps a loop sequential, such as the pivot
/// row of an elimination step.
std::vector<ir::Remark> splitOffPivots(Planner &P);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_PREPARE_H
