//===- Verify.h - Checking that a region is well formed ---------*- C++ -*-===//

#ifndef ACCC_IR_VERIFY_H
#define ACCC_IR_VERIFY_H

#include "IR/Region.h"

namespace accc::ir {

/// The first fault in the types, scopes and labels of \p R, raw or normalized.
/// Empty if there is none. Within Normalize a variable may still await its
/// declaration, so \p CheckScopes is off there.
std::string verify(const Region &R, bool CheckScopes = true);

} // namespace accc::ir

#endif // ACCC_IR_VERIFY_H
