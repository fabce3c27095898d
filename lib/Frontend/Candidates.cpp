//===- Candidates.cpp - Loops that could take a directive -----------------===//

#include "Frontend/Candidates.h"

#include "Frontend/Jumps.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

bool holdsDirective(const Unit &U, const Stmt *S) {
  return S &&
         (U.Pragmas.read(S) || any_of(S->children(), [&](const Stmt *Child) {
            return holdsDirective(U, Child);
          }));
}

void search(const Unit &U, const FunctionDecl *F, const Stmt *S,
            function_ref<bool(const Site &)> Try) {
  if (!S || isa<LambdaExpr>(S))
    return;
  if (std::optional<Construct> C = U.Pragmas.read(S);
      C && (C->Pragma.isCompute() || C->Pragma.isLoop()))
    return;
  if (isa<ForStmt, CXXForRangeStmt>(S) && !holdsDirective(U, S) &&
      jumpsOutOf(S).empty() && jumpsInto(S, F->getBody()).empty() &&
      Try({{{.Kind = DirectiveKind::Kernels, .Where = S->getBeginLoc()}, S},
           F}))
    return;
  for (const Stmt *Child : S->children())
    search(U, F, Child, Try);
}

} // namespace

void forEachCandidate(const Unit &U, function_ref<bool(const Site &)> Try) {
  for (const FunctionDecl *F : U.Functions)
    if (!F->isImplicit() &&
        !U.Context.getSourceManager().isInSystemHeader(F->getLocation()))
      search(U, F, F->getBody(), Try);
}

} // namespace accc::frontend
