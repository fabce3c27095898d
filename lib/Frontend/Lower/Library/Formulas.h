//===- Formulas.h - Pure library functions of scalars -----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_FORMULAS_H
#define ACCC_FRONTEND_LOWER_LIBRARY_FORMULAS_H

#include "Frontend/Lower/Core/Emitter.h"
#include "IR/Intrinsics.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace accc::frontend::lowering {

/// May repeat its arguments. The caller converts the result to the call's type.
using Formula = ir::ExprRef (*)(llvm::ArrayRef<ir::ExprRef>);

/// For a function that is not quite an IR intrinsic, or null. \p Name has no
/// suffix for its type, and `__builtin_` only if the C library lacks it.
Formula findFormula(llvm::StringRef Name);

using ir::Intrinsic;

/// A call of a function of C's math library.
ir::ExprRef mathCall(Intrinsic Function, std::vector<ir::ExprRef> Args);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_FORMULAS_H
