//===- Eigen.h - Eigen's kernels for the host's caches ----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_EIGEN_H
#define ACCC_FRONTEND_LOWER_LIBRARY_EIGEN_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// Emits a body for the call that is being inlined, if it is such a kernel.
bool modelEigenBody(Lowering &L);
/// Whether \p E is a call that Eigen makes only for large or strided operands.
/// It is left to the host, and mostly lies in a branch that is never taken.
bool isEigensSlowPath(Lowering &L, const CallExpr *E,
                      const FunctionDecl *Callee);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_EIGEN_H
