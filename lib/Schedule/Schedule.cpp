//===- Schedule.cpp - The passes that make a plan, in order ---------------===//

#include "Schedule/Schedule.h"

#include "IR/Calls.h"
#include "IR/Parts.h"
#include "Schedule/Checks.h"
#include "Schedule/Divisors.h"
#include "Schedule/Explain.h"
#include "Schedule/Kernels/Repairs.h"
#include "Schedule/Launcher/InPlace.h"
#include "Schedule/Launcher/Placement.h"
#include "Schedule/Launcher/Replay.h"
#include "Schedule/Launcher/Steering.h"
#include "Schedule/Launcher/Transfers.h"
#include "Schedule/Loops/Lanes.h"
#include "Schedule/Loops/Prepare.h"
#include "Schedule/Loops/Sorts.h"
#include "Schedule/Loops/Watch.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static void addOnce(std::vector<Remark> &To, const std::vector<Remark> &More) {
  for (const Remark &New : More)
    if (llvm::none_of(To, [&](const Remark &Old) {
          return New.Kind != RemarkKind::Kernel && Old.Where == New.Where &&
                 Old.Text == New.Text;
        }))
      To.push_back(New);
}

static Plan stayOnHost(Planner &P) {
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

/// The size of the I64 \p E, or more, as an F64.
static ExprRef magnitudeOf(const ExprRef &E) {
  if (E->Kind == Op::Mul)
    return magnitudeOf(E->Ops[0]) * magnitudeOf(E->Ops[1]);
  if (llvm::is_contained({Op::Add, Op::Sub, Op::Min, Op::Max}, E->Kind))
    return magnitudeOf(E->Ops[0]) + magnitudeOf(E->Ops[1]);
  return call(Type::F64, "fabs", {cast(Type::F64, E)});
}

/// Whether a product of unknowns in \p E overflows, and so could pass any test.
static ExprRef productOverflows(const ExprRef &E) {
  if (E->Kind == Op::Mul && E->Ty == Type::I64 && !asInt(E->Ops[0]) &&
      !asInt(E->Ops[1]))
    return le(real(0x1p62), magnitudeOf(E));
  ExprRef Overflows = boolean(false);
  for (const ExprRef &Operand : eagerOperands(E))
    Overflows = either(Overflows, productOverflows(Operand));
  return Overflows;
}

static void planTests(Planner &P, const Outline &Cut, Plan &Result) {
  Tests All = P.R.Assumptions;

  addTests(All, Cut.Owed.Tests);
  Builder Out(P.R.Names);
  for (const Assumption &Test : All) {
    if (!P.Known.solver().mayHold({negate(Test.Holds)}))
      continue;
    Out.when(either(productOverflows(Test.Holds), negate(Test.Holds)), [&] {
      Out.add(
          Effect{builtin::Decline, {}, "a launch test failed: " + Test.Text});
    });
    addOnce(Result.Remarks,
            {{RemarkKind::Test, P.R.Where, "Tested at launch: " + Test.Text}});
  }
  Result.Prologue = Out.take();
}

static void explainOutcome(Planner &P, Plan &Result, bool PassesFit) {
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
  if (!PassesFit || P.Known.solver().ranOutOfQuota())
    Result.Remarks.push_back({RemarkKind::Schedule, P.R.Where,
                              "The analysis reached its limit, and took the "
                              "cautious answer in places"});
}

static std::vector<Location> findVectorSums(Planner &P) {
  Body Marked = P.R.Stmts;
  Reordering OnHost;
  markVectorLoops(P, Marked, P.top(), OnHost);
  std::vector<Location> Sums;
  forEachStmt(Marked, [&](const Stmt &S) {
    // The user's own loop has no watch on its terms.
    if (const auto *Loop = S.as<For>();
        Loop && Loop->Hints.Lanes &&
        Watch(P, S, scalarsOf(*Loop, {}, true).Reductions).empty())
      Sums.push_back(S.Where);
  });
  return Sums;
}

static void refuseOutputBeforeErrors(Body &List, bool Traps) {
  if (Traps)
    replaceStmts(List, [](Stmt &S) {
      if (const Effect *Call = asEffect(S, "printf"))
        S = obstacle(S.Where,
                     "Call to '" + Call->Callee + "' prevents parallelization",
                     "'" + Call->Callee +
                         "' cannot be undone if an error branch is taken",
                     "Print after the region, or test for the error before it");
      return Body{std::move(S)};
    });
}

/// The host can fetch from a buffer, but only a kernel knows where a row is.
static std::optional<Stmt> findSteeringByRow(Stmts Host, Location Where) {
  std::optional<Stmt> Found;
  forEachRead(Host, [&](const ExprRef &E) {
    if (E->Memory && E->Memory->Kind == Storage::Rows)
      Found = obstacle(Where,
                       "Control by '" + E->Memory->Name +
                           "' prevents parallelization",
                       "A condition or bound outside the parallel loops reads "
                       "through a table of pointers",
                       "Keep that value in a plain array");
  });
  return Found;
}

Plan plan(Region &R, const Options &Opts) {
  Planner P(R, Opts);
  Facts Given = takeSortMarks(P);
  refuseOutputBeforeErrors(R.Stmts, contains<Trap>(R.Stmts));
  if (contains<Obstacle>(R.Stmts))
    return stayOnHost(P);

  guardShieldedDivisors(R.Stmts);
  std::vector<Remark> Prepared = privatizeArrays(P);
  llvm::append_range(Prepared, splitOffPivots(P));
  Outline Cut = outline(P, Given);
  KernelEffects Effects = {Cut.reordered()};
  trapWhereNoRepair(P, Cut);
  refuseOutputBeforeErrors(R.Stmts, contains<Trap>(Cut.Stmts));
  if (contains<Obstacle>(R.Stmts))
    return stayOnHost(P);

  Plan Result;
  Result.Offloaded = !Cut.Kernels.empty() || R.Kind != ConstructKind::Kernels;
  Result.FuseMultiplyAdd = Opts.FuseMultiplyAdd;
  Result.Undoable = contains<Trap>(Cut.Stmts);
  Result.MayOverlap =
      Opts.SafePointers || (!Cut.Owed.ArraysApart && !R.AssumesApart);
  Result.ParallelWork = Cut.Estimate.ParallelWork;
  Result.SerialWork = Cut.Estimate.SerialWork;
  Result.Launches = Cut.Estimate.Launches;

  Cells Scalars = place(P, Cut);
  Chunks Parts(P, Cut, Scalars);
  Mappings Maps;
  Result.Gpu = writeProgram(P, Cut, Scalars, Parts, Target::Gpu, Maps, Effects);
  Result.Cpu = writeProgram(P, Cut, Scalars, Parts, Target::Cpu, Maps, Effects);
  if (std::optional<Stmt> Blocked =
          findSteeringByRow(Result.Gpu.Host, R.Where)) {
    R.Stmts.push_back(*Blocked);
    return stayOnHost(P);
  }
  for (const ir::Result &Last : R.Results)
    Result.LastValues.push_back(
        {Last.Address, substitute(use(Last.Source), Scalars.Places)});
  planTests(P, Cut, Result);
  bool PassesFit = planTransfers(P, Effects.Reordered, Result);
  if (!Effects.Rereads)
    allowInPlace(P, Cut, Result);
  describeSteering(R, Result);
  Parts.describe(Result);
  Result.Replay = writeReplay(R, Result.Transfers);
  guardDivisors(Result);
  addChecks(R, Result);
  if (R.Kind == ConstructKind::Kernels && Result.Offloaded)
    Result.VectorSums = findVectorSums(P);

  // Transfers are listed ahead of tests.
  std::ranges::stable_partition(Result.Remarks, [](auto &Said) {
    return Said.Kind == RemarkKind::Transfer;
  });
  explainOutcome(P, Result, PassesFit);
  std::vector<Remark> Kernels = explainKernels(Cut, Maps);
  addOnce(Result.Remarks, explainLoops(P, Kernels));
  addOnce(Result.Remarks, Prepared);
  addOnce(Result.Remarks, Kernels);
  return Result;
}

} // namespace accc::schedule
