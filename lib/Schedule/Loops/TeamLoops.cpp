//===- TeamLoops.cpp - The inner loops that a work-group can share --------===//

#include "Schedule/Loops/Nest.h"

#include "Analysis/Liveness.h"
#include "IR/Build.h"
#include "Schedule/Loops/OrderWatch.h"
#include "Schedule/Loops/Shape.h"
#include "Schedule/Loops/TeamLevels.h"

#include "llvm/ADT/SetOperations.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A shorter loop is not worth a barrier.
constexpr int64_t MinTrips = 16;

static bool isShort(const For &Loop) {
  return distance(Loop.End, Loop.Begin).value_or(MinTrips) < MinTrips;
}

/// The loop that ends \p Outer, if only memory could keep it from being a
/// further level of the team loop \p Top.
static const For *nextLevel(const For &Top, llvm::ArrayRef<Reduction> Sums,
                            const For &Outer) {
  const For *Inner =
      Outer.Stmts.empty() ? nullptr : Outer.Stmts.back().as<For>();
  if (!Inner || isShort(*Inner))
    return nullptr;
  // What stands between the two is run again for each inner iteration.
  Stmts Between = Stmts(Outer.Stmts).drop_back();
  if (!llvm::all_of(Between,
                    [](const Stmt &S) {
                      return S.is<Assign>() ||
                             (S.is<Declare>() && !S.as<Declare>()->Memory);
                    }) ||
      llvm::set_intersects(arraysUsed(Between), arraysWritten(Top.Stmts)))
    return nullptr;
  VarSet Changing = varsWritten(Top.Stmts), Joined;
  for (const Reduction &R : Sums) {
    Joined.insert(R.Variable);
    Joined.insert_range(R.Riders);
  }
  VarSet Carried = exposedIn(Inner->Stmts);
  Carried.set_subtract(Joined);
  Changing.insert(Top.Counter);
  auto IsFixed = [&](const ExprRef &Bound) {
    return isSpeculatable(Bound) && !mentions(Bound, Changing);
  };
  if (!IsFixed(Inner->Begin) || !IsFixed(Inner->End) ||
      llvm::set_intersects(Joined, varsUsed(Between)) ||
      llvm::set_intersects(Carried, varsWritten(Inner->Stmts)) ||
      llvm::set_intersects(varsWritten(Between), varsWritten(Inner->Stmts)))
    return nullptr;
  // An outer loop that walks memory in order is better shared alone.
  double Strided = stridedShare(Top.Stmts, Outer.Counter);
  return Strided > 0 && stridedShare(Top.Stmts, Inner->Counter) <= Strided
             ? Inner
             : nullptr;
}

/// Notes among the facts of \p N which levels the loop \p Top has. Returns
/// whether there are several.
static bool proveLevels(Planner &P, Nest &N, const Stmt &Top,
                        llvm::ArrayRef<Reduction> Sums, Position At) {
  const Stmt *Outer = &Top;
  while (const For *Inner =
             nextLevel(*Top.as<For>(), Sums, *Outer->as<For>())) {
    const Body &Inside = Outer->as<For>()->Stmts;
    At = At.into(*Outer);
    Verdict V = P.judge(Inside.back(), At);
    if (!V.parallel()) {
      N.AtPoint.Given.Parallel.remove(Inner->Counter);
      break;
    }
    N.AtPoint.Given.Parallel.insert(Inner->Counter);
    N.Owed.add(V.Owed);
    N.Owed.ArraysApart |=
        hasEffects(Top) && !arraysUsed(Stmts(Inside).drop_back()).empty();
    Outer = &Inside.back();
  }
  return Outer != &Top;
}

static void search(Planner &P, Nest &N, Stmts List, const Position &At) {
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
    const auto *Loop = S.as<For>();
    if (Loop && (!isShort(*Loop) || contains<For>(Loop->Stmts)))
      if (Verdict V = P.judge(S, Here);
          V.parallel() && mayShare(P, S, V.Scalars.Reductions) &&
          (proveLevels(P, N, S, V.Scalars.Reductions, Here) ||
           !isShort(*Loop))) {
        N.TeamLoops[Loop->Counter] = V.Scalars.Reductions;
        N.Owed.add(V.Owed);
        continue;
      }
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      search(P, N, *Inner, Here.into(S, Index));
  }
}

void findTeamLoops(Planner &P, Nest &N) {
  // All work-items of a group must reach each barrier.
  if (contains<Trap>(N.Point) || leaves(N.Point) || !N.Updates.empty())
    return;
  search(P, N, N.Point, N.AtPoint);
}

llvm::SmallVector<const For *, 2> levelsOf(const Nest &N, const For &Loop) {
  llvm::SmallVector<const For *, 2> Levels = {&Loop};
  const std::vector<Reduction> &Sums = N.TeamLoops.at(Loop.Counter);
  while (const For *Inner = nextLevel(Loop, Sums, *Levels.back())) {
    if (!N.AtPoint.Given.Parallel.contains(Inner->Counter))
      break;
    Levels.push_back(Inner);
  }
  return Levels;
}

VarSet innerLevelsOf(const Nest &N) {
  VarSet Counters;
  forEachStmt(N.Point, [&](const Stmt &S) {
    if (!N.isTeamLoop(S))
      return;
    auto Levels = levelsOf(N, *S.as<For>());
    for (const For *Level : llvm::drop_begin(Levels))
      Counters.insert(Level->Counter);
  });
  return Counters;
}

bool hasLengthInData(const Nest &N) {
  VarSet Loaded;
  return anyStmt(N.Point, [&](const Stmt &S) {
    auto IsData = [&](const ExprRef &E) {
      return readsMemory(E) || mentions(E, Loaded);
    };
    if (const auto *Set = S.as<Assign>(); Set && IsData(Set->Value))
      Loaded.insert(Set->Target);
    return N.isTeamLoop(S) && llvm::any_of(exprsOf(S), IsData);
  });
}

} // namespace accc::schedule
