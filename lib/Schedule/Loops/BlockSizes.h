//===- BlockSizes.h - Blocks that are as large as data says -----*- C++ -*-===//
//
//   for c:                                for c: most = max(most, count[c])
//     declare block[room]            =>   for c:
//     if room < count[c]: trap              declare block[most]
//
// Without the trap, the region needs no checks and no copy of what it
// overwrites.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_BLOCKSIZES_H
#define ACCC_SCHEDULE_LOOPS_BLOCKSIZES_H

#include "Schedule/Loops/Outline.h"

namespace accc::schedule {

/// Adds that pass, if the region begins with such a loop. Returns the variables
/// that it sets.
ir::VarSet measureBlocks(Planner &P);

/// Leaves the region at \p Where to the host if one of \p Sizes is too large.
void limitBlocks(Outline &Cut, const ir::VarSet &Sizes,
                 const ir::Location &Where);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_BLOCKSIZES_H
