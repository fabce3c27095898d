//===- Attempts.cpp - Tries a region with more or fewer concessions -------===//

#include "Attempts.h"

#include "Commands.h"
#include "Job.h"
#include "Planners.h"
#include "Splitter.h"

#include "Frontend/OpenMPLoops.h"
#include "Frontend/SharedGenerators.h"
#include "Frontend/StatusTests.h"
#include "Frontend/Unreduced.h"
#include "IR/Messages.h"
#include "Rewrite/Patterns.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accc::tool {
namespace {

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

} // namespace accc::tool
