//===- Replay.h - A region's accesses, for ACCC_VERIFY ----------*- C++ -*-===//
//
// A device may hide a race by the order that it happens to take. So under
// ACCC_VERIFY the launcher first runs the region's statements in order, and
// hands each access to the runtime:
//
//   for (i...) independent     for (i...) { if (!accc_replay_step(...)) leave
//     a[i] = a[i - 1]            accc_replay_store(..., accc_replay_load(...))
//     }
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LAUNCHER_REPLAY_H
#define ACCC_SCHEDULE_LAUNCHER_REPLAY_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// Empty if the host cannot follow the region. It changes none of the
/// launcher's variables. \p Transfers are in their last order.
ir::Body writeReplay(ir::Region &R, llvm::ArrayRef<Transfer> Transfers);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_REPLAY_H
