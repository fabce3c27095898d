//===- LibraryCalls.cpp - The call behind a library's region --------------===//

#include "Frontend/LibraryCalls.h"

#include "Frontend/AST.h"
#include "Frontend/Lower/Core/Source.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

/// The function whose call made the instantiation \p Callee, or null.
static const FunctionDecl *instantiatorOf(const Unit &U,
                                          const FunctionDecl *Callee) {
  SourceLocation Point = Callee->getPointOfInstantiation();
  const SourceManager &SM = U.Context.getSourceManager();
  auto IsCall = [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && declaresSameEntity(Call->getDirectCallee(), Callee);
  };
  for (const FunctionDecl *Each : U.Functions)
    if (const Stmt *Body = Each->getBody();
        Point.isValid() && Each != Callee && Body &&
        Body->getSourceRange().isValid() &&
        SM.isPointWithin(Point, Body->getBeginLoc(), Body->getEndLoc()) &&
        anyPart(Body, IsCall))
      return Each;
  return nullptr;
}

std::optional<UserCall> userCallOf(const Unit &U, const Site &S) {
  SmallPtrSet<const FunctionDecl *, 8> Seen;
  for (const FunctionDecl *Callee = S.Function;
       Callee && isInLibrary(Callee) && Seen.insert(Callee).second;) {
    const FunctionDecl *Caller = instantiatorOf(U, Callee);
    if (Caller && !isInLibrary(Caller))
      return UserCall{locate(U, Callee->getPointOfInstantiation()),
                      lowering::nameOf(Caller)};
    Callee = Caller;
  }
  return std::nullopt;
}

} // namespace accc::frontend
