//===- Folding.cpp - Values that Clang's evaluator knows ------------------===//

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// Whether \p S or a part of it, default arguments included, passes \p Test.
static bool anyPart(const Stmt *S,
                    llvm::function_ref<bool(const Stmt *)> Test) {
  if (const auto *Default = dyn_cast_or_null<CXXDefaultArgExpr>(S))
    return anyPart(Default->getExpr(), Test);
  if (const auto *Default = dyn_cast_or_null<CXXDefaultInitExpr>(S))
    return anyPart(Default->getExpr(), Test);
  if (!S || isa<ConstantExpr>(S))
    return false;
  return Test(S) || llvm::any_of(S->children(), [&](const Stmt *Child) {
           return anyPart(Child, Test);
         });
}

std::optional<Value> Lowering::fold(const Expr *E) {
  QualType Ty = E->getType();
  std::optional<ir::Type> Part = scalarTypeOf(Context, partTypeOf(Ty));
  Expr::EvalResult Result;
  if (!Part || E->isGLValue() || !E->EvaluateAsRValue(Result, Context) ||
      Result.HasSideEffects || Result.HasUndefinedBehavior)
    return std::nullopt;
  // The evaluator knows neither whose default this is, nor a phrase's operands.
  if (anyPart(E, [&](const Stmt *S) {
        return (Current->Defaulted && isa<SourceLocExpr>(S)) ||
               Current->Operands.contains(dyn_cast<Expr>(S));
      }))
    return std::nullopt;
  const APValue &Found = Result.Val;
  if (Found.isComplexFloat())
    return Value{numberOf(APValue(Found.getComplexFloatReal()), *Part),
                 numberOf(APValue(Found.getComplexFloatImag()), *Part)};
  if (Found.isComplexInt())
    return Value{numberOf(APValue(Found.getComplexIntReal()), *Part),
                 numberOf(APValue(Found.getComplexIntImag()), *Part)};
  if (Found.isMemberPointer() && Found.getMemberPointerPath().empty()) {
    const ValueDecl *Member = Found.getMemberPointerDecl();
    return Value{ir::i64(
        Member ? static_cast<int64_t>(Context.getFieldOffset(Member) / 8)
               : -1)};
  }
  if (ExprRef Number = numberOf(Found, *Part))
    return Value{Number};
  return std::nullopt;
}

/// A consteval function may give another result if its body is run.
Value Lowering::evaluated(const ConstantExpr *E, const ExprRef &Slot) {
  std::optional<std::vector<uint8_t>> Image;
  if (Slot && E->hasAPValueResult())
    Image = imageOf(Context, E->getAPValueResult(), E->getType());
  if (!Image)
    return emit(E->getSubExpr(), Slot);
  copy({E->getType(), Slot}, table(E->getType(), "tmp", std::move(*Image)));
  return {};
}

/// A number, a text, or the address of a record of those.
ExprRef Lowering::constantPart(const APValue &Part, QualType Ty) {
  if (!Part.isLValue())
    return numberOf(Part, typeOf(Ty));
  if (const auto *Text = Part.getLValueBase().dyn_cast<const Expr *>())
    return stringLiteral(cast<StringLiteral>(Text)).Address;
  const auto *Record = cast<UnnamedGlobalConstantDecl>(
      Part.getLValueBase().get<const ValueDecl *>());
  Place Object = allocate(Record->getType().getUnqualifiedType(), "location");
  for (const FieldDecl *Field : Object.Ty->getAsRecordDecl()->fields())
    write(
        storageOf(Object, Field),
        {constantPart(Record->getValue().getStructField(Field->getFieldIndex()),
                      Field->getType())});
  return Object.Address;
}

/// __builtin_LINE and its kin. In a default they tell of the code that uses it.
Value Lowering::sourceLocation(const SourceLocExpr *E) {
  APValue Where = E->EvaluateInContext(Context, Current->Defaulted);
  ExprRef Result;
  // The record behind a std::source_location outlives any block.
  Out.into(Prologue, [&] { Result = constantPart(Where, E->getType()); });
  return {Result};
}

} // namespace accc::frontend::lowering
