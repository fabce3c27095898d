//===- TeamLevels.h - Nested loops that a team shares as one ----*- C++ -*-===//
//
//   for p in [0, m):            each member, for its t in [0, m * n):
//     base = f(p)        =>       p = t / n; base = f(p)
//     for i in [0, n): ...        i = t % n; ...
//
// Neighbouring members then touch neighbouring memory, and all have work
// whichever of the loops is short.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_TEAMLEVELS_H
#define ACCC_SCHEDULE_LOOPS_TEAMLEVELS_H

#include "Schedule/Loops/Nest.h"

namespace accc::schedule {

/// The team loop \p Loop of \p N, and the loops that are shared with it. Each
/// is the last statement of the one before.
llvm::SmallVector<const ir::For *, 2> levelsOf(const Nest &N,
                                               const ir::For &Loop);

/// The counters of all those inner loops in \p N.
ir::VarSet innerLevelsOf(const Nest &N);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_TEAMLEVELS_H
