//===- Directives.h - Directives inside a compute construct -----*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_DIRECTIVES_DIRECTIVES_H
#define ACCC_FRONTEND_LOWER_DIRECTIVES_DIRECTIVES_H

#include "Frontend/AtomicForm.h"
#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

// Directives.cpp
void lowerDirective(Lowering &L, const Construct &Inner);
/// The constant argument of \p C, or 0.
unsigned widthOf(const ASTContext &Context, const Clause *C, size_t Index = 0);
/// The first index of \p Extent, as a stable I64.
ExprRef firstOf(Lowering &L, const Range &Extent);
/// The length of \p Extent, which starts at \p First and has a second part.
ExprRef lengthOf(Lowering &L, const Range &Extent, const ExprRef &First);

// Reductions.cpp
void addReductions(Lowering &L, const Clause &Reduction, ir::LoopHints &Hints);
/// Emits \p Gang inside the reductions of the construct itself.
void withOwnReductions(Lowering &L, Action Gang);

// Atomics.cpp
void lowerAtomic(Lowering &L, const AtomicForm &Form);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_DIRECTIVES_DIRECTIVES_H
