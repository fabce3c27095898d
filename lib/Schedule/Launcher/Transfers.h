//===- Transfers.h - What moves to and from the device ----------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_TRANSFERS_H
#define ACCC_SCHEDULE_LAUNCHER_TRANSFERS_H

#include "Schedule/Planner.h"
#include "Schedule/Reordering.h"

namespace accc::schedule {

inline bool isTransferred(const ir::Array *Memory) {
  return Memory->Kind != ir::Storage::Private &&
         Memory->Kind != ir::Storage::Linked && !isEmbedded(Memory);
}

/// Adds to \p Result a transfer for each array of the program's, the code that
/// finds its footprint, and its remark.
/// Returns false if the inspectors outgrew their limit.
bool planTransfers(Planner &P, const Reordering &Reordered, Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_TRANSFERS_H
