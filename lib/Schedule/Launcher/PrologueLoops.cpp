//===- PrologueLoops.cpp - A prologue's loops, as functions ---------------===//

#include "Schedule/Launcher/PrologueLoops.h"

#include "Analysis/Liveness.h"
#include "IR/Build.h"
#include "IR/Edit.h"

using namespace accc::ir;

namespace accc::schedule {

static void survey(Stmts List, PrologueLoops &Found) {
  for (const Stmt &S : List) {
    if (isLoop(S)) {
      Found.Loops.push_back(&S);
      Found.Shared.set_union(analysis::exposedIn(S));
      continue;
    }
    if (const Var *V = varSetBy(S))
      Found.Shared.insert(V);
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        if (Node->Variable)
          Found.Shared.insert(Node->Variable);
      });
    for (const Body *Inner : bodiesOf(S))
      survey(*Inner, Found);
  }
}

PrologueLoops::PrologueLoops(Stmts Prologue) { survey(Prologue, *this); }

ClosedLoop::ClosedLoop(const Stmt &Loop, const Var *Exit) : Stmts{Loop} {
  llvm::DenseSet<unsigned> Own;
  forEachStmt(Loop, [&](const Stmt &S) {
    if (const auto *Labelled = S.as<Block>())
      Own.insert(Labelled->Label);
  });
  expandStmts(Stmts, [&](Stmt &S, Body &Out) {
    if (const auto *Jump = S.as<Leave>(); Jump && !Own.contains(Jump->Label)) {
      Exits.insert(Jump->Label);
      Out.push_back(
          {Assign{Exit, i32(llvm::find(Exits, Jump->Label) - Exits.begin())}});
    }
    Out.push_back(std::move(S));
  });
  for (unsigned Label : Exits)
    Stmts = {{Block{Label, std::move(Stmts)}}};
}

} // namespace accc::schedule
