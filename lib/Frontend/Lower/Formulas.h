//===- Formulas.h - Pure library functions of scalars -----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_FORMULAS_H
#define ACCC_FRONTEND_LOWER_FORMULAS_H

#include "Frontend/Lower/Emitter.h"
#include "IR/Intrinsics.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace accc::frontend::lowering {

/// May repeat its arguments. The caller converts the result to the call's type.
using Formula = ir::ExprRef (*)(llvm::ArrayRef<ir::ExprRef>);

/// For a function that is not quite an IR intrinsic, or null. \p Name has
/// neither `__builtin_` nor a suffix for its type.
Formula findFormula(llvm::StringRef Name);

struct CheckedResult {
  ir::ExprRef Wrapped, Overflows;
};
/// A sum, difference or product of stable integers that is to fit \p Ty.
CheckedResult checked(Emitter &Out, ir::Op Kind, ir::Type Ty,
                      const ir::ExprRef &A, const ir::ExprRef &B);

using ir::Intrinsic;

/// A call of a function of C's math library.
ir::ExprRef mathCall(Intrinsic Function, std::vector<ir::ExprRef> Args);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_FORMULAS_H
