//===- ErrorPaths.cpp - Code that never returns ---------------------------===//

#include "Frontend/Lower/ErrorPaths.h"

#include "Frontend/AST.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace accc::frontend::lowering {

/// Whether a jump may cross the edge of \p S, in either direction.
static bool hasJumps(const Stmt *S, bool InLoop = false) {
  if (!S || isa<LambdaExpr>(S))
    return false;
  if (isa<ReturnStmt, GotoStmt, IndirectGotoStmt, LabelStmt, SwitchCase>(S))
    return true;
  if (isa<BreakStmt, ContinueStmt>(S))
    return !InLoop;
  InLoop |= isLoop(S);
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return hasJumps(Child, InLoop);
  });
}

bool ErrorPaths::neverReturns(const FunctionDecl *Function) {
  if (Function->isNoReturn())
    return Function->getBuiltinID() != Builtin::BI__builtin_unreachable;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  if (Method && Method->isVirtual())
    return false;
  // The first entry ends the search through a recursive function.
  if (auto [Entry, IsNew] = Known.try_emplace(Function, false); !IsNew)
    return Entry->second;
  bool Never = endsInError(Function->getBody());
  Known[Function] = Never;
  return Never;
}

bool ErrorPaths::endsInError(ArrayRef<const Stmt *> Sequence) {
  const auto *Error =
      llvm::find_if(Sequence, [&](const Stmt *S) { return endsInError(S); });
  return Error != Sequence.end() &&
         std::none_of(Sequence.begin(), Error,
                      [](const Stmt *S) { return hasJumps(S); });
}

bool ErrorPaths::endsInError(const Stmt *S) {
  if (const auto *E = dyn_cast_or_null<Expr>(S))
    S = E->IgnoreParenCasts();
  if (!S)
    return false;
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return Call->getDirectCallee() && neverReturns(Call->getDirectCallee());
  if (const auto *Pair = dyn_cast<BinaryOperator>(S))
    return Pair->isCommaOp() &&
           (endsInError(Pair->getRHS()) || endsInError(Pair->getLHS()));
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return endsInError(
        ArrayRef<const Stmt *>(Block->body_begin(), Block->size()));
  if (const auto *If = dyn_cast<IfStmt>(S))
    return endsInError(If->getElse()) && endsInError(If->getThen());
  if (const auto *Loop = dyn_cast<DoStmt>(S))
    return endsInError(Loop->getBody());
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    return endsInError(Attributed->getSubStmt());
  return isa<CXXThrowExpr>(S);
}

} // namespace accc::frontend::lowering
