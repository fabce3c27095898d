//===- TeamLoops.cpp - The inner loops that a work-group can share --------===//

#include "Schedule/Loops/Nest.h"

#include "IR/Build.h"
#include "Schedule/Loops/OrderWatch.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A shorter loop is not worth a barrier.
constexpr int64_t MinTrips = 16;

static void search(Planner &P, Nest &N, Stmts List, const Position &At) {
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
    const auto *Loop = S.as<For>();
    if (Loop && distance(Loop->End, Loop->Begin).value_or(MinTrips) >= MinTrips)
      if (Verdict V = P.judge(S, Here);
          V.parallel() && mayShare(P, S, V.Scalars.Reductions)) {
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
