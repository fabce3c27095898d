//===- Lanes.cpp - Sums in a CPU's vector lanes ---------------------------===//

#include "Schedule/Loops/Lanes.h"

#include "IR/Intrinsics.h"
#include "Schedule/Loops/OrderWatch.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

bool isShortForLanes(const For &Loop) {
  constexpr int64_t LeastTrips = 16;
  return distance(Loop.End, Loop.Begin).value_or(LeastTrips) < LeastTrips;
}

bool callsScalarMath(const For &Loop) {
  bool Calls = false;
  forEachNode(Loop.Stmts, [&](const ExprRef &E) {
    Calls |= has(E->Callee, trait::Math) && !has(E->Callee, trait::Exact);
  });
  return Calls;
}

/// As a row of a sparse matrix, which is mostly too short to repay gathers.
static bool isSparseRow(const For &Loop) {
  bool Gathers = false;
  forEachRead(Loop.Stmts,
              [&](const ExprRef &E) { Gathers |= readsMemory(E->Ops[0]); });
  return Gathers && readsMemory(Loop.End);
}

/// Twins count too. More in lanes would take the host's compiler minutes.
constexpr size_t MostSums = 128;

void markVectorLoops(Planner &P, Body &List, const Position &At,
                     Reordering &Reordered) {
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
    auto *Loop = S.as<For>();
    if (Loop && !anyStmt(Loop->Stmts, counterOf)) {
      Verdict V = P.judge(S, Here);
      Loop->Hints.Lanes = !isShortForLanes(*Loop) && !isSparseRow(*Loop) &&
                          P.Opts.ReorderFloats && V.parallel() &&
                          !V.Scalars.needsOrder() &&
                          !V.Scalars.Reductions.empty() &&
                          V.Scalars.Reductions.size() <= MostSums &&
                          mayShare(P, S, V.Scalars.Reductions);
      if (Loop->Hints.Lanes)
        Reordered.add(V.Scalars.Reductions, Here.Given);
      continue;
    }
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      markVectorLoops(P, *Inner, Here.into(S, Index), Reordered);
  }
}

std::vector<Location> findVectorSums(Planner &P) {
  Body Marked = P.R.Stmts;
  Reordering OnHost;
  markVectorLoops(P, Marked, P.top(), OnHost);
  std::vector<Location> Sums;
  forEachStmt(Marked, [&](const Stmt &S) {
    // The user's own loop has no watch on its terms.
    if (const auto *Loop = S.as<For>();
        Loop && Loop->Hints.Lanes && !callsScalarMath(*Loop) &&
        OrderWatch(P, S, scalarsOf(*Loop, {}, true).Reductions).empty())
      Sums.push_back(S.Where);
  });
  return Sums;
}

} // namespace accc::schedule
