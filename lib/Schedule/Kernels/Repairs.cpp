//===- Repairs.cpp - Reductions that are redone in order ------------------===//

#include "Schedule/Kernels/Repairs.h"

#include "Analysis/Liveness.h"
#include "Schedule/Kernels/OwnLanes.h"
#include "Schedule/Loops/OrderWatch.h"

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

/// The Updates of \p N, and the sums that the user has made atomic.
static Scatters updatesOf(const Nest &N) {
  Scatters All = N.Updates;
  if (N.Band.empty())
    return All;
  const Update Sum = {ReductionOp::Add};
  forEachStmt(N.Source, [&](const Stmt &S) {
    const auto *Step = S.as<Atomic>();
    if (!Step || !Step->Value ||
        matchUpdate(Step->Value, use(Step->Old)) != Sum)
      return;
    const Array *Memory = Step->Place->Memory;
    std::vector<Access> Uses = accessesOf(N.Source, Memory);
    if (!arraysDeclared(N.Source).contains(Memory) &&
        llvm::all_of(Uses, [&](auto &A) { return A.commutesWith(Uses[0]); }))
      All.insert({Memory, Sum});
  });
  return All;
}

/// Of fused loops, each that reduces must allow it.
static bool allowsAnyOrder(Planner &P, const Nest &N) {
  return !N.Band.empty() && !anyStmt(N.Source, [&](const Stmt &S) {
    return N.Band[0].Merged.contains(varSetBy(S)) &&
           !allowsAnyOrder(*S.as<For>()) &&
           !OrderWatch(P, S, N.Reductions, updatesOf(N)).empty();
  });
}

static OrderWatch watchBand(Planner &P, const Nest &N) {
  // Elements are updated atomically under such hints only if a clause says so.
  return {P, N.Source, N.Reductions,
          allowsAnyOrder(P, N) ? Scatters() : updatesOf(N)};
}

bool trapWhereNoRepair(Planner &P, Outline &Cut) {
  bool Changed = false;
  replaceStmts(Cut.Stmts, [&](Stmt &S) -> Body {
    if (!Cut.kernelAt(S))
      return {std::move(S)};
    Nest &N = Cut.Kernels.at(S.as<Block>()->Label);
    OrderWatch Watched = watchBand(P, N);
    // A wavefront is watched as a whole, and not by its diagonals.
    bool IsWatched = llvm::any_of(N.Reductions, [](const Reduction &R) {
      return R.Variable && belongsToWatch(R.Variable);
    });
    if (!Watched.hasOperandsToWatch() || allowsAnyOrder(P, N) || IsWatched ||
        Watched.redo(parallelLoopsOf(N)))
      return {std::move(S)};
    DoubtTrap Around = trapDoubts(P, Watched, S.Where);
    Watched.instrument(N.Source, false);
    Watched.instrument(N.Point, false);
    addDoubts(N, Around.Doubts);
    N.Notes.push_back(Around.Note);
    S.as<Block>()->Stmts = N.Source;
    Body All = Around.Before;
    All.push_back(std::move(S));
    append(All, Around.After);
    Changed = true;
    return All;
  });
  return Changed;
}

bool chunksReorder(Planner &P, const Nest &N) {
  // Each result is to come from one loop, whose own iterations are cut.
  auto Reorders = [&](llvm::ArrayRef<Reduction> Scalars,
                      const Scatters &Updates) {
    unsigned Loops = 0;
    for (const Stmt &S : N.Source)
      if (OrderWatch(P, S, Scalars, Updates).hasOperandsToWatch())
        Loops += S.is<For>() && N.Band[0].Merged.contains(varSetBy(S)) ? 1 : 2;
    return Loops > 1;
  };
  return Reorders({}, updatesOf(N)) ||
         llvm::any_of(N.Reductions,
                      [&](const Reduction &R) { return Reorders(R, {}); });
}

/// Whether \p Again will read what its loop did. The arrays are allowed to
/// overlap where the loops run in parallel on the user's word.
static ExprRef readsTheSame(ProgramWriter &W, const Redo &Again,
                            bool MayOverlap) {
  if (!Again.NeedsApart)
    return boolean(true);
  if (MayOverlap)
    return W.Host.let("apart",
                      negate(call(Type::Bool, Intrinsic::ArraysOverlap)));
  W.Effects.Rereads = true;
  return boolean(true);
}

Nest withRepair(ProgramWriter &W, Nest N, Target Device) {
  OrderWatch Watched = watchBand(W.P, N);
  std::optional<Redo> Again;
  if (!Watched.empty())
    Again = Watched.redo(parallelLoopsOf(N));
  // Until the results are stored, their cells hold the starts.
  Substitution Starts;
  for (const Reduction &R : llvm::concat<Reduction>(N.Reductions, N.Scans))
    if (R.Variable && !Watched.empty())
      Starts[R.Variable] = W.startOf(R.Variable);
  if (!Again) {
    Watched.halveTerms(N.Source, Starts);
    N.Repair = Watched.halveTerms(N.Point, Starts);
    return N;
  }
  ExprRef Possible = readsTheSame(W, *Again, allowsAnyOrder(W.P, N));
  // A GPU is too slow at a redo to make one for every NaN.
  if (Device == Target::Cpu && N.Scans.empty())
    Watched.twinSums();
  std::vector<Reduction> Doubts = Watched.open(W.Host);
  confine(Again->Stmts, N.Band[0], N.Band[0].Begin, N.Band[0].End);
  Builder Out(W.P.R.Names);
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
  OrderWatch Watched(W.P, Loop, Own);
  VarSet Itself;
  Itself.insert(varSetBy(Loop));
  std::optional<Redo> Again;
  if (!Watched.empty())
    Again = Watched.redo(Itself);
  Builder Out(W.P.R.Names);
  Body Watching = {Loop};
  if (!Again) {
    Body After = Watched.halveTerms(Watching, Watched.start(Out, true));
    Out.append(Watching);
    Out.append(After);
    return Out.take();
  }
  ExprRef Possible = readsTheSame(
      W, *Again, !N.Owed.ArraysApart || allowsAnyOrder(*Loop.as<For>()));
  if (asInt(Possible))
    Watched.scaleSums();
  llvm::append_range(Reductions, Watched.open(Out));
  Substitution Starts = Watched.start(Out, true);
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
    // Compilers keep the order of all that does not round; own lanes do not.
    if (!needsOwnLanes(Sums))
      llvm::erase_if(Sums, std::not_fn(&Reduction::rounds));
    return repaired(W, N, S, Sums);
  });
}

} // namespace accc::schedule
