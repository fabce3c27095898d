//===- WorkCounts.h - Tasks that count their operations ---------*- C++ -*-===//
//
// No estimate tells how long a walk through a tree is. So the threads count,
// and give up if the work turns out to repay a GPU. Counts repeat from run to
// run, as a clock would not.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_WORKCOUNTS_H
#define ACCC_SCHEDULE_WORKCOUNTS_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// Changes the tasks of \p Result, after their checks. Returns whether it did.
bool countWork(ir::Region &R, Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_WORKCOUNTS_H
