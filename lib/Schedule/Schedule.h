//===- Schedule.h - Deciding how a region runs ------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_SCHEDULE_H
#define ACCC_SCHEDULE_SCHEDULE_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// Plans a normalized region, and adds the variables that it needs to \p R,
/// which must outlive the plan. Never fails: at worst the plan is to stay on
/// the host, with a remark that says why.
Plan plan(ir::Region &R, const Options &Opts);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_SCHEDULE_H
