//===- Directive.cpp - Parsed directives of both dialects -----------------===//

#include "Frontend/Directive.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace accc::frontend {

std::string Section::declaredLength() const {
  const auto *Name = dyn_cast<DeclRefExpr>(Base.Value);
  const auto *Parameter =
      Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
  if (!Parameter)
    return "";
  const ASTContext &Context = Parameter->getASTContext();
  QualType Declared = Parameter->getOriginalType();
  if (const auto *Fixed = Context.getAsConstantArrayType(Declared))
    return std::to_string(Fixed->getZExtSize());
  const auto *Variable = Context.getAsVariableArrayType(Declared);
  const Expr *Length = Variable ? Variable->getSizeExpr() : nullptr;
  std::string Spelling;
  llvm::raw_string_ostream Out(Spelling);
  if (Length && !Length->HasSideEffects(Context))
    Length->printPretty(Out, nullptr, Context.getPrintingPolicy());
  return Spelling;
}

} // namespace accc::frontend
