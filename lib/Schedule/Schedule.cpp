//===- Schedule.cpp - The steps that make a plan, in order ----------------===//

#include "Schedule/Schedule.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "Schedule/Checks.h"
#include "Schedule/Divisors.h"
#include "Schedule/Draft.h"
#include "Schedule/Explain.h"
#include "Schedule/Kernels/Repairs.h"
#include "Schedule/Launcher/InPlace.h"
#include "Schedule/Launcher/LaunchTests.h"
#include "Schedule/Launcher/Placement.h"
#include "Schedule/Launcher/Replay.h"
#include "Schedule/Launcher/Steering.h"
#include "Schedule/Launcher/Transfers.h"
#include "Schedule/Loops/Lanes.h"
#include "Schedule/Loops/Prepare.h"
#include "Schedule/Loops/Sorts.h"

using namespace accc::ir;

namespace accc::schedule {

/// Refuses a region with an obstacle. Output is one where \p Form, the region
/// or its outline, may have to be undone.
static void refuseObstacles(Draft &D, Stmts Form) {
  if (contains<Trap>(Form))
    replaceStmts(D.P.R.Stmts, [](Stmt &S) {
      const auto *Call = S.as<Effect>();
      if (Call && has(Call->Callee, trait::Prints)) {
        std::string Name = rowOf(Call->Callee).Name.str();
        S = obstacle(S.Where, msg::CallTo(Name), msg::CannotBeUndone(Name),
                     msg::PrintAfterOrTestBefore());
      }
      return Body{std::move(S)};
    });
  D.Refused = contains<Obstacle>(D.P.R.Stmts);
}

/// The host can fetch from a buffer, but only a kernel knows where a row is.
static void refuseSteeringByRow(Draft &D) {
  const Array *Rows = nullptr;
  forEachRead(D.Result.Gpu.Host, [&](const ExprRef &E) {
    if (E->Memory && E->Memory->Kind == Storage::Rows)
      Rows = E->Memory;
  });
  if (!Rows)
    return;
  D.P.R.Stmts.push_back(obstacle(D.P.R.Where, msg::ControlByRow(Rows->Name),
                                 msg::ControlReadsRows(),
                                 msg::KeepInPlainArray()));
  D.Refused = true;
}

static void cutIntoKernels(Draft &D) {
  D.Cut = outline(D.P, D.Given);
  D.Effects.Reordered = D.Cut.reordered();
  // The kernels that later steps add are sequential.
  D.Result.Offloaded =
      !D.Cut.Kernels.empty() || D.P.R.Kind != ConstructKind::Kernels;
}

static void watchOrder(Draft &D) {
  trapWhereNoRepair(D.P, D.Cut);
  refuseObstacles(D, D.Cut.Stmts);
}

/// Fills in what the plan takes straight from the outline.
static void beginPlan(Draft &D) {
  Plan &Result = D.Result;
  const Options &Opts = D.P.Opts;
  Result.FuseMultiplyAdd = Opts.FuseMultiplyAdd;
  Result.Undoable = contains<Trap>(D.Cut.Stmts);
  Result.MayOverlap =
      Opts.SafePointers || (!D.Cut.Owed.ArraysApart && !D.P.R.AssumesApart);
  Result.ParallelWork = D.Cut.Estimate.ParallelWork;
  Result.SerialWork = D.Cut.Estimate.SerialWork;
  Result.Launches = D.Cut.Estimate.Launches;
  for (const ir::Result &Last : D.P.R.Results)
    Result.LastValues.push_back(
        {Last.Address, substitute(use(Last.Source), D.Scalars.Places)});
}

static Program programFor(Draft &D, Target Device) {
  return writeProgram(D.P, D.Cut, D.Scalars, *D.Parts, Device, D.Maps,
                      D.Effects);
}

static void planInPlace(Draft &D) {
  if (!D.Effects.Rereads)
    allowInPlace(D.P, D.Cut, D.Result);
}

static void planHostSums(Draft &D) {
  if (D.P.R.Kind == ConstructKind::Kernels && D.Result.Offloaded)
    D.Result.VectorSums = findVectorSums(D.P);
}

namespace {

struct Step {
  llvm::StringLiteral Name;
  Product Writes;
  void (*Run)(Draft &);
};

} // namespace

// clang-format off
constexpr Step Steps[] = {
  {"take-sorts",       Product::Region,  [](Draft &D) { D.Given = takeSortMarks(D.P); }},
  {"refuse-obstacles", Product::Region,  [](Draft &D) { refuseObstacles(D, D.P.R.Stmts); }},
  {"guard-reductions", Product::Region,  [](Draft &D) { guardShieldedDivisors(D.P.R.Stmts); }},
  {"privatize",        Product::Region,  [](Draft &D) { llvm::append_range(D.Prepared, privatizeArrays(D.P)); }},
  {"split-pivots",     Product::Region,  [](Draft &D) { llvm::append_range(D.Prepared, splitOffPivots(D.P)); }},

  {"outline",          Product::Outline, cutIntoKernels},
  {"watch-order",      Product::Outline, watchOrder},
  {"place-scalars",    Product::Outline, [](Draft &D) { D.Scalars = place(D.P, D.Cut); }},
  {"find-chunks",      Product::Outline, [](Draft &D) { D.Parts.emplace(D.P, D.Cut, D.Scalars); }},

  {"begin-plan",       Product::Plan,    beginPlan},
  {"gpu-program",      Product::Plan,    [](Draft &D) { D.Result.Gpu = programFor(D, Target::Gpu); }},
  {"cpu-program",      Product::Plan,    [](Draft &D) { D.Result.Cpu = programFor(D, Target::Cpu); }},
  {"refuse-steering",  Product::Plan,    refuseSteeringByRow},
  {"launch-tests",     Product::Plan,    [](Draft &D) { planTests(D.P, D.Cut.Owed.Tests, D.Result); }},
  {"transfers",        Product::Plan,    [](Draft &D) { D.InspectorsFit = planTransfers(D.P, D.Effects.Reordered, D.Result); }},
  {"in-place",         Product::Plan,    planInPlace},
  {"steering",         Product::Plan,    [](Draft &D) { describeSteering(D.P.R, D.Result); }},
  {"chunk-windows",    Product::Plan,    [](Draft &D) { D.Parts->describe(D.Result); }},
  {"replay",           Product::Plan,    [](Draft &D) { D.Result.Replay = writeReplay(D.P.R, D.Result.Transfers); }},
  {"guard-launcher",   Product::Plan,    [](Draft &D) { guardDivisors(D.Result); }},
  {"add-checks",       Product::Plan,    [](Draft &D) { addChecks(D.P.R, D.Result); }},
  {"host-sums",        Product::Plan,    planHostSums},
  {"explain",          Product::Plan,    explainPlan},
};
// clang-format on

std::vector<llvm::StringRef> stepNames() {
  std::vector<llvm::StringRef> Names;
  for (const Step &Each : Steps)
    Names.push_back(Each.Name);
  return Names;
}

Plan plan(Region &R, const Options &Opts, StepObserver AfterStep) {
  Draft D(R, Opts);
  for (const Step &Next : Steps) {
    Next.Run(D);
    D.Latest = Next.Writes;
    AfterStep(Next.Name, D);
    if (D.Refused)
      return explainRefusal(D.P);
  }
  return std::move(D.Result);
}

} // namespace accc::schedule
