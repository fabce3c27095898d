//===- AST.cpp - Small questions about Clang's AST ------------------------===//

#include "Frontend/AST.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

bool anyPart(const Stmt *S, function_ref<bool(const Stmt *)> Test) {
  return S && (Test(S) || any_of(S->children(), [&](const Stmt *Child) {
                 return anyPart(Child, Test);
               }));
}

bool isLoop(const Stmt *S) {
  return isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S);
}

SmallVector<const Stmt *> pathTo(const Stmt *Inner, const Stmt *Outer) {
  if (!Outer)
    return {};
  if (Outer == Inner)
    return {Inner};
  for (const Stmt *Child : Outer->children())
    if (SmallVector<const Stmt *> Path = pathTo(Inner, Child); !Path.empty()) {
      Path.push_back(Outer);
      return Path;
    }
  return {};
}

static void addSizes(QualType Ty, SmallVectorImpl<const Stmt *> &Parts) {
  while (!Ty.isNull() && Ty->isVariablyModifiedType() &&
         !Ty->getAs<TypedefType>() && !Ty->getAs<AutoType>()) {
    if (const auto *Of = Ty->getAs<TypeOfExprType>())
      return Parts.push_back(Of->getUnderlyingExpr());
    const ArrayType *Array = Ty->getAsArrayTypeUnsafe();
    if (const auto *Varying = dyn_cast_or_null<VariableArrayType>(Array))
      Parts.push_back(Varying->getSizeExpr());
    Ty = Array ? Array->getElementType() : Ty->getPointeeType();
  }
}

SmallVector<const Stmt *, 2> hiddenPartsOf(const Stmt *S) {
  SmallVector<const Stmt *, 2> Parts;
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(S)) {
    Parts.push_back(Copy->getCommonExpr()->getSourceExpr());
  } else if (isa<ExplicitCastExpr, CompoundLiteralExpr, VAArgExpr>(S)) {
    addSizes(cast<Expr>(S)->getType(), Parts);
  } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S)) {
    if (Size->isArgumentType())
      addSizes(Size->getArgumentType(), Parts);
  } else if (const auto *Group = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Group->decls())
      if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
        addSizes(Alias->getUnderlyingType(), Parts);
      else if (const auto *Variable = dyn_cast<VarDecl>(D))
        addSizes(Variable->getType(), Parts);
  }
  return Parts;
}

const ValueDecl *variableNamedBy(const Expr *E) {
  const auto *Name =
      E ? dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts()) : nullptr;
  if (!Name || !isa<VarDecl, BindingDecl>(Name->getDecl()))
    return nullptr;
  return cast<ValueDecl>(Name->getDecl()->getCanonicalDecl());
}

const Expr *targetOf(const Stmt *S) {
  if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(S))
    return Assignment->isAssignmentOp() ? Assignment->getLHS()->IgnoreParens()
                                        : nullptr;
  const auto *Step = dyn_cast_or_null<UnaryOperator>(S);
  return Step && Step->isIncrementDecrementOp()
             ? Step->getSubExpr()->IgnoreParens()
             : nullptr;
}

bool isSameExpression(const ASTContext &Context, const Expr *A, const Expr *B) {
  if (A->getStmtClass() != B->getStmtClass())
    return false;
  llvm::FoldingSetNodeID First, Second;
  A->Profile(First, Context, /*Canonical=*/true);
  B->Profile(Second, Context, /*Canonical=*/true);
  return First == Second;
}

bool isInLibrary(const Decl *D) {
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  return Sources.isInSystemHeader(Sources.getExpansionLoc(D->getLocation()));
}

bool isStandard(const NamedDecl *D, ArrayRef<StringRef> Names) {
  return D->getIdentifier() && D->isInStdNamespace() &&
         llvm::is_contained(Names, D->getName());
}

bool isStandardArray(QualType Ty) {
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return Class && isStandard(Class, {"vector", "array", "span", "valarray"});
}

bool callsAlgorithm(const ASTContext &Context, const Stmt *S) {
  if (!S || isa<LambdaExpr>(S))
    return false;
  if (const auto *Call = dyn_cast<CallExpr>(S); Call && Call->getCalleeDecl()) {
    StringRef Header = Context.getSourceManager().getFilename(
        Call->getCalleeDecl()->getLocation());
    if (Header.contains("bits/") &&
        (Header.contains("algo") || Header.ends_with("stl_numeric.h")))
      return true;
    if (Header.ends_with("/numeric") || Header.contains("pstl/"))
      return true;
  }
  return any_of(S->children(), [&](const Stmt *Child) {
    return callsAlgorithm(Context, Child);
  });
}

} // namespace accc::frontend
