//===- Arithmetic.h - C's operators on values -------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_ARITHMETIC_H
#define ACCC_FRONTEND_LOWER_ARITHMETIC_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// A binary operation, with the meaning that -fwrapv or -ftrapv gives to a
/// signed overflow. The IR's signed arithmetic has none.
ExprRef integerOperation(Lowering &L, ir::Op Kind, const ExprRef &A,
                         const ExprRef &B);
ExprRef negated(Lowering &L, const ExprRef &X);
/// On numbers, complex numbers or pointers.
Value arithmetic(Lowering &L, BinaryOperatorKind Kind, const Value &Left,
                 QualType LeftTy, const Value &Right, QualType RightTy);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_ARITHMETIC_H
