//===- StatusCode.cpp - What one statement does about errno ---------------===//

#include "Frontend/StatusCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend::status {

const FunctionDecl *functionIn(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return dyn_cast<FunctionDecl>(Name->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return dyn_cast<FunctionDecl>(Member->getMemberDecl());
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
    return Construction->getConstructor();
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return Lambda->getCallOperator();
  return nullptr;
}

bool calls(const Stmt *S, ArrayRef<StringRef> Names) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() && Callee->isExternC() &&
         is_contained(Names, Callee->getName());
}

bool isErrno(const Stmt *S) { return calls(S, {"__errno_location"}); }

bool setsErrno(const Stmt *S) {
  const auto *Store = dyn_cast<BinaryOperator>(S);
  return Store && Store->getOpcode() == BO_Assign &&
         anyPart(Store->getLHS(), isErrno) &&
         !anyPart(Store->getRHS(), isErrno);
}

bool clearsErrno(const Stmt *S) {
  if (!setsErrno(S))
    return false;
  const auto *Value = dyn_cast<IntegerLiteral>(
      cast<BinaryOperator>(S)->getRHS()->IgnoreParenCasts());
  return Value && Value->getValue().isZero();
}

bool reportsErrno(const Stmt *S) {
  const auto *Text = dyn_cast<clang::StringLiteral>(S);
  return calls(S, {"perror", "err", "warn"}) ||
         (calls(S, {"strerror"}) && anyPart(S, isErrno)) ||
         (Text && Text->isOrdinary() && Text->getString().ends_with("%m\n"));
}

bool namesMathError(const Stmt *Code, const ASTContext &Context) {
  return anyPart(Code, [&](const Stmt *S) {
    return isa<IntegerLiteral>(S) && S->getBeginLoc().isMacroID() &&
           is_contained({"EDOM", "ERANGE"},
                        Lexer::getImmediateMacroName(S->getBeginLoc(),
                                                     Context.getSourceManager(),
                                                     Context.getLangOpts()));
  });
}

static bool isOfOtherFile(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Function->getEnclosingNamespaceContext()->isStdNamespace())
    return Method && Method->getOverloadedOperator() == OO_Call &&
           Method->getParent()->getName().ends_with("function");
  return (!Function->isDefined() || (Method && Method->isVirtual())) &&
         !Function->isTrivial() && !Function->getBuiltinID() &&
         Function->getASTContext().getSourceManager().getFileCharacteristic(
             Function->getFirstDecl()->getLocation()) !=
             SrcMgr::C_ExternCSystem;
}

bool callsOtherFile(const Stmt *S) {
  if (isa<CXXConstructExpr>(S))
    return isOfOtherFile(functionIn(S));
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || isa<CXXPseudoDestructorExpr>(Call->getCallee()->IgnoreParens()))
    return false;
  return !Call->getDirectCallee() || isOfOtherFile(Call->getDirectCallee()) ||
         any_of(Call->arguments(), [](const Expr *Arg) {
           const auto *Given =
               dyn_cast_or_null<FunctionDecl>(Arg->getReferencedDeclOfCallee());
           return Given && isOfOtherFile(Given);
         });
}

static bool opensStream(const FunctionDecl *Function) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  return Method && Method->getParent()->isInStdNamespace() &&
         Method->getParent()->getName().ends_with("fstream");
}

/// Whether \p Callee is the user's, of another file, and may return a status.
static bool mayReturnStatus(const FunctionDecl *Callee) {
  QualType Result = Callee->getReturnType();
  return !Callee->isDefined() && !Callee->getBuiltinID() &&
         (Result->isIntegerType() || Result->isPointerType());
}

bool mayFail(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (opensStream(Callee ? Callee : functionIn(S)))
    return true;
  if (!Callee || Callee->hasAttr<ConstAttr>() || Callee->hasAttr<PureAttr>())
    return false;
  const ASTContext &Context = Callee->getASTContext();
  if (!isInLibrary(Callee->getFirstDecl()))
    return mayReturnStatus(Callee);
  return Callee->isExternC() && !Callee->getReturnType()->isVoidType() &&
         !(Callee->getBuiltinID() &&
           Context.BuiltinInfo.isConstWithoutErrnoAndExceptions(
               Callee->getBuiltinID()));
}

} // namespace accc::frontend::status
