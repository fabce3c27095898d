//===- Inductions.h - Variables that advance by a fixed step ----*- C++ -*-===//

#ifndef ACCC_NORMALIZE_INDUCTIONS_H
#define ACCC_NORMALIZE_INDUCTIONS_H

#include "Normalize/Context.h"

#include "llvm/ADT/MapVector.h"

namespace accc::norm {

/// What each iteration of a loop adds to a variable, in its type.
using Steps = llvm::MapVector<const Var *, ExprRef>;
/// Of the iterations that no jump cuts short.
Steps stepsIn(Stmts LoopBody);

/// Whether only sums, products and conversions that keep its bits lead from
/// \p E to \p V.
bool isTermOf(const ExprRef &E, const Var *V);

/// Makes \p LoopBody work on a copy of \p V that starts each iteration at \p
/// Value. Where \p Value is wider than \p V, it must fit.
void restartEachIteration(Context &C, Body &LoopBody, const Var *V,
                          const ExprRef &Value);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_INDUCTIONS_H
