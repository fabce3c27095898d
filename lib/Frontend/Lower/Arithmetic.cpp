//===- Arithmetic.cpp - C's operators on values ---------------------------===//

#include "Frontend/Lower/Arithmetic.h"

#include "Frontend/Lower/Core/Overflow.h"
#include "Frontend/Lower/Library/Complex.h"
#include "Frontend/Lower/Library/Numerics.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

using ir::Op;

ExprRef integerOperation(Lowering &L, Op Kind, const ExprRef &A,
                         const ExprRef &B) {
  auto Overflow = L.Context.getLangOpts().getSignedOverflowBehavior();
  // C++ lets a shift wrap. Only one by a constant could be taken for a product.
  if (Kind == Op::Shl && ir::asInt(B) && L.Context.getLangOpts().CPlusPlus)
    Overflow = LangOptions::SOB_Defined;
  if (Overflow == LangOptions::SOB_Undefined || !ir::isSigned(A->Ty) ||
      !llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl}, Kind))
    return ir::binary(Kind, A, B);
  if (Overflow == LangOptions::SOB_Defined || Kind == Op::Shl) {
    ir::Type Bits = unsignedOfSize(ir::sizeOf(A->Ty));
    return ir::cast(A->Ty,
                    ir::binary(Kind, ir::cast(Bits, A), ir::cast(Bits, B)));
  }
  ExprRef Left = L.Out.stable(A), Right = L.Out.stable(B);
  L.Out.branch(checked(L.Out, Kind, A->Ty, Left, Right).Overflows,
               L.Out.collect([&] { L.Out.add(ir::Trap{}); }));
  return ir::binary(Kind, Left, Right);
}

ExprRef negated(Lowering &L, const ExprRef &X) {
  if (!ir::isSigned(X->Ty) ||
      L.Context.getLangOpts().getSignedOverflowBehavior() ==
          LangOptions::SOB_Undefined)
    return ir::unary(Op::Neg, X);
  return integerOperation(L, Op::Sub, ir::constant(X->Ty, 0), X);
}

/// `>` and `>=` take their operands in reverse.
static Op operatorOf(BinaryOperatorKind Kind) {
  static const std::map<BinaryOperatorKind, Op> Operators = {
      {BO_Mul, Op::Mul}, {BO_Div, Op::Div},    {BO_Rem, Op::Rem},
      {BO_Add, Op::Add}, {BO_Sub, Op::Sub},    {BO_Shl, Op::Shl},
      {BO_Shr, Op::Shr}, {BO_LT, Op::Lt},      {BO_GT, Op::Lt},
      {BO_LE, Op::Le},   {BO_GE, Op::Le},      {BO_EQ, Op::Eq},
      {BO_NE, Op::Ne},   {BO_And, Op::BitAnd}, {BO_Xor, Op::BitXor},
      {BO_Or, Op::BitOr}};
  return Operators.at(Kind);
}

/// Whether fusing \p Term into a sum changes nothing, as for `2 * x`.
static bool isExactTerm(const ExprRef &Term) {
  return Term->Kind == Op::Float ||
         (Term->Kind == Op::Mul && Term->Ops[0]->Kind == Op::Float &&
          Term->Ops[0]->Float == 2);
}

Value arithmetic(Lowering &L, BinaryOperatorKind Kind, const Value &Left,
                 QualType LeftTy, const Value &Right, QualType RightTy) {
  if (Left.Imag || Right.Imag)
    return complexArithmetic(L.Out, Kind, Left, Right,
                             L.Context.getLangOpts().getComplexRange() ==
                                 LangOptions::CX_Basic);
  const ExprRef &A = Left.Real, &B = Right.Real;
  if (Kind == BO_GT || Kind == BO_GE)
    return {ir::binary(operatorOf(Kind), ir::cast(A->Ty, B), A)};
  if (BinaryOperator::isAdditiveOp(Kind) && ir::isFloat(A->Ty) &&
      !(isExactTerm(A) && isExactTerm(B)) && roundsEachStep(L))
    return {ir::call(
        A->Ty, ir::Intrinsic::UnfusedSum,
        {A, ir::cast(A->Ty, Kind == BO_Sub ? ir::unary(Op::Neg, B) : B)})};
  if (!BinaryOperator::isAdditiveOp(Kind) ||
      (!LeftTy->isPointerType() && !RightTy->isPointerType()))
    return {integerOperation(L, operatorOf(Kind), A, ir::cast(A->Ty, B))};
  if (!LeftTy->isPointerType())
    return {L.Mem.advance(B, A, RightTy->getPointeeType())};
  QualType Element = LeftTy->getPointeeType();
  ExprRef Count = ir::cast(ir::Type::I64, B);
  if (RightTy->isPointerType())
    return {(ir::cast(ir::Type::I64, A) - Count) / L.Mem.sizeOf(Element)};
  return {L.Mem.advance(A, Kind == BO_Sub ? ir::unary(Op::Neg, Count) : Count,
                        Element)};
}

} // namespace accc::frontend::lowering
