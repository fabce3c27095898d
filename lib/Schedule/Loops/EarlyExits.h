//===- EarlyExits.h - How long a loop runs that may stop early --*- C++ -*-===//
//
//   while (error > tolerance && sweep < most) { <loops>; sweep++; }
//
// Most loops that test their data stop soon, however large their bound. But one
// that sweeps over arrays until a floating value is small enough takes hundreds
// or thousands of steps, and its bound is a guide to how many.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_EARLYEXITS_H
#define ACCC_SCHEDULE_LOOPS_EARLYEXITS_H

#include "Schedule/Planner.h"

namespace accc::schedule {

/// An F64: the likely iterations of the For \p Loop, which may be left before
/// the \p Most that its bounds allow.
ir::ExprRef tripsBeforeLeaving(const ir::Stmt &Loop, const ir::ExprRef &Most);

/// The same for the While \p Loop, or null if nothing can be said.
ir::ExprRef tripsOfWhile(const Planner &P, const ir::Stmt &Loop);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_EARLYEXITS_H
