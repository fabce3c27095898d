//===- Planner.cpp - What the passes of one region share ------------------===//

#include "Schedule/Planner.h"

#include "Analysis/Accumulations.h"
#include "Analysis/Liveness.h"
#include "IR/Build.h"
#include "Schedule/Loops/Ragged.h"
#include "Schedule/Loops/Watch.h"

#include "llvm/ADT/STLExtras.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

Site Site::into(const Stmt &S, unsigned Index) const {
  return {Around.into(S, Index), liveInside(S, Live)};
}

std::vector<Site> Site::ofEach(Stmts List) const {
  std::vector<Site> Sites;
  for (VarSet &After : liveAfterEach(List, Live))
    Sites.push_back({Around, std::move(After)});
  return Sites;
}

static bool isUnordered(const Stmt &S) {
  const auto *Loop = S.as<For>();
  return Loop && (Loop->Hints.Independent || !Loop->Hints.Reductions.empty());
}

bool Planner::allowsAnyOrder(const Stmt &Loop) const {
  return isUnordered(Loop) && llvm::is_contained(InAnyOrder, Loop.Where);
}

Planner::Planner(Region &R, const Options &Opts) : R(R), Opts(Opts), Known(R) {
  forEachStmt(R.Stmts, [&](const Stmt &S) {
    if (isUnordered(S))
      InAnyOrder.push_back(S.Where);
    if (const auto *Loop = S.as<For>())
      for (const ReductionClause &Clause : Loop->Hints.Reductions)
        if (Clause.Memory)
          Reduced.insert(Clause.Memory);
  });
}

Site Planner::top() const {
  Site Top;
  for (const Result &Out : R.Results)
    Top.Live.insert(Out.Source);
  return Top;
}

bool isKeptSequential(const For &Loop) {
  const LoopHints &Hints = Loop.Hints;
  return (Hints.Seq || Hints.Host) && !Hints.Gang && !Hints.Worker &&
         !Hints.Vector;
}

/// `independent` does not speak for an array that a reduction clause names, nor
/// for one of which each gang was promised a copy.
bool Planner::isAsserted(const For &Loop, const Array *Memory) const {
  const LoopHints &Hints = Loop.Hints;
  bool WithinGang = !Hints.Gang && (Hints.Worker || Hints.Vector);
  bool PerGang = R.Kind == ConstructKind::Parallel &&
                 Memory->Kind == Storage::Private && !WithinGang;
  return !Reduced.contains(Memory) && !PerGang;
}

static std::string keyOf(const Stmt &Loop, const Path &Around) {
  std::string Key = analysis::keyOf(Around.conditions());
  forEachStmt(Loop, [&](const Stmt &S) {
    Key += '|' + std::to_string(S.Node.index()) + analysis::keyOf(exprsOf(S));
    if (const Var *V = varSetBy(S))
      Key += analysis::keyOf(use(V));
    for (const Body *Inner : bodiesOf(S))
      Key += ',' + std::to_string(Inner->size());
  });
  return Key;
}

/// The update that is all that the For \p S does to \p Memory, but for reads of
/// what it never writes, such as the other members of a struct.
static std::optional<Update> updateOf(Knowledge &Known, const Stmt &S,
                                      const Path &Around, const Array *Memory) {
  std::vector<ExprRef> Reads;
  std::optional<Update> Step = onlyUpdates(S.as<For>()->Stmts, Memory, &Reads);
  if (!Step || Reads.empty())
    return Step;
  auto Feeds = [&](const Access &Write, const Access &Read) {
    return Write.Writes &&
                   llvm::any_of(Reads,
                                [&](auto &E) { return same(E, Read.Place); })
               ? boolean(true)
               : nullptr;
  };
  Tests Needed;
  bool Apart = Dependences(Known, S, Around).find(Feeds, Needed).empty();
  return Apart && Needed.empty() ? Step : std::nullopt;
}

Verdict Planner::judge(const Stmt &S, const Site &At) {
  const For &Loop = *S.as<For>();
  Verdict Result;
  Result.Forbidden = R.Kind == ConstructKind::Serial ||
                     isKeptSequential(Loop) || leaves(Loop.Stmts) ||
                     contains<Obstacle>(Loop.Stmts) ||
                     (!Loop.Hints.Independent && contains<Effect>(Loop.Stmts));
  if (Result.Forbidden)
    return Result;
  Result.Scalars = scalarsOf(Loop, At.Live, Opts.ReorderFloats);

  ArraySet Shared = arraysWritten(Loop.Stmts);
  Shared.set_subtract(arraysDeclared(Loop.Stmts));
  if (Loop.Hints.Independent) {
    ArraySet Plain = plainlyShared(Known, S);
    Shared.remove_if([&](const Array *A) {
      return isAsserted(Loop, A) && !Plain.contains(A);
    });
  }
  Result.Proved = !Loop.Hints.Independent;
  if (Shared.empty())
    return Result;

  auto [Entry, IsNew] = Carried.try_emplace(keyOf(S, At.Around));
  auto &[Collisions, Tests] = Entry->second;
  if (IsNew) {
    Collisions = carriedBy(Known, S, At.Around, Tests);
    llvm::erase_if(Collisions, [&](const Collision &C) {
      return keepsToItsRow(*this, Loop, C.memory(), boolean(true));
    });
  }
  Result.Needed = Tests;
  for (const Collision &C : Collisions) {
    if (!Shared.contains(C.memory()))
      continue;
    Result.Collisions.push_back(C);
    std::optional<Update> Step = updateOf(Known, S, At.Around, C.memory());
    // Nothing would notice a product of elements that leaves its range.
    if (Step &&
        ((Opts.ReorderFloats &&
          (Step->Operator != ReductionOp::Mul || allowsAnyOrder(S))) ||
         Reduced.contains(C.memory()) || !Step->rounds(C.First.Place->Ty)))
      Result.Updates.insert({C.memory(), *Step});
  }
  return Result;
}

void Planner::noteReordered(llvm::ArrayRef<Reduction> Sums) {
  for (const Reduction &Sum : Sums)
    if (Sum.Variable && Sum.Step.rounds(Sum.Variable->Ty))
      noteReordered(Sum.Variable);
}

void Planner::noteReordered(const Var *Sum) {
  Reordered.insert(Sum);
  if (const Array *Home = Homes.lookup(Sum))
    ReorderedArrays.insert(Home);
}

bool isShortForLanes(const For &Loop) {
  constexpr int64_t LeastTrips = 16;
  return distance(Loop.End, Loop.Begin).value_or(LeastTrips) < LeastTrips;
}

void markVectorLoops(Planner &P, Body &List, const Site &At) {
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
    auto *Loop = S.as<For>();
    if (Loop && !contains<For>(Loop->Stmts)) {
      Verdict V = P.judge(S, Here);
      Loop->Hints.Lanes = !isShortForLanes(*Loop) && P.Opts.ReorderFloats &&
                          V.parallel() && !V.Scalars.needsOrder() &&
                          !V.Scalars.Reductions.empty() &&
                          mayShare(P, S, V.Scalars.Reductions);
      if (Loop->Hints.Lanes)
        P.noteReordered(V.Scalars.Reductions);
      continue;
    }
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      markVectorLoops(P, *Inner, Here.into(S, Index));
  }
}

} // namespace accc::schedule
