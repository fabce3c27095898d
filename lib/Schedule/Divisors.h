//===- Divisors.h - Divisions that the source would skip --------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_DIVISORS_H
#define ACCC_SCHEDULE_DIVISORS_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// \p E, giving 0 where it is a division that would fault.
ir::ExprRef guardDivisor(const ir::ExprRef &E);

/// The parts of a reduction compute what its running value would skip.
void guardShieldedDivisors(ir::Body &List);

/// What the launch computes ahead of the loops may divide where they would not.
void guardDivisors(Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_DIVISORS_H
