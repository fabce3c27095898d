//===- HostTypes.h - Expressions of types that devices lack -----*- C++ -*-===//
//
// Each of the functions with a Slot yields nothing for an expression that is
// not its own, and has then emitted nothing.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_HOSTTYPES_H
#define ACCC_FRONTEND_LOWER_HOSTTYPES_H

#include "Frontend/Lower/Core/Wide.h"
#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

// WideIntegers.cpp
std::optional<Value> wideExpression(Lowering &L, const Expr *E,
                                    const ExprRef &Slot);
/// The low half of the wide integer \p E in Real, and the high one in Imag.
Value wideValue(Lowering &L, const Expr *E);

// LongDoubles.cpp
std::optional<Value> longDoubleExpression(Lowering &L, const Expr *E,
                                          const ExprRef &Slot);
/// Such a variable needs no place: each use finds its value again.
bool isLongDoubleConstant(const VarDecl *Variable);

// Library/HostAtomics.cpp
std::optional<Value> atomicExpression(Lowering &L, const Expr *E,
                                      const ExprRef &Slot);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_HOSTTYPES_H
