//===- Scalars.cpp - The built-in operators -------------------------------===//

#include "Frontend/Lower/Complex.h"
#include "Frontend/Lower/Formulas.h"
#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

using ir::Op;

ExprRef Lowering::advance(const ExprRef &Pointer, const ExprRef &Count,
                          QualType Element) {
  return Pointer + ir::cast(ir::Type::I64, Count) * sizeOf(Element);
}

/// A binary operation, with the meaning that -fwrapv or -ftrapv gives to a
/// signed overflow. The IR's signed arithmetic has none.
ExprRef Lowering::integerOperation(Op Kind, const ExprRef &A,
                                   const ExprRef &B) {
  auto Overflow = Context.getLangOpts().getSignedOverflowBehavior();
  // C++ lets a shift wrap. Only one by a constant could be taken for a product.
  if (Kind == Op::Shl && ir::asInt(B) && Context.getLangOpts().CPlusPlus)
    Overflow = LangOptions::SOB_Defined;
  if (Overflow == LangOptions::SOB_Undefined || !ir::isSigned(A->Ty) ||
      !llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl}, Kind))
    return ir::binary(Kind, A, B);
  if (Overflow == LangOptions::SOB_Defined || Kind == Op::Shl) {
    ir::Type Bits = unsignedOfSize(ir::sizeOf(A->Ty));
    return ir::cast(A->Ty,
                    ir::binary(Kind, ir::cast(Bits, A), ir::cast(Bits, B)));
  }
  ExprRef Left = Out.stable(A), Right = Out.stable(B);
  Out.branch(checked(Out, Kind, A->Ty, Left, Right).Overflows,
             Out.collect([&] { Out.add(ir::Trap{}); }));
  return ir::binary(Kind, Left, Right);
}

ExprRef Lowering::negated(const ExprRef &X) {
  if (!ir::isSigned(X->Ty) ||
      Context.getLangOpts().getSignedOverflowBehavior() ==
          LangOptions::SOB_Undefined)
    return ir::unary(Op::Neg, X);
  return integerOperation(Op::Sub, ir::constant(X->Ty, 0), X);
}

Value Lowering::unary(const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  UnaryOperatorKind Kind = E->getOpcode();
  if (E->isIncrementDecrementOp())
    return step(E);
  if (Kind == UO_Deref)
    return {.At = pointee(Operand)};
  if (Kind == UO_LNot)
    return {ir::cast(typeOf(E->getType()), ir::negate(condition(Operand)))};
  if (Kind == UO_AddrOf) {
    if (!E->getType()->isMemberPointerType())
      return {addressOf(place(Operand))};
    return fold(E).value_or(Value{ir::i64(-1)});
  }
  if (E->isGLValue()) {
    Place Whole = place(Operand);
    int64_t Offset = Kind == UO_Imag ? bytesOf(Context, E->getType()) : 0;
    return {.At = {E->getType(), addressOf(Whole) + Offset, Whole.Name}};
  }
  Value V = valueOf(Operand);
  ExprRef Negated = V.Imag ? ir::unary(Op::Neg, V.Imag) : nullptr;
  switch (Kind) {
  case UO_Minus:
    return {negated(V.Real), Negated};
  case UO_Not:
    return {V.Imag ? V.Real : ir::unary(Op::Complement, V.Real), Negated};
  case UO_Real:
    return {V.Real};
  case UO_Imag:
    return {V.Imag ? V.Imag : ir::constant(V.Real->Ty, 0)};
  default:
    return V;
  }
}

