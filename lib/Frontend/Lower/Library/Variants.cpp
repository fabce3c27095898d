//===- Variants.cpp - std::visit without its table ------------------------===//
//
// For several variants, or one of many alternatives, libstdc++ has
//
//   constexpr auto &__vtable = ...;
//   auto __func_ptr = __vtable._M_access(__variants.index()...);
//   return (*__func_ptr)(__visitor, __variants...);
//
// The table is known when compiling, so tests of the indices take its place.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Dispatch.h"

namespace accc::frontend::lowering {

static const CXXMemberCallExpr *findLookup(const Stmt *Body) {
  const CXXMemberCallExpr *Found = nullptr;
  anyPart(Body, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CXXMemberCallExpr>(S);
    const CXXMethodDecl *Method = Call ? Call->getMethodDecl() : nullptr;
    if (Method && Method->getIdentifier() && Method->getName() == "_M_access")
      Found = Call;
    return Found != nullptr;
  });
  return Found;
}

/// \p Table is a struct that holds a function, or an array of such tables.
static Value lookUp(Lowering &L, const APValue &Table, QualType Ty,
                    ArrayRef<const Expr *> Indices) {
  const APValue &Contents = Table.getStructField(0);
  if (Indices.empty()) {
    const auto *Function =
        cast<FunctionDecl>(Contents.getLValueBase().get<const ValueDecl *>());
    Value Got =
        L.Calls.invoke(Function, {}, L.frame().Arguments, L.frame().ReturnSlot);
    if (Function->getReturnType()->isReferenceType())
      return {.At = {.Address = L.Mem.addressOf(Got.At)}};
    return {Got.Real, Got.Imag};
  }
  const auto *Level =
      cast<ClassTemplateSpecializationDecl>(Ty->getAsCXXRecordDecl());
  QualType Inner =
      L.Context.getBaseElementType(Level->field_begin()->getType());
  // There may be one more entry in front, for a variant without a value.
  int64_t Count = Contents.getArraySize(),
          Extra = Count - Level->getTemplateArgs()[1]
                              .pack_begin()
                              ->getAsIntegral()
                              .getExtValue();
  ExprRef Index =
      L.Out.stable(ir::cast(ir::Type::I64, L.scalar(Indices.front())), "index");
  auto From = [&](auto &Self, int64_t Entry) -> Value {
    auto Own = [&] {
      return lookUp(L, Contents.getArrayInitializedElt(Entry), Inner,
                    Indices.drop_front());
    };
    if (Entry + 1 == Count)
      return Own();
    return L.choose(ir::eq(Index, ir::i64(Entry - Extra)), Own,
                    [&] { return Self(Self, Entry + 1); });
  };
  return From(From, 0);
}

bool visitByIndices(Lowering &L) {
  const FunctionDecl *Function = L.frame().Function;
  if (!isStandard(Function, {"__do_visit"}))
    return false;
  const CXXMemberCallExpr *Lookup = findLookup(Function->getBody());
  const Expr *Named = Lookup ? Lookup->getImplicitObjectArgument() : nullptr;
  Expr::EvalResult Table;
  if (!Named || !Named->EvaluateAsRValue(Table, L.Context) ||
      !Table.Val.isStruct())
    return false;
  Value Result = lookUp(L, Table.Val, Named->getType(),
                        {Lookup->getArgs(), Lookup->getNumArgs()});
  Result.At.Ty = Function->getReturnType().getNonReferenceType();
  if (Result.Real || Result.At.Address)
    L.frame().Result = Result;
  return true;
}

} // namespace accc::frontend::lowering
