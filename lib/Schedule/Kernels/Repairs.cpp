//===- Repairs.cpp - Reductions that are redone in order ------------------===//

#include "Schedule/Kernels/Repairs.h"

#include "Analysis/Liveness.h"
#include "Schedule/Loops/Watch.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Makes the band and the teams of \p N join \p Doubts too.
static void addDoubts(Nest &N, llvm::ArrayRef<Reduction> Doubts) {
  llvm::append_range(N.Reductions, Doubts);
  forEachStmt(N.Point, [&](const Stmt &S) {
    if (N.isTeamLoop(S))
      for (const Reduction &Doubt : Doubts)
        if (varsWritten(S).contains(Doubt.Variable))
          N.TeamLoops[varSetBy(S)].push_back(Doubt);
  });
}

static Watch watchBand(Planner &P, const Nest &N) {
  // Elements are updated atomically under such hints only if a clause says so.
  bool Ordered = !N.Band.empty() && !allowsAnyOrder(N.Band[0].Hints);
  return {P, N.Source, N.Reductions, Ordered ? N.Updates : Scatters()};
}

void trapWhereNoRepair(Planner &P, Outline &Cut) {
  replaceStmts(Cut.Stmts, [&](Stmt &S) -> Body {
    if (!Cut.kernelAt(S))
      return {std::move(S)};
    Nest &N = Cut.Kernels.at(S.as<Block>()->Label);
    Watch Watched = watchBand(P, N);
    if (!Watched.hasOperandsToWatch() || allowsAnyOrder(N.Band[0].Hints) ||
        Watched.redo(parallelLoopsOf(N)))
      return {std::move(S)};
    Guard Around = trapDoubts(P, Watched, S.Where);
    Watched.instrument(N.Source, false);
    Watched.instrument(N.Point, false);
    addDoubts(N, Around.Doubts);
    N.Notes.push_back(Around.Note);
    S.as<Block>()->Stmts = N.Source;
    Body All = Around.Before;
    All.push_back(std::move(S));
    append(All, Around.After);
    return All;
  });
}

bool chunksReorder(Planner &P, const Nest &N) {
  // Each result is to come from one loop, whose own iterations are cut.
  auto Reorders = [&](llvm::ArrayRef<Reduction> Scalars,
                      const Scatters &Updates) {
    unsigned Loops = 0;
    for (const Stmt &S : N.Source)
      if (Watch(P, S, Scalars, Updates).hasOperandsToWatch())
        Loops += S.is<For>() && N.Band[0].Merged.contains(varSetBy(S)) ? 1 : 2;
    return Loops > 1;
  };
  return Reorders({}, N.Updates) ||
         llvm::any_of(N.Reductions,
                      [&](const Reduction &R) { return Reorders(R, {}); });
}

/// Whether \p Again, of a loop with \p Hints, will read what the loop did.
static ExprRef readsTheSame(ProgramWriter &W, const Watch::Redo &Again,
                            const LoopHints &Hints) {
  if (!Again.NeedsApart)
    return boolean(true);
  // Only where any order will do are the arrays allowed to overlap.
  if (Hints.Independent)
    return W.Host.let("apart",
                      negate(call(Type::Bool, builtin::ArraysOverlap)));
  W.P.AssumesApart = true;
  return boolean(true);
}

/// Keeps the loops of \p List that \p D stands for within its chunk.
static void confine(Body &List, const Dim &D) {
  replaceStmts(List, [&](Stmt &S) {
    if (auto *Loop = S.as<For>(); Loop && D.Merged.contains(Loop->Counter)) {
      if (!same(Loop->Begin, D.Begin))
        Loop->Begin = maxOf(Loop->Begin, D.Begin);
      if (!same(Loop->End, D.End))
        Loop->End = minOf(Loop->End, D.End);
    }
    return Body{std::move(S)};
  });
}

Nest withRepair(ProgramWriter &W, Nest N) {
  Watch Watched = watchBand(W.P, N);
  std::optional<Watch::Redo> Again;
  if (!Watched.empty())
    Again = Watched.redo(parallelLoopsOf(N));
  if (!Again)
    return N;
  ExprRef Possible = readsTheSame(W, *Again, N.Band[0].Hints);
  std::vector<Reduction> Doubts = Watched.open(W.Host);
  // Until the results are stored, their cells hold the starts.
  Substitution Starts;
  VarSet Written = varsWritten(Again->Stmts);
  for (const Var *V : exposedIn(Again->Stmts))
    if (ExprRef Cell = W.cellOf(V); Cell && Written.contains(V))
      Starts[V] = Cell;
  confine(Again->Stmts, N.Band[0]);
  Emitter Out(W.P.R.Names);
  Watched.settle(Out, both(Possible, Watched.doubts(Starts)), Starts,
                 W.catchTraps(Again->Stmts));
  N.Repair = Out.take();
  for (Body *Form : {&N.Source, &N.Point})
    Watched.instrument(*Form, true);
  addDoubts(N, Doubts);
  return N;
}

/// The inner \p Loop of \p N with a repair for those of \p Reductions that are
/// not the band's. Adds the doubts that must be joined with them.
static Body repaired(ProgramWriter &W, const Nest &N, const Stmt &Loop,
                     std::vector<Reduction> &Reductions) {
  std::vector<Reduction> Own = Reductions;
  llvm::erase_if(Own, [&](const Reduction &R) {
    return llvm::any_of(N.Reductions, [&](const Reduction &Outer) {
      return Outer.Variable == R.Variable;
    });
  });
  Watch Watched(W.P, Loop, Own);
  VarSet Itself;
  Itself.insert(varSetBy(Loop));
  std::optional<Watch::Redo> Again;
  if (!Watched.empty())
    Again = Watched.redo(Itself);
  if (!Again)
    return {Loop};
  ExprRef Possible = readsTheSame(W, *Again, Loop.as<For>()->Hints);
  if (asInt(Possible))
    Watched.scaleSums();
  Emitter Out(W.P.R.Names);
  llvm::append_range(Reductions, Watched.open(Out));
  Substitution Starts = Watched.start(Out, true);
  Body Watching = {Loop};
  Watched.instrument(Watching, false);
  Out.append(Watching);
  Watched.settle(Out, both(Possible, Watched.doubts(Starts)), Starts,
                 Again->Stmts);
  return Out.take();
}

Nest withTeamRepairs(ProgramWriter &W, Nest N) {
  replaceStmts(N.Point, [&](Stmt &S) -> Body {
    if (!N.isTeamLoop(S))
      return {std::move(S)};
    return repaired(W, N, S, N.TeamLoops[varSetBy(S)]);
  });
  return N;
}

void repairLanes(ProgramWriter &W, const Nest &N, Body &Source) {
  replaceStmts(Source, [&](Stmt &S) -> Body {
    const auto *Loop = S.as<For>();
    if (!Loop || !Loop->Hints.Lanes)
      return {std::move(S)};
    std::vector<Reduction> Sums = scalarsOf(*Loop, {}, true).Reductions;
    // Compilers keep the order of all that does not round.
    llvm::erase_if(Sums, [](const Reduction &R) {
      return !R.Step.rounds(R.Variable->Ty);
    });
    return repaired(W, N, S, Sums);
  });
}

} // namespace accc::schedule
