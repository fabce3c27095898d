//===- ImpliedRegions.h - The loops of a split region -----------*- C++ -*-===//
//
//   #pragma acc region                for (t = 0; t < steps; t++) {
//   for (t = 0; t < steps; t++) {       step();
//     step();                           printf(...);
//     printf(...);                    }
//   }                                 void step() {
//   void step() {                     #pragma acc region
//     for (i = 0; i < n; i++) ...       for (i = 0; i < n; i++) ...
//   }                                 }
//
// A `kernels` construct with host statements is split: it runs as written, and
// the loops in it and in its callees are implied regions, as on the right.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_IMPLIEDREGIONS_H
#define ACCC_FRONTEND_IMPLIEDREGIONS_H

#include "Frontend/Callees.h"

namespace accc::frontend {

/// Whether the compute construct at \p S keeps its meaning if it is split.
bool maySplit(const Unit &U, const Site &S);

/// Calls \p Try for each loop, and each call of a library's loop, that \p Split
/// may run and that could take a directive. Where that returns false, goes on
/// to the inner loops and the callees.
void forEachImpliedRegion(const Unit &U, const Callees &Calls,
                          const Site &Split,
                          llvm::function_ref<bool(const Site &)> Try);

/// The other functions that have the text of \p Function: the instantiations of
/// its template.
llvm::SmallVector<const clang::FunctionDecl *>
twinsOf(const Unit &U, const clang::FunctionDecl *Function);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_IMPLIEDREGIONS_H
