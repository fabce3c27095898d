//===- Operators.cpp - The built-in operators -----------------------------===//

#include "Frontend/Lower/Expressions.h"

#include "Frontend/Lower/Arithmetic.h"
#include "Frontend/Lower/Core/Images.h"
#include "Frontend/Lower/Directives/Directives.h"
#include "Frontend/Lower/Library/Library.h"

namespace accc::frontend::lowering {

using ir::Op;

static Value step(Lowering &L, const UnaryOperator *E) {
  bool IsUsed = E != L.frame().Discarded;
  Value Target = L.emit(E->getSubExpr());
  if (IsUsed)
    Target = L.Out.stable(Target);
  Value Old = L.Mem.read(Target.At);
  if (IsUsed && E->isPostfix())
    Old = L.Out.stable(Old);
  QualType Ty = E->getSubExpr()->getType();
  Value New = Old;
  if (Ty->isPointerType()) {
    New.Real = L.Mem.advance(Old.Real, ir::i64(E->isIncrementOp() ? 1 : -1),
                             Ty->getPointeeType());
  } else {
    ir::Type Own = Old.Real->Ty;
    ir::Type Wide = ir::sizeOf(Own) < 4 ? ir::Type::I32 : Own;
    New.Real = convert(
        Own, integerOperation(L, E->isIncrementOp() ? Op::Add : Op::Sub,
                              ir::cast(Wide, Old.Real), ir::constant(Wide, 1)));
  }
  L.Mem.write(Target.At, New);
  if (E->isGLValue())
    return Target;
  return E->isPostfix() || !IsUsed ? Old : L.Mem.read(Target.At);
}

Value lowerUnary(Lowering &L, const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  UnaryOperatorKind Kind = E->getOpcode();
  if (E->isIncrementDecrementOp())
    return step(L, E);
  if (Kind == UO_Deref)
    return {.At = L.pointee(Operand)};
  if (Kind == UO_LNot)
    return {ir::cast(typeOf(L.Context, E->getType()),
                     ir::negate(L.condition(Operand)))};
  if (Kind == UO_AddrOf) {
    if (!E->getType()->isMemberPointerType())
      return {L.Mem.addressOf(L.place(Operand))};
    return fold(L, E).value_or(Value{ir::i64(-1)});
  }
  if (E->isGLValue()) {
    Place Whole = L.place(Operand);
    int64_t Offset = Kind == UO_Imag ? bytesOf(L.Context, E->getType()) : 0;
    return {.At = {E->getType(), L.Mem.addressOf(Whole) + Offset, Whole.Name}};
  }
  Value V = L.valueOf(Operand);
  ExprRef Negated = V.Imag ? ir::unary(Op::Neg, V.Imag) : nullptr;
  switch (Kind) {
  case UO_Minus:
    return {negated(L, V.Real), Negated};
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

static Value assignment(Lowering &L, const BinaryOperator *E,
                        const ExprRef &Slot) {
  const auto *Compound = dyn_cast<CompoundAssignOperator>(E);
  if (Compound && E == L.frame().Discarded && !L.frame().Atomic &&
      changesSharedWord(L)) {
    lowerAtomic(L, {E->getLHS()->IgnoreParens(), E});
    return {};
  }
  bool IsUsed = E != L.frame().Discarded;
  QualType Ty = E->getLHS()->getType();
  const Expr *Source = E->getRHS()->IgnoreParens();
  if (const auto *Read = dyn_cast<ImplicitCastExpr>(Source);
      Read && Read->getCastKind() == CK_LValueToRValue && isAggregate(Ty))
    Source = Read->getSubExpr();
  Value Right = L.emit(Source);
  size_t Mark = L.Out.mark();
  Value Target = L.emit(E->getLHS());
  Right = L.Out.keep(Right, Mark);
  if (IsUsed)
    Target = L.Out.stable(Target);

  if (isAggregate(Ty)) {
    L.Mem.copy(Target.At, Right.At);
    if (IsUsed && Slot)
      L.Mem.copy({Ty, Slot}, Target.At);
    return Target;
  }
  if (Compound) {
    QualType Wide = Compound->getComputationLHSType();
    if (!hasDeviceType(L.Context, Wide))
      L.Obstacles.refuseType(Wide);
    Value Left = L.Mem.read(Target.At);
    Left = convertTo(L.Context, Left.Imag ? Wide : partTypeOf(Wide), Left);
    Right = convertTo(
        L.Context, Ty,
        arithmetic(L,
                   BinaryOperator::getOpForCompoundAssignment(E->getOpcode()),
                   Left, Wide, Right, Source->getType()));
  }
  L.Mem.write(Target.At, Right);
  return E->isGLValue() || !IsUsed ? Target : L.Mem.read(Target.At);
}

static Value compareThreeWay(Lowering &L, const BinaryOperator *E,
                             const ExprRef &Slot) {
  ExprRef A = L.Out.stable(L.scalar(E->getLHS()));
  ExprRef B = L.Out.stable(L.scalar(E->getRHS()));
  const ComparisonCategoryInfo &Category =
      L.Context.CompCategories.getInfoForType(E->getType());
  Place Result =
      L.Mem.storageOf({E->getType(), Slot}, *Category.Record->field_begin());
  auto Code = [&](const ComparisonCategoryInfo::ValueInfo *Outcome) {
    return numberOf(APValue(Outcome->getIntValue()),
                    typeOf(L.Context, Result.Ty));
  };
  ExprRef Rest = Code(Category.getGreater());
  if (Category.isPartial())
    Rest = ir::select(ir::lt(B, A), Rest, Code(Category.getUnordered()));
  L.Mem.write(Result,
              {ir::select(ir::lt(A, B), Code(Category.getLess()),
                          ir::select(ir::eq(A, B),
                                     Code(Category.getEqualOrEquiv()), Rest))});
  return {};
}

Value lowerBinary(Lowering &L, const BinaryOperator *E, const ExprRef &Slot) {
  BinaryOperatorKind Kind = E->getOpcode();
  const Expr *Left = E->getLHS(), *Right = E->getRHS();
  if (E->isAssignmentOp())
    return assignment(L, E, Slot);
  if (Kind == BO_Comma)
    return L.discard(Left), L.emit(Right, Slot);
  if (Kind == BO_Cmp)
    return compareThreeWay(L, E, Slot);
  if (E->isPtrMemOp()) {
    ExprRef Object = L.Out.stable(
        L.Mem.addressOf(Kind == BO_PtrMemI ? L.pointee(Left) : L.place(Left)));
    return {.At = {E->getType(), Object + L.scalar(Right)}};
  }
  if (E->isLogicalOp()) {
    ExprRef First = L.condition(Left);
    bool IsOr = Kind == BO_LOr;
    ExprRef Second;
    ExprRef Result = L.choose(
                          IsOr ? ir::negate(First) : First,
                          [&] { return Value{Second = L.condition(Right)}; },
                          [&] { return Value{ir::boolean(IsOr)}; })
                         .Real;
    if (Result->Kind == Op::Select && Result->Ops[1] == Second)
      Result = IsOr ? ir::either(First, Second) : ir::both(First, Second);
    return {ir::cast(typeOf(L.Context, E->getType()), Result)};
  }
  if (!hasDeviceType(L.Context, Left->getType()))
    if (std::optional<Value> Folded = fold(L, E))
      return *Folded;
  Value A = L.emit(Left);
  size_t Mark = L.Out.mark();
  Value B = L.emit(Right);
  Value Result = arithmetic(L, Kind, L.Out.keep(A, Mark), Left->getType(), B,
                            Right->getType());
  if (E->isComparisonOp())
    Result.Real = ir::cast(typeOf(L.Context, E->getType()), Result.Real);
  return Result;
}

} // namespace accc::frontend::lowering
