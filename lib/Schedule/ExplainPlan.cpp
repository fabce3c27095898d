//===- ExplainPlan.cpp - All of a region's remarks, in order --------------===//

#include "IR/Links.h"
#include "IR/Messages.h"
#include "Schedule/Draft.h"
#include "Schedule/Explain.h"
#include "Schedule/FastMath.h"
#include "Schedule/RareBranches.h"

using namespace accc::ir;

namespace accc::schedule {

void addOnce(std::vector<Remark> &To, const std::vector<Remark> &More) {
  for (const Remark &New : More)
    if (llvm::none_of(To, [&](const Remark &Old) {
          return New.kind() != RemarkKind::Kernel && Old.Where == New.Where &&
                 Old.Says == New.Says;
        }))
      To.push_back(New);
}

const Remark *firstObstacle(Stmts List) {
  const Remark *Why = nullptr;
  forEachStmt(List, [&](const Stmt &S) {
    if (!Why && S.is<Obstacle>())
      Why = &S.as<Obstacle>()->Why;
  });
  return Why;
}

Plan explainRefusal(Planner &P) {
  const Remark &Why = *firstObstacle(P.R.Stmts);
  Plan Result;
  Result.Obstacle =
      "line " + std::to_string(Why.Where.Line) + ": " + Why.text();
  Result.Remarks.push_back(
      {P.R.Where,
       msg::RegionIgnored(),
       {{P.R.Where, msg::SeeObstacle(Why.Where.Line, Why.Says)}}});
  addOnce(Result.Remarks, explainLoops(P, {}));
  return Result;
}

static void explainOutcome(Planner &P, Plan &Result, bool InspectorsFit) {
  if (!Result.MayOverlap && Result.Transfers.size() > 1 &&
      llvm::any_of(Result.Transfers,
                   [](auto &T) { return !asInt(T.WriteEnd); }))
    Result.Remarks.push_back({P.R.Where, msg::TestedApart()});
  // Those that accc adds have no line, and remarks of their own.
  forEachStmt(P.R.Stmts, [&](const Stmt &S) {
    const auto *Exit = S.as<Trap>();
    if (Exit && Exit->Why && !standsForObstacle(S))
      addOnce(Result.Remarks, {{S.Where, msg::SendsToHost(Exit->Why)}});
    else if (Exit && Exit->Kind == Trap::Error && S.Where.Line)
      addOnce(Result.Remarks, {{P.R.Where, msg::ErrorBranch()}});
  });
  if (anyStmt(P.R.Stmts, isLackOfRoom))
    Result.Remarks.push_back({P.R.Where, msg::RoomGrows()});
  if (linkedDataIn(P.R.Stmts))
    Result.Remarks.push_back({P.R.Where, msg::FollowsLinks()});
  if (!Result.Offloaded)
    Result.Remarks.push_back({P.R.Where, msg::NoParallelKernels()});
  else if (!Result.Tasks.empty())
    Result.Remarks.push_back({P.R.Where, msg::RunsOnThreadsOrGpu()});
  else if (P.R.Kind == ConstructKind::Kernels)
    Result.Remarks.push_back({P.R.Where, msg::RunsOnCoreOrGpu()});
  if (!InspectorsFit || P.Known.solver().ranOutOfQuota())
    Result.Remarks.push_back({P.R.Where, msg::LimitOfAnalysis()});
}

void explainPlan(Draft &D) {
  std::vector<Remark> &Remarks = D.Result.Remarks;
  // Transfers are listed ahead of tests.
  std::ranges::stable_partition(
      Remarks, [](auto &Said) { return Said.kind() == RemarkKind::Transfer; });
  explainOutcome(D.P, D.Result, D.InspectorsFit);
  explainFastMath(D.P.R, D.Result);
  std::vector<Remark> Kernels = explainKernels(D.Cut, D.OfNests);
  std::vector<Remark> Verdicts = explainLoops(D.P, Kernels);
  foldInlinedLoops(D.P.R, Kernels, Verdicts);
  addOnce(Remarks, Verdicts);
  addOnce(Remarks, D.Prepared);
  addOnce(Remarks, Kernels);
}

} // namespace accc::schedule
