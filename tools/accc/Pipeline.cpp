//===- Pipeline.cpp - The passes that a region goes through ---------------===//

#include "Pipeline.h"

#include "Job.h"
#include "StepMonitor.h"

#include "CodeGen/CodeGen.h"
#include "CodeGen/WorkFunction.h"
#include "IR/Build.h"
#include "IR/Certainty.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/Print.h"
#include "IR/Verify.h"
#include "IR/Walk.h"
#include "Normalize/Normalize.h"
#include "Schedule/RareBranches.h"
#include "Schedule/Schedule.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;

namespace accc::tool {
namespace {

/// The passes go on without the routines, for a link that does not bring them.
void awaitRoutines(Job &J) {
  if (!link::symbolsCalledBy(J.Region).empty() && !J.Symbol.empty() &&
      !ir::unguardedObstacleIn(J.Region.Stmts)) {
    J.Waiting = link::packRegion(J.Region, J.Source.str() + J.Symbol);
    J.Waiting->MaySplit = J.Tries.MaySplit;
    J.Waiting->SharedLoops = J.Tries.SharedLoops;
    if (J.Tries.Progress)
      J.Waiting->LoopWithProgress = J.Tries.Progress->Loop;
  }
  link::refuseCalls(J.Region);
}

void normalize(Job &J) {
  StepMonitor Monitor(J.Opts, J.Region);
  J.Heap.note(J.Region);
  J.AsksDevice = ir::anyCall(J.Region.Stmts, ir::trait::AsksDevice);
  J.Normalized = norm::normalize(J.Region, Monitor,
                                 {J.Follows, J.Tries.Rare, J.GuessesAliases});
  J.Fault = Monitor.fault();
}

void concede(Job &J) {
  J.Heap.locate(J.Region);
  J.Walked.locate(J.Region.Stmts);
  J.HasRareBranches = ir::anyStmt(J.Region.Stmts, schedule::standsForObstacle);
  J.RareBranches = schedule::sortRareBranches(J.Region);
  if (J.Tries.Progress && !keepsInvariants(J.Region))
    J.Plan.Obstacle = "it changes what its progress lines print";
  else if (J.HasRareBranches && J.Tries.MaySplit &&
           ir::contains<ir::Obstacle>(J.Region.Stmts))
    J.Plan.Obstacle = "it has host statements";
}

void plan(Job &J) {
  if (!J.Plan.Obstacle.empty())
    return;
  StepMonitor Monitor(J.Opts, J.Region);
  schedule::Options Wanted = J.Opts.Schedule;
  Wanted.AsksDevice = J.AsksDevice;
  J.Plan = schedule::plan(J.Region, Wanted, Monitor);
  J.Fault = Monitor.fault();
}

/// The caller makes another attempt if a branch or a progress line is refused.
void weighConcessions(Job &J) {
  ir::Body Stray;
  if (J.Tries.MaySplit)
    Stray = J.Heap.refuseStray(J.Plan.Remarks);
  if (Stray.empty() && (J.Tries.MaySplit || J.IsImplied))
    Stray = J.Walked.refuseStray(J.Plan.Remarks);
  if (J.Plan.Obstacle.empty() && !Stray.empty()) {
    J.Region.Stmts.insert(J.Region.Stmts.begin(), Stray.begin(), Stray.end());
    plan(J);
  }
  erase_if(J.Plan.Remarks,
           [&](const ir::Remark &R) { return J.Heap.isAboutInsides(R); });
  if (!J.Plan.Obstacle.empty())
    return;
  std::vector<ir::Remark> Said = J.Heap.explain();
  for (const schedule::RareBranch &Branch : J.RareBranches) {
    if (J.Tries.MaySplit && !isAnyParallel(Branch.Loops, J.Plan.Remarks))
      J.Plan.Obstacle = "it has host statements";
    Said.push_back(Branch.Said);
  }
  if (const frontend::ProgressLines *Lines = J.Tries.Progress) {
    if (!isAnyParallel(Lines->Loop, J.Plan.Remarks))
      J.Plan.Obstacle = "its progress lines are in a sequential loop";
    Said.push_back({Lines->Loop, msg::ProgressAfterwards()});
  }
  for (const ir::Remark &New : Said)
    if (none_of(J.Plan.Remarks, [&](const ir::Remark &Old) {
          return Old.Where.Line == New.Where.Line && Old.Says == New.Says;
        }))
      J.Plan.Remarks.push_back(New);
}

void compareWithOpenMP(Job &J) {
  for (const ir::Location &Loop : J.Tries.SharedLoops) {
    if (J.Plan.Obstacle.empty() && isAnyParallel(Loop, J.Plan.Remarks))
      continue;
    if (J.Plan.Obstacle.empty())
      J.Plan.Obstacle = "accc cannot share out its loop, as OpenMP does";
    J.Plan.Offloaded = false;
    erase_if(J.Plan.Remarks, [](const ir::Remark &R) {
      return R.kind() != ir::RemarkKind::Refusal || R.is(msg::RegionIgnored);
    });
    J.Plan.Remarks.push_back({J.Region.Where, msg::StaysOpenMP()});
    return;
  }
}

/// What a second plan would have to follow as linked data. An inspector that
/// replays error branches may take as long as the region.
norm::Following rowsToFollow(const schedule::Plan &First) {
  ir::ArraySet Inspected;
  ir::forEachStmt(First.Prologue, [&](const ir::Stmt &S) {
    if (const ir::Effect *Begin = ir::asEffect(S, ir::Intrinsic::BeginRows))
      Inspected.insert(Begin->Args[0]->Memory);
  });
  auto Wanted = norm::Following::WhereNeeded;
  for (const schedule::Transfer &T : First.Transfers) {
    bool IsWritten = !ir::asInt(T.WriteEnd);
    if (T.Memory->Parent &&
        (!Inspected.contains(T.Memory) || (First.Undoable && !IsWritten)))
      Wanted = std::max(Wanted, IsWritten ? norm::Following::AllRows
                                          : norm::Following::ReadRows);
  }
  return Wanted;
}

/// Gives \p J a plan with other choices, for when its own declines. Returns
/// whether that one has kernels.
bool addSecondPlan(Job &J, StringRef Suffix, norm::Following Follows,
                   bool GuessesAliases) {
  Options Quiet = J.Opts;
  Quiet.Dump.clear();
  auto Second = std::make_unique<Job>(
      Quiet, J.Symbol + Suffix.str(), J.Lower, J.Source, false,
      Attempt{J.Tries.Rare, J.Tries.Progress, false, J.Tries.SharedLoops},
      Follows, GuessesAliases);
  runPasses(*Second);
  J.Fault = Second->Fault;
  if (!J.Fault.empty()) {
    BuryPointer(std::move(Second));
    return false;
  }
  if (!Second->Plan.Offloaded || !Second->Plan.Obstacle.empty())
    return false;
  J.Otherwise = Second->Symbol;
  J.OtherCode = Second->Code.Host;
  return true;
}

void planOtherwise(Job &J) {
  if (!J.Plan.Obstacle.empty() || J.Symbol.empty())
    return;
  norm::Following Wanted = rowsToFollow(J.Plan);
  if (J.Plan.Offloaded && J.Follows == norm::Following::WhereNeeded &&
      Wanted != J.Follows &&
      addSecondPlan(J, "_linked", Wanted, J.GuessesAliases)) {
    for (ir::Remark &Said : J.Plan.Remarks)
      for (ir::Remark &Detail : Said.Details)
        if (Detail.Says.is(msg::NameRows))
          Detail.Says = msg::RowsAsLinks();
  } else if (J.Normalized.HasGuessedAliases && J.Fault.empty()) {
    addSecondPlan(J, "_apart", norm::Following::WhereNeeded, false);
  }
}

void generate(Job &J) {
  if (!J.Plan.Obstacle.empty() || J.Symbol.empty())
    return;
  J.Code =
      codegen::generate(J.Region, J.Plan, J.Symbol, J.Otherwise, J.AsksDevice);
  J.Code.Host.insert(0, J.OtherCode);
  if (J.IsImplied)
    J.Code.Host += codegen::printWorkFunction(
        schedule::estimateQuickly(J.Region, J.Plan), J.Symbol);
}

struct Pass {
  StringRef Name;
  void (*Run)(Job &);
};

constexpr Pass Passes[] = {
    {"lower", [](Job &J) { J.Region = J.Lower(); }},
    {"await-routines", awaitRoutines},
    {"normalize", normalize},
    {"verify", [](Job &J) { J.Fault = ir::verify(J.Region); }},
    {"concede", concede},
    {"schedule", plan},
    {"weigh-concessions", weighConcessions},
    {"compare-with-openmp", compareWithOpenMP},
    {"plan-otherwise", planOtherwise},
    {"generate", generate},
};

void summarize(Job &J, CompiledRegion &Result) {
  // Asking for a report must not change the program, even by a fault.
  survives([&] {
    Result.Summary = schedule::summarize(J.Region, J.Opts.Schedule, J.Plan);
  });
  if (J.Plan.Obstacle.empty())
    for (const schedule::ArraySummary &Array : Result.Summary.Arrays)
      Result.Report.Arrays.push_back(
          {Array.Name, Array.Moves, Array.Bytes ? Array.Bytes->text() : ""});
}

} // namespace

void runPasses(Job &J, StringRef Until) {
  for (const Pass &P : drop_begin(Passes, J.PassesDone)) {
    if (P.Name == Until || !J.Fault.empty())
      return;
    ++J.PassesDone;
    if (!survives([&] { P.Run(J); }))
      J.Fault = "it crashed";
    if (!J.Fault.empty())
      J.Fault =
          ("accc has a fault in its pass '" + P.Name + "': " + J.Fault).str();
    else if (P.Name == J.Opts.Dump) {
      ir::print(J.Region, outs());
      outs().flush();
    }
  }
}

CompiledRegion compile(std::unique_ptr<Job> J, const ir::Location &Where) {
  runPasses(*J);
  CompiledRegion Result{{.Symbol = J->Symbol}, {Where, J->Region.Function}};
  Result.Host.HasRareBranches = J->HasRareBranches;
  if (!J->Fault.empty()) {
    Result.Host.Obstacle = J->Fault;
    Result.Report.Remarks = {{Where, msg::Fault(J->Fault)}};
    // After a crash, its destructor could crash too.
    BuryPointer(std::move(J));
    return Result;
  }
  Result.Host.Code = J->Code.Host;
  Result.Host.Obstacle = J->Plan.Obstacle;
  Result.Host.VectorSums = J->Plan.VectorSums;
  Result.Host.ReadsClosure = J->Region.ReadsClosure;
  if (J->Plan.Obstacle.empty() || J->Waiting)
    Result.Host.Captures = J->Region.Captures;
  if (J->Waiting)
    Result.Host.Start = J->Waiting->HostFunction;
  Result.Host.Undoable = J->Plan.Undoable;
  Result.Waiting = J->Waiting;
  Result.Report.Offloaded = J->Plan.Offloaded;
  Result.Report.Remarks = J->Plan.Remarks;
  if (!J->Normalized.Unsettled.empty())
    Result.Report.Remarks.push_back(
        {Where, msg::SimplifiedInPart(J->Normalized.Unsettled)});
  Result.Report.Gpu = J->Code.Gpu;
  Result.Report.Cpu = J->Code.Cpu;
  if (J->IsImplied && J->Plan.Offloaded)
    Result.Prospect = schedule::prospectOf(J->Plan);
  if (!J->Waiting && (J->Symbol.empty() || !J->Opts.ReportFiles.empty()))
    summarize(*J, Result);
  report::arrange(Result.Report);
  return Result;
}

bool survives(function_ref<void()> Action) {
  CrashRecoveryContext::Enable();
  return CrashRecoveryContext().RunSafely(Action);
}

std::string CompiledRegion::whyOnHost() const {
  std::string Why = Host.Obstacle;
  for (const ir::Remark &R : Report.Remarks)
    if (Why.empty() && R.kind() == ir::RemarkKind::Refusal)
      Why = R.text();
  return "this region stays on the host: " +
         (Why.empty() ? "it has no parallel loop" : Why);
}

CompiledRegion compileRegion(function_ref<ir::Region()> Lower,
                             const ir::Location &Where, std::string Symbol,
                             const Options &Opts) {
  return compile(std::make_unique<Job>(Opts, std::move(Symbol), Lower), Where);
}

void printRemarks(ArrayRef<report::RegionReport> Regions, const Options &Opts) {
  report::printText(Regions, Opts.Report, errs());
  report::printCarets(Regions, Opts.Carets, errs());
}

} // namespace accc::tool
