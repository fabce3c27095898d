//===- Numerics.h - <random> and the special functions ----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_NUMERICS_H
#define ACCC_FRONTEND_LOWER_LIBRARY_NUMERICS_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// Whether the code at hand is of <random>. Its sums must not be fused: one bit
/// may decide whether a draw is rejected, and so all the numbers that follow.
bool roundsEachStep(Lowering &L);

/// \p Index, in a form that shows analysis its range if \p E picks a word of an
/// engine's state. Engines that lie side by side are then seen to be apart.
ExprRef boundedIndex(Lowering &L, const ArraySubscriptExpr *E,
                     const ExprRef &Index);

/// Whether \p Callee recurs only to a depth that is known, and so is inlined
/// into itself.
bool hasBoundedRecursion(const FunctionDecl *Callee);
/// Whether a call of \p Callee from here lies past that depth, and never runs.
bool isPastLastRecursion(Lowering &L, const FunctionDecl *Callee);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_NUMERICS_H
