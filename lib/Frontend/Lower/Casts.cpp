//===- Casts.cpp - Conversions --------------------------------------------===//

#include "Frontend/Lower/Expressions.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/Objects.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

/// Whether \p Pointer is a cast to a base of a pointer that may be null.
static bool mayCastNull(const Expr *Pointer) {
  bool Moves = false;
  for (; const auto *Cast = dyn_cast<CastExpr>(Pointer->IgnoreParens());
       Pointer = Cast->getSubExpr())
    Moves |= Cast->getCastKind() == CK_DerivedToBase;
  const auto *Operator = dyn_cast<UnaryOperator>(Pointer->IgnoreParens());
  return Moves && !isa<CXXThisExpr>(Pointer->IgnoreParens()) &&
         !(Operator && Operator->getOpcode() == UO_AddrOf);
}

static Value classConversion(Lowering &L, const CastExpr *E) {
  const Expr *Operand = E->getSubExpr();
  if (E->isGLValue())
    return {.At = L.Mem.baseOf(L.place(Operand), E)};
  if (!E->getType()->isPointerType())
    return L.Obstacles.refuseExpression(E, nullptr);
  Place From =
      mayCastNull(Operand)
          ? Place{Operand->getType()->getPointeeType(), L.scalar(Operand)}
          : L.pointee(Operand);
  From.Address = L.Out.stable(L.Mem.addressOf(From));
  ExprRef To = L.Mem.baseOf(From, E).Address;
  if (E->getCastKind() == CK_UncheckedDerivedToBase ||
      isa<CXXThisExpr>(Operand->IgnoreParenImpCasts()))
    return {To};
  return {ir::select(truthOf(From.Address), To, From.Address)};
}

/// std::bit_cast, and casts of vectors.
static Value reinterpret(Lowering &L, const CastExpr *E, const ExprRef &Slot) {
  const Expr *Operand = E->getSubExpr();
  if (scalarTypeOf(L.Context, E->getType()) &&
      scalarTypeOf(L.Context, Operand->getType()))
    return {asBits(typeOf(L.Context, E->getType()), L.scalar(Operand))};
  Place Source = L.Mem.allocate(Operand->getType(), "tmp");
  initialize(L, Source, Operand);
  Source.Ty = E->getType();
  if (!Slot)
    return L.Mem.read(Source);
  L.Mem.copy({E->getType(), Slot}, Source);
  return {};
}

Value lowerCast(Lowering &L, const CastExpr *E, const ExprRef &Slot) {
  const Expr *Operand = E->getSubExpr();
  QualType Ty = E->getType();
  if (const auto *Explicit = dyn_cast<ExplicitCastExpr>(E))
    evaluateSizes(L, Explicit->getTypeAsWritten());
  if (!hasDeviceType(L.Context, Operand->getType()) ||
      (E->getCastKind() == CK_LValueToRValue &&
       Operand->getType().isConstQualified() && !variableNamedBy(Operand)))
    if (std::optional<Value> Folded = fold(L, E))
      return *Folded;

  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    if (!Slot)
      return L.valueOf(Operand);
    L.Mem.copy({Ty, Slot}, L.place(Operand));
    return {};
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return L.emit(Operand, Slot);
  case CK_ToVoid:
    L.discard(Operand);
    return {};
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
    return {L.Mem.addressOf(L.place(Operand))};
  case CK_LValueBitCast: {
    Place Object = L.place(Operand);
    return {.At = {Ty, L.Mem.addressOf(Object), Object.Name}};
  }
  case CK_BitCast:
    if (Ty->isPointerType()) {
      ExprRef Address = convertTo(L.Context, Ty, L.valueOf(Operand)).Real;
      if (const RecordDecl *Record = Ty->getPointeeType()->getAsRecordDecl();
          Record && Record->isCompleteDefinition() && !L.frame().InLibrary)
        L.Out.add(ir::Effect{
            ir::Intrinsic::Enclosing,
            {Address, ir::i64(bytesOf(L.Context, Ty->getPointeeType()))}});
      return {Address};
    }
    [[fallthrough]];
  case CK_LValueToRValueBitCast:
    return reinterpret(L, E, Slot);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return classConversion(L, E);
  case CK_NullToPointer:
    L.discard(Operand);
    return {ir::constant(ir::Type::Ptr, 0)};
  case CK_NullToMemberPointer:
    L.discard(Operand);
    return {ir::i64(-1)};
  case CK_MemberPointerToBoolean:
    return {ir::ne(L.scalar(Operand), ir::i64(-1))};
  case CK_ToUnion:
    initialize(L, {Operand->getType(), Slot}, Operand);
    return {};
  case CK_Dynamic:
    return dynamicCast(L, E);
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
    return L.Obstacles.refuseExpression(E, Slot);
  default:
    if (E->isGLValue() || Slot)
      return L.Obstacles.refuseExpression(E, Slot);
    return convertTo(L.Context, Ty, L.valueOf(Operand));
  }
}

} // namespace accc::frontend::lowering
