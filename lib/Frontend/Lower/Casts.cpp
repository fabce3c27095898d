//===- Casts.cpp - Conversions --------------------------------------------===//

#include "Frontend/Lower/Lowering.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

Value Lowering::convertTo(QualType Ty, const Value &V) {
  ir::Type Part = typeOf(partTypeOf(Ty));
  if (Ty->isAnyComplexType())
    return {convert(Part, V.Real),
            V.Imag ? convert(Part, V.Imag) : ir::constant(Part, 0)};
  if (V.Imag && Part == ir::Type::Bool)
    return {ir::either(truthOf(V.Real), truthOf(V.Imag))};
  return {convert(Part, V.Real)};
}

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

Value Lowering::classConversion(const CastExpr *E) {
  const Expr *Operand = E->getSubExpr();
  if (E->isGLValue())
    return {.At = baseOf(place(Operand), E)};
  if (!E->getType()->isPointerType())
    return refuseExpression(E, nullptr);
  Place From =
      mayCastNull(Operand)
          ? Place{Operand->getType()->getPointeeType(), scalar(Operand)}
          : pointee(Operand);
  From.Address = Out.stable(addressOf(From));
  ExprRef To = baseOf(From, E).Address;
  if (E->getCastKind() == CK_UncheckedDerivedToBase ||
      isa<CXXThisExpr>(Operand->IgnoreParenImpCasts()))
    return {To};
  return {ir::select(truthOf(From.Address), To, From.Address)};
}

/// std::bit_cast, and casts of vectors.
Value Lowering::reinterpret(const CastExpr *E, const ExprRef &Slot) {
  const Expr *Operand = E->getSubExpr();
  if (scalarTypeOf(Context, E->getType()) &&
      scalarTypeOf(Context, Operand->getType()))
    return {asBits(typeOf(E->getType()), scalar(Operand))};
  Place Source = allocate(Operand->getType(), "tmp");
  initialize(Source, Operand);
  Source.Ty = E->getType();
  if (!Slot)
    return read(Source);
  copy({E->getType(), Slot}, Source);
  return {};
}

Value Lowering::conversion(const CastExpr *E, const ExprRef &Slot) {
  const Expr *Operand = E->getSubExpr();
  QualType Ty = E->getType();
  if (const auto *Explicit = dyn_cast<ExplicitCastExpr>(E))
    evaluateSizes(Explicit->getTypeAsWritten());
  if (!hasDeviceType(Operand->getType()) ||
      (E->getCastKind() == CK_LValueToRValue &&
       Operand->getType().isConstQualified() && !variableNamedBy(Operand)))
    if (std::optional<Value> Folded = fold(E))
      return *Folded;

  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    if (!Slot)
      return valueOf(Operand);
    copy({Ty, Slot}, place(Operand));
    return {};
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return emit(Operand, Slot);
  case CK_ToVoid:
    discard(Operand);
    return {};
  case CK_ArrayToPointerDecay:
    return {addressOf(place(Operand))};
  case CK_FunctionToPointerDecay:
    refuseType(Ty);
    return unknown(E);
  case CK_LValueBitCast: {
    Place Object = place(Operand);
    return {.At = {Ty, addressOf(Object), Object.Name}};
  }
  case CK_BitCast:
    if (Ty->isPointerType()) {
      ExprRef Address = convertTo(Ty, valueOf(Operand)).Real;
      if (const RecordDecl *Record = Ty->getPointeeType()->getAsRecordDecl();
          Record && Record->isCompleteDefinition() && !Current->InLibrary)
        Out.add(ir::Effect{
            ir::Intrinsic::Enclosing,
            {Address, ir::i64(bytesOf(Context, Ty->getPointeeType()))}});
      return {Address};
    }
    [[fallthrough]];
  case CK_LValueToRValueBitCast:
    return reinterpret(E, Slot);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return classConversion(E);
  case CK_NullToPointer:
    discard(Operand);
    return {ir::constant(ir::Type::Ptr, 0)};
  case CK_NullToMemberPointer:
    discard(Operand);
    return {ir::i64(-1)};
  case CK_MemberPointerToBoolean:
    return {ir::ne(scalar(Operand), ir::i64(-1))};
  case CK_ToUnion:
    initialize({Operand->getType(), Slot}, Operand);
    return {};
  case CK_Dynamic:
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
    return refuseExpression(E, Slot);
  default:
    if (E->isGLValue() || Slot)
      return refuseExpression(E, Slot);
    return convertTo(Ty, valueOf(Operand));
  }
}

} // namespace accc::frontend::lowering
