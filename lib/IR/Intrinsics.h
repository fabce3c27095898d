//===- Intrinsics.h - The functions that Op::Call may name ------*- C++ -*-===//

#ifndef ACCC_IR_INTRINSICS_H
#define ACCC_IR_INTRINSICS_H

#include "IR/Expr.h"

#include "llvm/ADT/StringRef.h"

namespace accc::ir {

/// Whether OpenCL C and C's math library both have \p Name, with one meaning
/// and with float or double operands. `isnan`, `isinf`, `isfinite`, `isnormal`
/// and `signbit` yield a Bool, `ilogb` an I32; `ldexp` takes an I32 second.
bool isMathFunction(llvm::StringRef Name);
/// Whether OpenCL requires the correctly rounded result of it, for doubles.
bool isExactMathFunction(llvm::StringRef Name);

/// Whether the operation \p E depends on the floating modes, or may raise a
/// floating flag.
bool roundsOrRaises(const Expr &E);

/// The other functions of a region are `clz` (the width for 0) and `popcount`
/// on a U32 or U64, with a result of that type, and `acc_on_device` on an I32.

} // namespace accc::ir

#endif // ACCC_IR_INTRINSICS_H
