//===- Divisors.h - Divisions that the source would skip --------*- C++ -*-===//
//
// An integer division faults on a zero divisor, and on INT_MIN / -1. The source
// may avoid one by a condition that parallel code does not have:
//
//   ok = ok && n / d[i] > 1;     // once ok is false, nothing more is divided
//
// Each part of that reduction starts with ok true, and so divides where the
// source would not. The launcher, too, evaluates bounds and subscripts ahead of
// the branches around them. Such divisions are guarded to give 0.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_DIVISORS_H
#define ACCC_SCHEDULE_DIVISORS_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// \p E, giving 0 where it is a division that would fault.
ir::ExprRef guardDivisor(const ir::ExprRef &E);

/// Guards the divisions of \p List that the running value of a reduction may
/// skip. Returns whether there are any.
bool guardShieldedDivisors(ir::Body &List);

/// The same for the divisions in the launcher's code and estimates.
bool guardDivisors(Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_DIVISORS_H
