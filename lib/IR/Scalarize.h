//===- Scalarize.h - Variables in place of a local object -------*- C++ -*-===//

#ifndef ACCC_IR_SCALARIZE_H
#define ACCC_IR_SCALARIZE_H

#include "IR/Region.h"

namespace accc::ir {

/// For raw IR: replaces the arrays that \p Code declares, and only accesses at
/// constant offsets. Normalize would do more, but not once they are in frames.
void scalarize(Body &Code, Symbols &Names);

} // namespace accc::ir

#endif // ACCC_IR_SCALARIZE_H
