//===- ImplicitReductions.h - Reductions that lack their clause -*- C++ -*-===//
//
//   #pragma acc parallel loop
//   for (...) { t = x[i] - y[i]; sum += t * t; }
//
// OpenACC makes both scalars firstprivate. That suits `t`, but would leave
// `sum` without a purpose, so `sum` is the program's own variable instead. The
// analysis of loops then finds its reduction, as it does under `kernels`.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_VARIABLES_IMPLICITREDUCTIONS_H
#define ACCC_FRONTEND_LOWER_VARIABLES_IMPLICITREDUCTIONS_H

#include "Frontend/Lower/Variables/Roles.h"

namespace accc::frontend::lowering {

/// The scalars in which the loops of a `parallel` construct accumulate a
/// result, though no clause says so.
VariableSet implicitReductions(const LoweringSite &Site);
/// The same, by roles that were found elsewhere.
VariableSet
implicitReductions(const LoweringSite &Site, const Roles &Overall,
                   llvm::function_ref<void(LoopTest, LoopVisitor)> ForEachLoop);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_VARIABLES_IMPLICITREDUCTIONS_H
