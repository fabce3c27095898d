//===- Allocation.h - new and delete ----------------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_ALLOCATION_H
#define ACCC_FRONTEND_LOWER_LIBRARY_ALLOCATION_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// For any but the placement form.
Value newExpression(Lowering &L, const CXXNewExpr *E);
Value deleteExpression(Lowering &L, const CXXDeleteExpr *E);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_ALLOCATION_H
