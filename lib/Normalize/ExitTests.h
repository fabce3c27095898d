//===- ExitTests.h - The tests by which a loop ends -------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_EXITTESTS_H
#define ACCC_NORMALIZE_EXITTESTS_H

#include "Normalize/Context.h"

namespace accc::norm {

/// The `c` of `if (c) leave Label;`, or null.
ExprRef exitCondition(const Stmt &S, unsigned Label);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_EXITTESTS_H
