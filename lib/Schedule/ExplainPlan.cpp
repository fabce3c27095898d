//===- ExplainPlan.cpp - All of a region's remarks, in order --------------===//

#include "Schedule/Draft.h"
#include "Schedule/Explain.h"

using namespace accc::ir;

namespace accc::schedule {

void addOnce(std::vector<Remark> &To, const std::vector<Remark> &More) {
  for (const Remark &New : More)
    if (llvm::none_of(To, [&](const Remark &Old) {
          return New.Kind != RemarkKind::Kernel && Old.Where == New.Where &&
                 Old.Text == New.Text;
        }))
      To.push_back(New);
}

Plan explainRefusal(Planner &P) {
  Plan Result;
  forEachStmt(P.R.Stmts, [&](const Stmt &S) {
    if (const auto *Blocked = S.as<Obstacle>();
        Blocked && Result.Obstacle.empty())
      Result.Obstacle = "line " + std::to_string(Blocked->Why.Where.Line) +
                        ": " + Blocked->Why.Text;
  });
  Result.Remarks.push_back(
      {RemarkKind::Refusal,
       P.R.Where,
       "Accelerator region ignored: it runs on the host",
       {{RemarkKind::Cause, P.R.Where, "See " + Result.Obstacle}}});
  addOnce(Result.Remarks, explainLoops(P, {}));
  return Result;
}

static void explainOutcome(Planner &P, Plan &Result, bool InspectorsFit) {
  if (!Result.MayOverlap && Result.Transfers.size() > 1 &&
      llvm::any_of(Result.Transfers,
                   [](auto &T) { return !asInt(T.WriteEnd); }))
    Result.Remarks.push_back(
        {RemarkKind::Test, P.R.Where,
         "Tested at launch: no array that is written overlaps another"});
  if (contains<Trap>(P.R.Stmts))
    Result.Remarks.push_back(
        {RemarkKind::Test, P.R.Where,
         "If an error branch is taken, the host runs the region again"});
  if (!Result.Offloaded)
    Result.Remarks.push_back({RemarkKind::Refusal, P.R.Where,
                              "No parallel kernels found: the region runs on "
                              "the host, unless its data is on the device"});
  if (!InspectorsFit || P.Known.solver().ranOutOfQuota())
    Result.Remarks.push_back({RemarkKind::Schedule, P.R.Where,
                              "The analysis reached its limit, and took the "
                              "cautious answer in places"});
}

void explainPlan(Draft &D) {
  std::vector<Remark> &Remarks = D.Result.Remarks;
  // Transfers are listed ahead of tests.
  std::ranges::stable_partition(
      Remarks, [](auto &Said) { return Said.Kind == RemarkKind::Transfer; });
  explainOutcome(D.P, D.Result, D.InspectorsFit);
  std::vector<Remark> Kernels = explainKernels(D.Cut, D.Maps);
  addOnce(Remarks, explainLoops(D.P, Kernels));
  addOnce(Remarks, D.Prepared);
  addOnce(Remarks, Kernels);
}

} // namespace accc::schedule
