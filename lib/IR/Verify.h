//===- Verify.h - Checking that a region is well formed ---------*- C++ -*-===//

#ifndef ACCC_IR_VERIFY_H
#define ACCC_IR_VERIFY_H

#include "IR/Region.h"

namespace accc::ir {

/// The first fault in the types, scopes and labels of \p R, raw or normalized.
/// Empty if there is none.
std::string verify(const Region &R);

} // namespace accc::ir

#endif // ACCC_IR_VERIFY_H