Value Lowering::step(const UnaryOperator *E) {
  bool IsUsed = E != Discarded;
  Value Target = emit(E->getSubExpr());
  if (IsUsed)
    Target = stable(Target);
  Value Old = read(Target.At);
  if (IsUsed && E->isPostfix())
    Old = stable(Old);
  QualType Ty = E->getSubExpr()->getType();
  Value New = Old;
  if (Ty->isPointerType()) {
    New.Real = advance(Old.Real, ir::i64(E->isIncrementOp() ? 1 : -1),
                       Ty->getPointeeType());
  } else {
    ir::Type Own = Old.Real->Ty;
    ir::Type Wide = ir::sizeOf(Own) < 4 ? ir::Type::I32 : Own;
    New.Real = convert(
        Own, integerOperation(E->isIncrementOp() ? Op::Add : Op::Sub,
                              ir::cast(Wide, Old.Real), ir::constant(Wide, 1)));
  }
  write(Target.At, New);
  if (E->isGLValue())
    return Target;
  return E->isPostfix() || !IsUsed ? Old : read(Target.At);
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

Value Lowering::arithmetic(BinaryOperatorKind Kind, const Value &Left,
                           QualType LeftTy, const Value &Right,
                           QualType RightTy) {
  if (Left.Imag || Right.Imag)
    return complexArithmetic(Out, Kind, Left, Right);
  const ExprRef &A = Left.Real, &B = Right.Real;
  if (Kind == BO_GT || Kind == BO_GE)
    return {ir::binary(operatorOf(Kind), ir::cast(A->Ty, B), A)};
  if (!BinaryOperator::isAdditiveOp(Kind) ||
      (!LeftTy->isPointerType() && !RightTy->isPointerType()))
    return {integerOperation(operatorOf(Kind), A, ir::cast(A->Ty, B))};
  if (!LeftTy->isPointerType())
    return {advance(B, A, RightTy->getPointeeType())};
  QualType Element = LeftTy->getPointeeType();
  ExprRef Count = ir::cast(ir::Type::I64, B);
  if (RightTy->isPointerType())
    return {(ir::cast(ir::Type::I64, A) - Count) / sizeOf(Element)};
  return {
      advance(A, Kind == BO_Sub ? ir::unary(Op::Neg, Count) : Count, Element)};
}

Value Lowering::assignment(const BinaryOperator *E, const ExprRef &Slot) {
  const auto *Compound = dyn_cast<CompoundAssignOperator>(E);
  if (Compound && E == Discarded && !Atomically && changesSharedWord()) {
    atomic({E->getLHS()->IgnoreParens(), E});
    return {};
  }
  bool IsUsed = E != Discarded;
  QualType Ty = E->getLHS()->getType();
  const Expr *Source = E->getRHS()->IgnoreParens();
  if (const auto *Read = dyn_cast<ImplicitCastExpr>(Source);
      Read && Read->getCastKind() == CK_LValueToRValue && isAggregate(Ty))
    Source = Read->getSubExpr();
  Value Right = emit(Source);
  size_t Mark = Out.mark();
  Value Target = emit(E->getLHS());
  Right = keep(Right, Mark);
  if (IsUsed)
    Target = stable(Target);

  if (isAggregate(Ty)) {
    copy(Target.At, Right.At);
    if (IsUsed && Slot)
      copy({Ty, Slot}, Target.At);
    return Target;
  }
  if (Compound) {
    QualType Wide = Compound->getComputationLHSType();
    if (!hasDeviceType(Wide))
      refuseType(Wide);
    Value Left = read(Target.At);
    Left = convertTo(Left.Imag ? Wide : partTypeOf(Wide), Left);
    Right = convertTo(Ty, arithmetic(BinaryOperator::getOpForCompoundAssignment(
                                         E->getOpcode()),
                                     Left, Wide, Right, Source->getType()));
  }
  write(Target.At, Right);
  return E->isGLValue() || !IsUsed ? Target : read(Target.At);
}

Value Lowering::compareThreeWay(const BinaryOperator *E, const ExprRef &Slot) {
  ExprRef A = Out.stable(scalar(E->getLHS()));
  ExprRef B = Out.stable(scalar(E->getRHS()));
  const ComparisonCategoryInfo &Category =
      Context.CompCategories.getInfoForType(E->getType());
  Place Result =
      storageOf({E->getType(), Slot}, *Category.Record->field_begin());
  auto Code = [&](const ComparisonCategoryInfo::ValueInfo *Outcome) {
    return numberOf(APValue(Outcome->getIntValue()), typeOf(Result.Ty));
  };
  ExprRef Rest = Code(Category.getGreater());
  if (Category.isPartial())
    Rest = ir::select(ir::lt(B, A), Rest, Code(Category.getUnordered()));
  write(Result,
        {ir::select(
            ir::lt(A, B), Code(Category.getLess()),
            ir::select(ir::eq(A, B), Code(Category.getEqualOrEquiv()), Rest))});
  return {};
}

Value Lowering::binary(const BinaryOperator *E, const ExprRef &Slot) {
  BinaryOperatorKind Kind = E->getOpcode();
  const Expr *Left = E->getLHS(), *Right = E->getRHS();
  if (E->isAssignmentOp())
    return assignment(E, Slot);
  if (Kind == BO_Comma)
    return discard(Left), emit(Right, Slot);
  if (Kind == BO_Cmp)
    return compareThreeWay(E, Slot);
  if (E->isPtrMemOp()) {
    ExprRef Object =
        Out.stable(addressOf(Kind == BO_PtrMemI ? pointee(Left) : place(Left)));
    return {.At = {E->getType(), Object + scalar(Right)}};
  }
  if (E->isLogicalOp()) {
    ExprRef First = condition(Left);
    bool IsOr = Kind == BO_LOr;
    ExprRef Second;
    ExprRef Result = choose(
                         IsOr ? ir::negate(First) : First,
                         [&] { return Value{Second = condition(Right)}; },
                         [&] { return Value{ir::boolean(IsOr)}; })
                         .Real;
    if (Result->Kind == Op::Select && Result->Ops[1] == Second)
      Result = IsOr ? ir::either(First, Second) : ir::both(First, Second);
    return {ir::cast(typeOf(E->getType()), Result)};
  }
  if (!hasDeviceType(Left->getType()))
    if (std::optional<Value> Folded = fold(E))
      return *Folded;
  Value A = emit(Left);
  size_t Mark = Out.mark();
  Value B = emit(Right);
  Value Result =
      arithmetic(Kind, keep(A, Mark), Left->getType(), B, Right->getType());
  if (E->isComparisonOp())
    Result.Real = ir::cast(typeOf(E->getType()), Result.Real);
  return Result;
}

} // namespace accc::frontend::lowering
