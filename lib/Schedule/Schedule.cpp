//===- Schedule.cpp - The steps that make a plan, in order ----------------===//

#include "Schedule/Schedule.h"

#include "IR/Links.h"
#include "Schedule/Checks.h"
#include "Schedule/Divisors.h"
#include "Schedule/Draft.h"
#include "Schedule/Explain.h"
#include "Schedule/Kernels/Repairs.h"
#include "Schedule/Launcher/InPlace.h"
#include "Schedule/Launcher/LaunchTests.h"
#include "Schedule/Launcher/Replay.h"
#include "Schedule/Launcher/SerialKernels.h"
#include "Schedule/Launcher/Steering.h"
#include "Schedule/Launcher/Transfers.h"
#include "Schedule/LinkRuns.h"
#include "Schedule/Loops/BlockSizes.h"
#include "Schedule/Loops/Lanes.h"
#include "Schedule/Loops/Prepare.h"
#include "Schedule/Obstacles.h"
#include "Schedule/Repeats.h"
#include "Schedule/WorkCounts.h"

using namespace accc::ir;

namespace accc::schedule {

static bool prepare(Draft &D, std::vector<Remark> (*Rewrite)(Planner &)) {
  std::vector<Remark> Changes = Rewrite(D.P);
  llvm::append_range(D.Prepared, Changes);
  return !Changes.empty();
}

static bool sizeBlocks(Draft &D) {
  D.BlockSizes = measureBlocks(D.P);
  return !D.BlockSizes.empty();
}

static void cutIntoKernels(Draft &D) {
  D.Cut = outline(D.P);
  limitBlocks(D.Cut, D.BlockSizes, D.P.R.Where);
  D.Effects.Reordered = D.Cut.reordered();
  // The kernels that later steps add are sequential.
  D.Result.Offloaded =
      !D.Cut.Kernels.empty() || D.P.R.Kind != ConstructKind::Kernels;
}

static bool watchOrder(Draft &D) {
  bool Changed = trapWhereNoRepair(D.P, D.Cut);
  return refuseObstacles(D, D.Cut.Stmts) || Changed;
}

static bool placeScalars(Draft &D) {
  size_t Kernels = D.Cut.Kernels.size();
  D.Scalars = makeSerialKernels(D.P, D.Cut);
  return D.Scalars.Memory || D.Cut.Kernels.size() > Kernels;
}

/// Fills in what the plan takes straight from the outline.
static void beginPlan(Draft &D) {
  Plan &Result = D.Result;
  const Options &Opts = D.P.Opts;
  Result.FuseMultiplyAdd = Opts.FuseMultiplyAdd;
  Result.Approximate = Opts.Approximate;
  Result.Undoable = contains<Trap>(D.Cut.Stmts) || linkedDataIn(D.Cut.Stmts);
  Result.MayOverlap =
      Opts.SafePointers || (!D.Cut.Owed.ArraysApart && !D.P.R.AssumesApart);
  Result.ParallelWork = D.Cut.Estimate.ParallelWork;
  Result.SerialWork = D.Cut.Estimate.SerialWork;
  Result.Launches = D.Cut.Estimate.Launches;
  Result.ThreadsWork = D.Cut.Estimate.ThreadsWork;
  Result.OneThreadWork = D.Cut.Estimate.OneThreadWork;
  for (const ir::Result &Last : D.P.R.Results)
    Result.LastValues.push_back(
        {Last.Address, substitute(use(Last.Source), D.Scalars.Places)});
}

template <Target Device> static void writeProgramFor(Draft &D) {
  (Device == Target::Gpu ? D.Result.Gpu : D.Result.Cpu) = writeProgram(
      D.P, D.Cut, D.Scalars, *D.Parts, Device, D.OfNests, D.Effects);
}

static bool planTasks(Draft &D) {
  auto Nests = llvm::make_second_range(D.Cut.Kernels);
  if (llvm::all_of(Nests, [](const Nest &N) { return N.Band.empty(); }) &&
      (!D.P.Opts.AsksDevice || D.P.R.Kind == ConstructKind::Kernels))
    return false;
  D.Result.Tasks = D.Result.Cpu.Kernels;
  D.Result.SumsFloats = llvm::any_of(Nests, [](const Nest &N) {
    return N.sumsFloats() || !N.roundedUpdates().empty();
  });
  return true;
}

static bool planLaunchTests(Draft &D) {
  planTests(D.P, D.Cut.Owed.Tests, D.Result);
  return !D.Result.Prologue.empty();
}

static void planData(Draft &D) {
  D.InspectorsFit = planTransfers(D.P, D.Effects.Reordered, D.Result);
}

static bool planInPlace(Draft &D) {
  if (D.Effects.Rereads || D.Result.MayOverlap)
    return false;
  allowInPlace(D.P, D.Cut, D.Result);
  return D.Result.MayOverlap;
}

static bool planSteering(Draft &D) {
  describeSteering(D.P.R, D.Result);
  return D.Result.Repeats;
}

static bool planWindows(Draft &D) {
  D.Parts->describe(D.Result);
  return !D.Parts->empty();
}

static void planReplay(Draft &D) {
  D.Result.Replay = writeReplay(D.P.R, D.Result.Transfers);
}

static bool planHostSums(Draft &D) {
  if (D.P.R.Kind == ConstructKind::Kernels && D.Result.Offloaded)
    D.Result.VectorSums = findVectorSums(D.P);
  return !D.Result.VectorSums.empty();
}

/// For a step that writes a part which every plan has.
template <void Write(Draft &)> static bool always(Draft &D) {
  Write(D);
  return true;
}

namespace {

struct Step {
  llvm::StringLiteral Name;
  Product Writes;
  /// Returns whether it changed anything.
  bool (*Run)(Draft &);
};

} // namespace

// clang-format off
constexpr Step Steps[] = {
  {"refuse-obstacles", Product::Region,  [](Draft &D) { return refuseObstacles(D, D.P.R.Stmts); }},
  {"guard-reductions", Product::Region,  [](Draft &D) { return guardShieldedDivisors(D.P.R.Stmts); }},
  {"measure-blocks",   Product::Region,  sizeBlocks},
  {"privatize",        Product::Region,  [](Draft &D) { return prepare(D, privatizeArrays); }},
  {"drop-originals",   Product::Region,  [](Draft &D) { return dropUnusedArrays(D.P.R.Stmts); }},
  {"split-pivots",     Product::Region,  [](Draft &D) { return prepare(D, splitOffPivots); }},

  {"outline",          Product::Outline, always<cutIntoKernels>},
  {"watch-order",      Product::Outline, watchOrder},
  {"place-scalars",    Product::Outline, placeScalars},
  {"find-chunks",      Product::Outline, [](Draft &D) { return !D.Parts.emplace(D.P, D.Cut, D.Scalars).empty(); }},

  {"begin-plan",       Product::Plan,    always<beginPlan>},
  {"gpu-program",      Product::Plan,    always<writeProgramFor<Target::Gpu>>},
  {"cpu-program",      Product::Plan,    always<writeProgramFor<Target::Cpu>>},
  {"tasks",            Product::Plan,    planTasks},
  {"refuse-steering",  Product::Plan,    refuseSteeringByRow},
  {"launch-tests",     Product::Plan,    planLaunchTests},
  {"transfers",        Product::Plan,    always<planData>},
  {"in-place",         Product::Plan,    planInPlace},
  {"steering",         Product::Plan,    planSteering},
  {"chunk-windows",    Product::Plan,    planWindows},
  {"replay",           Product::Plan,    always<planReplay>},
  {"guard-launcher",   Product::Plan,    [](Draft &D) { return guardDivisors(D.Result); }},
  {"add-checks",       Product::Plan,    [](Draft &D) { return addChecks(D.P.R, D.Result); }},
  {"count-work",       Product::Plan,    [](Draft &D) { return countWork(D.P.R, D.Result); }},
  {"share-look-ups",   Product::Plan,    [](Draft &D) { return shareLookUps(D.P.R, D.Result); }},
  {"name-repeats",     Product::Plan,    [](Draft &D) { return nameRepeats(D.P.R.Names, D.Result); }},
  {"host-sums",        Product::Plan,    planHostSums},
  {"explain",          Product::Plan,    always<explainPlan>},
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
    bool Changed = Next.Run(D);
    D.Latest = Next.Writes;
    AfterStep(Next.Name, Changed, D);
    if (D.Refused)
      return explainRefusal(D.P);
  }
  return std::move(D.Result);
}

} // namespace accc::schedule
