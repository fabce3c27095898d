//===- Sizes.cpp - The lengths of variable-length arrays ------------------===//

#include "Frontend/Lower/Expressions.h"

namespace accc::frontend::lowering {

void evaluateSizes(Lowering &L, QualType Ty) {
  while (Ty->isVariablyModifiedType()) {
    if (const auto *Alias = Ty->getAs<TypedefType>()) {
      const TypedefNameDecl *Name = Alias->getDecl();
      if (L.Stack.isAtRoot() && !L.Stack.root().Variables.contains(Name))
        L.Host.captureSizes(Ty, "(*(" + Name->getNameAsString() + " *)0)");
      return;
    }
    if (const auto *Of = Ty->getAs<TypeOfExprType>()) {
      L.emit(Of->getUnderlyingExpr());
      return;
    }
    if (Ty->getAs<AutoType>())
      return;
    const ArrayType *Array = L.Context.getAsArrayType(Ty);
    if (const auto *Varying = dyn_cast_or_null<VariableArrayType>(Array);
        Varying && Varying->getSizeExpr()) {
      ExprRef Length = L.Out.stable(
          ir::cast(ir::Type::I64, L.scalar(Varying->getSizeExpr())), "length");
      L.Mem.setLength(Varying->getSizeExpr(), Length);
    }
    Ty = Array ? Array->getElementType() : Ty->getPointeeType();
    if (Ty.isNull())
      return;
  }
}

Value sizeOfOperand(Lowering &L, const UnaryExprOrTypeTraitExpr *E) {
  if (E->isArgumentType())
    evaluateSizes(L, E->getArgumentType());
  else
    L.emit(E->getArgumentExpr());
  return {ir::cast(typeOf(L.Context, E->getType()),
                   L.Mem.sizeOf(E->getTypeOfArgument()))};
}

} // namespace accc::frontend::lowering
