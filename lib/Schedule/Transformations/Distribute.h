//===- Distribute.h - Cutting a loop into several ---------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_TRANSFORMATIONS_DISTRIBUTE_H
#define ACCC_SCHEDULE_TRANSFORMATIONS_DISTRIBUTE_H

#include "Schedule/Planner.h"

namespace accc::schedule {

/// Whether something before the cut must wait for an earlier iteration of
/// something after it.
bool flowsBack(Planner &P, const ir::For &Loop, size_t Cut,
               const analysis::Path &Around, analysis::Tests &Needed);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_TRANSFORMATIONS_DISTRIBUTE_H
