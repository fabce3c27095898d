//===- Inductions.h - Variables that advance by a fixed step ----*- C++ -*-===//

#ifndef ACCC_NORMALIZE_INDUCTIONS_H
#define ACCC_NORMALIZE_INDUCTIONS_H

#include "Normalize/Context.h"

#include "llvm/ADT/MapVector.h"

namespace accc::norm {

/// What each pass through a loop's body adds to a variable, in its type.
using Steps = llvm::MapVector<const Var *, ExprRef>;
/// Of the passes that no jump cuts short.
Steps stepsIn(Stmts LoopBody);

/// Makes what sets \p From set \p To.
void retarget(Body &List, const Var *From, const Var *To);

/// Makes \p LoopBody work on a copy of \p V that starts each pass at \p Value.
/// Where \p Value is wider than \p V, it must fit.
void restartEachPass(Context &C, Body &LoopBody, const Var *V,
                     const ExprRef &Value);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_INDUCTIONS_H
