//===- Reorder.h - A loop with its iterations in a new order ----*- C++ -*-===//

#ifndef ACCC_SCHEDULE_TRANSFORMATIONS_REORDER_H
#define ACCC_SCHEDULE_TRANSFORMATIONS_REORDER_H

#include "Schedule/Transformations/Transformation.h"

namespace accc::schedule {

/// The candidate in which the sequential loop \p Steps stands for \p Loop. The
/// reductions meet their operands in a new order, so they are watched.
Candidate inNewOrder(Planner &P, const ir::Stmt &Loop, const Position &At,
                     ir::Stmt Steps, analysis::Tests Needed);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_TRANSFORMATIONS_REORDER_H
