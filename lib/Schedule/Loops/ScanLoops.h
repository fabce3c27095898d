//===- ScanLoops.h - Loops with running totals ------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LOOPS_SCANLOOPS_H
#define ACCC_SCHEDULE_LOOPS_SCANLOOPS_H

#include "Schedule/Loops/Nest.h"

namespace accc::schedule {

/// The For \p Loop as a nest with Scans, if its running values can be found in
/// a first pass that stores nothing, and it is parallel once they are known.
std::optional<Nest> findScan(Planner &P, const ir::Stmt &Loop,
                             const Position &At);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_SCANLOOPS_H
