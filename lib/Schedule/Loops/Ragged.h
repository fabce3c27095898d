//===- Ragged.h - Rows of unequal length, one after another -----*- C++ -*-===//
//
// In a packed triangle or in compressed rows, iteration i keeps within
// [start(i), start(i + 1)). The start is not affine, but as long as it never
// falls, no two iterations meet.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_RAGGED_H
#define ACCC_SCHEDULE_LOOPS_RAGGED_H

#include "Schedule/Planner.h"

namespace accc::schedule {

/// \p E in the next iteration of \p Loop.
ir::ExprRef inNext(const ir::ExprRef &E, const ir::For &Loop);

/// Whether \p Loop touches \p Memory in such rows, where \p Given holds for
/// each iteration but the last.
bool keepsToItsRow(Planner &P, const ir::For &Loop, const ir::Array *Memory,
                   const ir::ExprRef &Given);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_RAGGED_H
