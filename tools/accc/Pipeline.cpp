//===- Pipeline.cpp - The passes that a region goes through ---------------===//

#include "Pipeline.h"

#include "Commands.h"
#include "Concessions.h"
#include "Planners.h"
#include "Splitter.h"
#include "StepMonitor.h"

#include "CodeGen/CodeGen.h"
#include "CodeGen/WorkFunction.h"
#include "Frontend/OpenMPLoops.h"
#include "Frontend/ProgressLines.h"
#include "Frontend/SharedGenerators.h"
#include "Frontend/StatusTests.h"
#include "Frontend/Unreduced.h"
#include "IR/Build.h"
#include "IR/Certainty.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/Print.h"
#include "IR/Verify.h"
#include "IR/Walk.h"
#include "Normalize/Normalize.h"
#include "Rewrite/Patterns.h"
#include "Schedule/RareBranches.h"
#include "Schedule/Schedule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;

namespace accc::tool {
namespace {

/// What a region's kernels may leave to the host.
struct Attempt {
  norm::RareObstacles Rare = norm::RareObstacles::Trap;
  const frontend::ProgressLines *Progress = nullptr;
  /// The region is split if it has an obstacle; see Concessions.h.
  bool MaySplit = false;
  /// The region stays with OpenMP unless these are parallel.
  std::vector<ir::Location> SharedLoops = {};
};

/// One region, between the passes.
struct Job {
  const Options &Opts;
  /// Empty for a trial.
  std::string Symbol;
  /// Gives the raw IR.
  function_ref<ir::Region()> Lower;
  /// The name of the source that is being compiled.
  StringRef Source = {};
  bool IsImplied = false;
  Attempt Tries = {};
  norm::Following Follows = norm::Following::WhereNeeded;
  bool GuessesAliases = true;

  size_t PassesDone = 0;
  ir::Region Region = {};
  std::optional<link::Fragment> Waiting = {};
  Allocations Heap = {};
  Walks Walked = {};
  bool HasRareBranches = false;
  /// The host's run of it could take other branches than the kernels do.
  bool AsksDevice = false;
  std::vector<schedule::RareBranch> RareBranches = {};
  schedule::Plan Plan = {};
  codegen::Code Code = {};
  /// The plan for a run in which the rows of Plan cannot be found, or its guess
  /// of aliases is wrong, if any.
  std::string Otherwise = {}, OtherCode = {};
  norm::Outcome Normalized = {};
  /// What went wrong in accc itself.
  std::string Fault = {};
};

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

void runPasses(Job &J, StringRef Until = {});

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

/// From the first of these up to the second, no pass calls Job::Lower.
constexpr StringLiteral AfterLowering = "await-routines",
                        NextLowering = "plan-otherwise";

/// Goes on from the last pass that has run, and stops before the one \p Until.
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

void keepOnHost(ir::Region &R, const ir::Remark &Why) {
  R.Stmts.insert(R.Stmts.begin(), {ir::Obstacle{Why}, R.Where});
}

/// What the regions of one source share.
struct SourceFile {
  const frontend::Unit &U;
  const Options &Opts;
  frontend::StatusTests Tests{U};
  frontend::OpenMPPragmas OpenMP{U.Log};

  Attempt firstAttempt(const frontend::Site &S,
                       norm::RareObstacles Rare) const {
    return {Rare, nullptr, frontend::maySplit(U, S),
            frontend::sharedLoopsOf(U, OpenMP, S)};
  }
};

/// One attempt at a site. Only the first thread may use it.
class SiteJob {
public:
  SiteJob(SourceFile &File, const frontend::Site &S, std::string Symbol,
          bool IsLookalike, Attempt Tries)
      : S(S), Tries(std::move(Tries)), File(File), Symbol(std::move(Symbol)),
        IsLookalike(IsLookalike) {}
  SiteJob(const SiteJob &) = delete;

  /// Lowers the region, and leaves what it can of the rest to \p Threads.
  void startOn(Planners &Threads) {
    runPasses(*J, AfterLowering);
    Planned = Threads.start([&Own = *J] { runPasses(Own, NextLowering); });
  }
  CompiledRegion finish();
  CompiledRegion tryAgain(const Attempt &Other) const {
    return SiteJob(File, S, Symbol, IsLookalike, Other).finish();
  }

