//===- ExitTests.h - The tests by which a loop ends -------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_EXITTESTS_H
#define ACCC_NORMALIZE_EXITTESTS_H

#include "Normalize/Context.h"

namespace accc::norm {

/// The `c` of `if (c) leave Label;`, or null.
ExprRef exitCondition(const Stmt &S, unsigned Label);
/// `!(a || b)` as `!a && !b`, which lists the limits of a loop.
ExprRef opposite(const ExprRef &Condition);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_EXITTESTS_H
