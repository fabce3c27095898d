//===- Jumps.cpp - Control flow across a statement's edge -----------------===//

#include "Frontend/Jumps.h"

#include "Frontend/AST.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

using Statements = SmallVector<const Stmt *>;

/// Adds the statements of the kinds \p Wanted under \p S, but none that lies in
/// a lambda or in a statement that \p Hides them.
template <typename... Wanted>
void collect(const Stmt *S, Statements &Found,
             function_ref<bool(const Stmt *)> Hides = nullptr) {
  if (!S || isa<LambdaExpr>(S) || (Hides && Hides(S)))
    return;
  if (isa<Wanted...>(S))
    Found.push_back(S);
  for (const Stmt *Child : S->children())
    collect<Wanted...>(Child, Found, Hides);
}

bool leadsToAny(const Stmt *Goto, const Statements &Labels) {
  return is_contained(Labels, cast<GotoStmt>(Goto)->getLabel()->getStmt());
}

} // namespace

Statements jumpsOutOf(const Stmt *S) {
  Statements Labels, Jumps;
  collect<LabelStmt>(S, Labels);
  collect<GotoStmt>(S, Jumps);
  erase_if(Jumps, [&](const Stmt *Goto) { return leadsToAny(Goto, Labels); });
  collect<ReturnStmt, CoreturnStmt>(S, Jumps);
  collect<ContinueStmt>(S, Jumps, isLoop);
  collect<BreakStmt>(S, Jumps, [](const Stmt *Sub) {
    return isLoop(Sub) || isa<SwitchStmt>(Sub);
  });
  return Jumps;
}

Statements jumpsInto(ArrayRef<const Stmt *> Row, const Stmt *FunctionBody) {
  Statements Labels, Jumps;
  for (const Stmt *S : Row)
    collect<LabelStmt>(S, Labels);
  if (!Labels.empty())
    collect<GotoStmt>(FunctionBody, Jumps,
                      [&](const Stmt *Sub) { return is_contained(Row, Sub); });
  erase_if(Jumps, [&](const Stmt *Goto) { return !leadsToAny(Goto, Labels); });
  for (const Stmt *S : Row)
    collect<SwitchCase>(S, Jumps, IsaPred<SwitchStmt>);
  return Jumps;
}

} // namespace accc::frontend