  const frontend::Site &S;
  const Attempt Tries;

private:
  ir::Region lower();

  SourceFile &File;
  const frontend::Unit &U = File.U;
  const std::string Symbol;
  const bool IsLookalike;
  const std::function<ir::Region()> Lower = [this] { return lower(); };
  std::unique_ptr<Job> J =
      std::make_unique<Job>(File.Opts, Symbol, Lower, frontend::nameOf(U),
                            S.What.Pragma.Implied, Tries);
  std::shared_future<void> Planned;
  unsigned Statuses = 0;
};

ir::Region SiteJob::lower() {
  ir::Region R =
      !Tries.Progress
          ? frontend::lowerSite(U, S)
          : frontend::callOnSite(U, S, [&](const frontend::LoweringSite &Site) {
              return frontend::lowerWithout(*Tries.Progress, Site);
            });
  Statuses = File.Tests.statusesSetBy(R);
  if (R.ReadsClosure && !hostIsClang(File.Opts))
    keepOnHost(
        R,
        {R.Where, msg::LambdaCaptures(), {{R.Where, msg::UseClangOrClass()}}});
  if (std::string Clause = frontend::unreadClauseOf(U, File.OpenMP, S);
      !Clause.empty())
    keepOnHost(R, {R.Where, msg::UnreadClause(Clause)});
  if (IsLookalike)
    keepOnHost(R, {R.Where,
                   msg::LikeInstantiations(),
                   {{R.Where, msg::GiveTypeArgument()}}});
  if (std::optional<ir::Remark> Why = File.Tests.findObstacle(S, R))
    keepOnHost(R, *Why);
  return R;
}

CompiledRegion SiteJob::finish() {
  if (Planned.valid())
    Planned.wait();
  CompiledRegion Result =
      compile(std::move(J), frontend::locate(U, S.What.Pragma.Where));
  Result.Host.Where = &S;
  Result.Host.Statuses = Statuses;
  frontend::adviseOnGenerators(U, S, Result.Report.Remarks);
  for (const frontend::Unreduced &Scalar : frontend::findUnreduced(U, S))
    if (Scalar.IsLost)
      Result.Report.Remarks.push_back(
          {Scalar.Where, msg::LostResult(Scalar.Name)});
  return Result;
}

/// Finishes \p Begun, makes the other attempts at its site, and returns the
/// best.
CompiledRegion bestAttempt(const frontend::Unit &U, SiteJob &Begun) {
  const frontend::Site &S = Begun.S;
  Attempt Tries = Begun.Tries;
  CompiledRegion First = Begun.finish();
  bool IsOffloaded = First.Host.Obstacle.empty();
  if (IsOffloaded && !First.Host.HasRareBranches)
    return First;
  std::optional<frontend::ProgressLines> Lines;
  if (!S.What.Pragma.Implied && Tries.SharedLoops.empty())
    Lines = frontend::findProgressLines(U, S);
  std::optional<CompiledRegion> Quiet;
  if (Lines) {
    Quiet = Begun.tryAgain({Tries.Rare, &*Lines, Tries.MaySplit});
    Quiet->Host.RestOfLoop = {Lines->BeforeRest, Lines->AfterRest};
    if (Quiet->Host.Obstacle.empty())
      return *Quiet;
  }
  // The report is to name every obstacle.
  Tries.Rare = norm::RareObstacles::Keep;
  if (!IsOffloaded && First.Host.HasRareBranches)
    First = Begun.tryAgain(Tries);
  if (IsOffloaded || !Quiet || !Quiet->Waiting)
    return First;
  Quiet->Report = First.Report;
  return *Quiet;
}

/// What is known of a waiting region so far is told only if the link fails it.
void deferReport(CompiledRegion &Region) {
  link::Fragment &Waiting = *Region.Waiting;
  report::RegionReport &Report = Region.Report;
  if (!Region.Host.Code.empty())
    Waiting.Otherwise = link::Fragment::InKernels;
  else if (Region.Host.IsSplit)
    Waiting.Otherwise = link::Fragment::Split;
  if (Waiting.Otherwise != link::Fragment::OnHost)
    Waiting.SaidOtherwise = Report.Remarks;
  Waiting.StandsInFor = Region.StandsInFor;
  std::string Routines = link::routinesCalledBy(Waiting);
  Region.Host.Obstacle =
      "It calls " + Routines + " of another file, and accc did not link it";
  Report.Offloaded &= Waiting.Otherwise == link::Fragment::InKernels;
  if (!Report.Offloaded)
    erase_if(Report.Remarks,
             [](const ir::Remark &R) { return !R.is(msg::LostResult); });
  Report.Remarks.insert(Report.Remarks.begin(),
                        {Report.Where, msg::PlannedWhenLinked(Routines)});
  if (Waiting.HasSureLoops && !Waiting.ImpliedBy)
    Report.Remarks.front().Details = {{Report.Where, msg::SplitOtherwise()}};
}

} // namespace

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

std::vector<CompiledRegion> compileRegions(const frontend::Unit &U,
                                           const Options &Opts) {
  DenseSet<const frontend::Site *> Lookalikes = rewrite::findLookalikes(U);
  std::vector<const frontend::Site *> Sites;
  for (const frontend::Site &S : U.Sites)
    if (S.What.Pragma.isCompute())
      Sites.push_back(&S);
  auto SymbolOf = [](size_t Index) { return "accc_plan_" + utostr(Index + 1); };
  SourceFile File = {U, Opts};
  std::vector<CompiledRegion> Regions;
  size_t Started = 0, Finished = 0;
  // Implied regions are numbered after those with a directive.
  auto Compile = [&](const frontend::Site &S, bool IsLookalike,
                     norm::RareObstacles Rare) {
    SiteJob Loop(File, S, SymbolOf(Sites.size() + Regions.size() - Finished),
                 IsLookalike, File.firstAttempt(S, Rare));
    return bestAttempt(U, Loop);
  };
  Splitter Loops(U, Regions, Compile);
  // The order of lowering is the same for any number of threads.
  size_t MostAhead = Opts.Dump.empty() ? 32 : 1;
  std::deque<SiteJob> Ahead;
  Planners Threads(Sites.size(), Opts);
  while (Finished < Sites.size()) {
    for (; Started < Sites.size() && Ahead.size() < MostAhead; ++Started) {
      const frontend::Site &S = *Sites[Started];
      Ahead
          .emplace_back(File, S, SymbolOf(Started), Lookalikes.contains(&S),
                        File.firstAttempt(S, norm::RareObstacles::Trap))
          .startOn(Threads);
    }
    Regions.push_back(bestAttempt(U, Ahead.front()));
    Ahead.pop_front();
    ++Finished;
    Loops.splitLast();
  }
  for (CompiledRegion &Region : Regions)
    if (Region.Waiting)
      deferReport(Region);
  return Regions;
}

CompiledRegion compileRegion(function_ref<ir::Region()> Lower,
                             const ir::Location &Where, std::string Symbol,
                             const Options &Opts) {
  return compile(std::make_unique<Job>(Opts, std::move(Symbol), Lower), Where);
}

CompiledRegion compileLinked(function_ref<ir::Region()> Lower,
                             const link::Fragment &Waiting,
                             const ir::Location &Where,
                             const std::string &Symbol, const Options &Opts) {
  frontend::ProgressLines Lines{Waiting.LoopWithProgress};
  auto Try = [&](norm::RareObstacles Rare) {
    Attempt Tries = {Rare, Lines.Loop.Line ? &Lines : nullptr, Waiting.MaySplit,
                     Waiting.SharedLoops};
    return compile(std::make_unique<Job>(Opts, Symbol, Lower, StringRef(),
                                         Waiting.ImpliedBy != 0, Tries),
                   Where);
  };
  CompiledRegion First = Try(norm::RareObstacles::Trap);
  // The report is to name every obstacle.
  return !First.Host.Obstacle.empty() && First.Host.HasRareBranches
             ? Try(norm::RareObstacles::Keep)
             : First;
}

void printRemarks(ArrayRef<report::RegionReport> Regions, const Options &Opts) {
  report::printText(Regions, Opts.Report, errs());
  report::printCarets(Regions, Opts.Carets, errs());
}

} // namespace accc::tool
