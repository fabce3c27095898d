//===- Sizes.cpp - Sizes of types, also of variable-length arrays ---------===//

#include "Frontend/Lower/Lowering.h"

#include "IR/Messages.h"

namespace accc::frontend::lowering {

ExprRef Lowering::sizeOf(QualType Ty) {
  const VariableArrayType *Array = Context.getAsVariableArrayType(Ty);
  if (!Array)
    return ir::i64(bytesOf(Context, Ty));
  ExprRef Length = Lengths.lookup(Array->getSizeExpr());
  if (!Length) {
    refuse(msg::ArrayOfUnknownSize(), msg::NameArrayInRegion());
    Length = unknown(Context.LongLongTy, false).Real;
  }
  return Length * sizeOf(Array->getElementType());
}

/// Runs the size expressions that are written in \p Ty.
void Lowering::evaluateSizes(QualType Ty) {
  while (Ty->isVariablyModifiedType()) {
    if (const auto *Alias = Ty->getAs<TypedefType>()) {
      const TypedefNameDecl *Name = Alias->getDecl();
      if (Current == &Root && !Root.Variables.contains(Name))
        captureSizes(Ty, "(*(" + Name->getNameAsString() + " *)0)");
      return;
    }
    if (const auto *Of = Ty->getAs<TypeOfExprType>()) {
      emit(Of->getUnderlyingExpr());
      return;
    }
    if (Ty->getAs<AutoType>())
      return;
    const ArrayType *Array = Context.getAsArrayType(Ty);
    if (const auto *Varying = dyn_cast_or_null<VariableArrayType>(Array);
        Varying && Varying->getSizeExpr()) {
      ExprRef Length = Out.stable(
          ir::cast(ir::Type::I64, scalar(Varying->getSizeExpr())), "length");
      Lengths[Varying->getSizeExpr()] = Length;
    }
    Ty = Array ? Array->getElementType() : Ty->getPointeeType();
    if (Ty.isNull())
      return;
  }
}

/// Asks the host for the lengths in the type of \p Text, since the variables
/// that gave them may have changed.
void Lowering::captureSizes(QualType Ty, const std::string &Text) {
  if (Ty.isNull() || !Ty->isVariablyModifiedType())
    return;
  const ArrayType *Array = Context.getAsArrayType(Ty);
  QualType Element = Array ? Array->getElementType() : Ty->getPointeeType();
  std::string First = Text + "[0]";
  if (const auto *Varying = dyn_cast_or_null<VariableArrayType>(Array)) {
    std::string Length = "sizeof(" + Text + ") / sizeof(" + First + ")";
    if (Element->isVariableArrayType())
      Length = "(sizeof(" + First + ") ? " + Length + " : 0)";
    const Expr *Size = Varying->getSizeExpr();
    if (!Lengths.contains(Size)) {
      ir::Capture Wanted = {ir::Capture::Value, Length};
      bool IsName = isa<DeclRefExpr>(Size->IgnoreImpCasts());
      llvm::raw_string_ostream Name(Wanted.Name);
      Name << (IsName ? "" : "(");
      Size->printPretty(Name, nullptr, Context.getPrintingPolicy());
      Name << (IsName ? "" : ")");
      Lengths[Size] = capture(std::move(Wanted), ir::Type::I64);
    }
  }
  captureSizes(Element, First);
}

Value Lowering::sizeOfOperand(const UnaryExprOrTypeTraitExpr *E) {
  if (E->isArgumentType())
    evaluateSizes(E->getArgumentType());
  else
    emit(E->getArgumentExpr());
  return {ir::cast(typeOf(E->getType()), sizeOf(E->getTypeOfArgument()))};
}

} // namespace accc::frontend::lowering
