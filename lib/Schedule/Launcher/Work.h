//===- Work.h - What a kernel does, for the profile -------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_WORK_H
#define ACCC_SCHEDULE_LAUNCHER_WORK_H

#include "Schedule/Loops/Nest.h"

namespace accc::schedule {

/// The call that tells the runtime of the floating operations and the bytes of
/// one run of \p N, as the user wrote it. Each is 0 if it depends on data.
ir::Effect announceWork(const Planner &P, const Nest &N);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_WORK_H
