//===- Expressions.h - Lowering each kind of expression ---------*- C++ -*-===//
//
// Slot is where an aggregate prvalue is to be built, as for Lowering::emit.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_EXPRESSIONS_H
#define ACCC_FRONTEND_LOWER_EXPRESSIONS_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

// Operators.cpp
Value lowerUnary(Lowering &L, const UnaryOperator *E);
Value lowerBinary(Lowering &L, const BinaryOperator *E, const ExprRef &Slot);

// Casts.cpp
Value lowerCast(Lowering &L, const CastExpr *E, const ExprRef &Slot);

// Places.cpp
/// \p Use is the mention of \p Variable, if any.
Place variable(Lowering &L, const ValueDecl *Variable, const Expr *Use);
/// What `this` points to.
Place self(Lowering &L);
Place member(Lowering &L, const MemberExpr *E);
Place element(Lowering &L, const ArraySubscriptExpr *E);

// Calls.cpp
Value lowerCall(Lowering &L, const CallExpr *E, const ExprRef &Slot);
/// The function that \p E is, or certainly points to. Emits nothing.
const FunctionDecl *functionOf(Lowering &L, const Expr *E);

// Folding.cpp
std::optional<Value> fold(Lowering &L, const Expr *E);
Value evaluated(Lowering &L, const ConstantExpr *E, const ExprRef &Slot);
Value sourceLocation(Lowering &L, const SourceLocExpr *E);

// Sizes.cpp
/// Runs the size expressions that are written in \p Ty.
void evaluateSizes(Lowering &L, QualType Ty);
Value sizeOfOperand(Lowering &L, const UnaryExprOrTypeTraitExpr *E);

// Vectors.cpp
/// Nothing if \p E treats its vector like any other aggregate.
std::optional<Value> vectorExpression(Lowering &L, const Expr *E,
                                      const ExprRef &Slot);
Place lane(Lowering &L, const Place &Vector, const ExprRef &Index);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_EXPRESSIONS_H
