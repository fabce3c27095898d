//===- Folding.cpp - Values that Clang's evaluator knows ------------------===//

#include "Frontend/Lower/Expressions.h"

#include "Frontend/Lower/Core/Images.h"

namespace accc::frontend::lowering {

/// Whether \p S or a part of it, default arguments included, passes \p Test.
static bool anyFoldedPart(const Stmt *S,
                          llvm::function_ref<bool(const Stmt *)> Test) {
  if (const auto *Default = dyn_cast_or_null<CXXDefaultArgExpr>(S))
    return anyFoldedPart(Default->getExpr(), Test);
  if (const auto *Default = dyn_cast_or_null<CXXDefaultInitExpr>(S))
    return anyFoldedPart(Default->getExpr(), Test);
  if (!S || isa<ConstantExpr>(S))
    return false;
  return Test(S) || llvm::any_of(S->children(), [&](const Stmt *Child) {
           return anyFoldedPart(Child, Test);
         });
}

std::optional<Value> fold(Lowering &L, const Expr *E) {
  QualType Ty = E->getType();
  std::optional<ir::Type> Part = scalarTypeOf(L.Context, partTypeOf(Ty));
  Expr::EvalResult Result;
  if (!Part || E->isGLValue() || !E->EvaluateAsRValue(Result, L.Context) ||
      Result.HasSideEffects || Result.HasUndefinedBehavior)
    return std::nullopt;
  // The evaluator knows neither whose default this is, nor a model's operands.
  if (anyFoldedPart(E, [&](const Stmt *S) {
        return (L.frame().Defaulted && isa<SourceLocExpr>(S)) ||
               L.frame().Operands.contains(dyn_cast<Expr>(S));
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
        Member ? static_cast<int64_t>(L.Context.getFieldOffset(Member) / 8)
               : -1)};
  }
  if (ExprRef Number = numberOf(Found, *Part))
    return Value{Number};
  return std::nullopt;
}

/// A consteval function may give another result if its body is run.
Value evaluated(Lowering &L, const ConstantExpr *E, const ExprRef &Slot) {
  std::optional<std::vector<uint8_t>> Image;
  if (Slot && E->hasAPValueResult())
    Image = imageOf(L.Context, E->getAPValueResult(), E->getType());
  if (!Image)
    return L.emit(E->getSubExpr(), Slot);
  L.Mem.copy({E->getType(), Slot},
             L.Constants.table(E->getType(), "tmp", std::move(*Image)));
  return {};
}

/// A number, a text, or the address of a record of those.
static ExprRef constantPart(Lowering &L, const APValue &Part, QualType Ty) {
  if (!Part.isLValue())
    return numberOf(Part, typeOf(L.Context, Ty));
  if (const auto *Text = Part.getLValueBase().dyn_cast<const Expr *>())
    return L.Constants.stringLiteral(cast<StringLiteral>(Text)).Address;
  const auto *Record = cast<UnnamedGlobalConstantDecl>(
      Part.getLValueBase().get<const ValueDecl *>());
  Place Object =
      L.Mem.allocate(Record->getType().getUnqualifiedType(), "location");
  for (const FieldDecl *Field : Object.Ty->getAsRecordDecl()->fields())
    L.Mem.write(
        L.Mem.storageOf(Object, Field),
        {constantPart(L,
                      Record->getValue().getStructField(Field->getFieldIndex()),
                      Field->getType())});
  return Object.Address;
}

/// __builtin_LINE and its kin. In a default they tell of the code that uses it.
Value sourceLocation(Lowering &L, const SourceLocExpr *E) {
  APValue Where = E->EvaluateInContext(L.Context, L.frame().Defaulted);
  ExprRef Result;
  // The record behind a std::source_location outlives any block.
  L.Out.into(L.Out.Prologue,
             [&] { Result = constantPart(L, Where, E->getType()); });
  return {Result};
}

} // namespace accc::frontend::lowering
