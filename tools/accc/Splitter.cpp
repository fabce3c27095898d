//===- Splitter.cpp - Regions for the loops among host statements ---------===//

#include "Splitter.h"

#include "IR/Messages.h"
#include "Rewrite/Patterns.h"

#include "clang/AST/Stmt.h"

#include <set>

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;
using accc::schedule::Prospect;

namespace accc::tool {

static bool isAtLoop(const Remark &R) { return R.Says.has(ir::AtLoop); }

/// Why a loop that was compiled as \p Region is no region.
static std::vector<Remark> explainHostLoop(const CompiledRegion &Region) {
  const ir::Location &Where = Region.Report.Where;
  if (Region.Prospect)
    return {{Where, Region.Prospect == Prospect::TooShort
                        ? msg::TooShortForRegion()
                        : msg::MostlyInOrder()}};
  // Inner loops get their verdicts when they are tried.
  std::vector<Remark> Said;
  for (const Remark &R : Region.Report.Remarks)
    if (R.kind() == RemarkKind::Warning || R.is(msg::LambdaCaptures) ||
        R.is(msg::LikeInstantiations) || R.is(msg::Prevents) ||
        (isAtLoop(R) && R.kind() == RemarkKind::Refusal &&
         R.Where.Line == Where.Line && R.Where.File == Where.File))
      Said.push_back(R);
  return Said;
}

bool Splitter::Outcome::spans(const ir::Location &Where) const {
  auto Place = [](const ir::Location &At) {
    return std::tie(At.File, At.Line, At.Column);
  };
  return Place(Begin) <= Place(Where) && Place(Where) <= Place(End);
}

Splitter::Outcome Splitter::tryLoop(const frontend::Site &Loop,
                                    const ir::Location &Split,
                                    norm::RareObstacles Rare) {
  auto Kept = std::make_shared<frontend::Site>(Loop);
  auto Twins = frontend::twinsOf(U, Loop.Function);
  CompiledRegion Region =
      Compile(*Kept, rewrite::looksLikeAny(U, Loop.Function, Twins), Rare);
  Outcome Result = {Region.Prospect == Prospect::Worthwhile,
                    Region.Report.Where,
                    frontend::locate(U, Loop.What.Governed->getEndLoc()),
                    {}};
  Result.Waits = Region.Waiting.has_value();
  Result.Index = Regions.size();
  if (!Result.IsRegion && !Result.Waits) {
    Result.Remarks = explainHostLoop(Region);
    return Result;
  }
  Result.Remarks = {{Result.Begin, msg::OwnRegion(Region.Report.Function)}};
  if (Result.Waits)
    Region.Waiting->ImpliedBy = Split.Line;
  if (!Result.IsRegion) {
    Region.Host.Code.clear();
    Result.Remarks = {
        {Result.Begin,
         msg::PlannedWhenLinked(link::routinesCalledBy(*Region.Waiting))}};
  }
  Region.Report.Remarks.insert(Region.Report.Remarks.begin(),
                               {Result.Begin, msg::ImpliedBy(Split.Line)});
  Result.HasRareBranches = Region.Host.HasRareBranches;
  Region.Host.HasTwins = !Twins.empty();
  Region.Implied = std::move(Kept);
  Regions.push_back(std::move(Region));
  return Result;
}

/// \p Obstacle as a statement that the host runs in its turn.
static Remark asHostStatement(Remark Obstacle) {
  Obstacle.Says = msg::HostStatement(
      std::get<ir::Message>(*msg::Prevents.match(Obstacle.Says)));
  // Input and output are where the user wants them.
  erase_if(Obstacle.Details, [](const Remark &Detail) {
    return Detail.is(msg::InputOrOutputOutside) ||
           Detail.is(msg::PrintAfterOrVouch) ||
           Detail.is(msg::PrintAfterOrTestBefore);
  });
  return Obstacle;
}

std::vector<Remark> explainLeftLoop(const CompiledRegion &Loop) {
  std::vector<Remark> Said = explainHostLoop(Loop);
  for (Remark &R : Said)
    if (R.is(msg::Prevents))
      R = asHostStatement(R);
    else if (R.is(msg::LoopHasObstacle))
      R = {R.Where, msg::LoopAroundHostStatements()};
  return Said;
}

/// The innermost waiting region around a loop makes it needless, unless another
/// split region calls it too.
void Splitter::noteStandIn(const Outcome &Loop, bool IsNew,
                           ArrayRef<Outcome> Earlier, size_t Whole) {
  if (!Loop.IsRegion && !Loop.Waits)
    return;
  for (const Outcome &Outer : Earlier)
    if (Outer.Waits && Outer.Index != Loop.Index && Outer.spans(Loop.Begin))
      Whole = Outer.Index;
  const std::optional<link::Fragment> &Around = Regions[Whole].Waiting;
  // Loops for a rare branch are needed whatever the link does.
  bool StandsIn = IsNew && Around && Regions[Whole].Host.Code.empty();
  Regions[Loop.Index].StandsInFor = StandsIn ? Around->HostFunction : "";
}

void Splitter::explain(report::RegionReport &Split, ArrayRef<Outcome> Loops) {
  auto IsInRegion = [&](const Remark &R) {
    return any_of(Loops, [&](const Outcome &Loop) {
      return (Loop.IsRegion || Loop.Waits) && Loop.spans(R.Where);
    });
  };
  std::vector<Remark> Said = {
      {Split.Where, any_of(Loops, std::mem_fn(&Outcome::Waits))
                        ? msg::RegionSplitWhenLinked()
                        : msg::RegionSplit(count_if(
                              Loops, std::mem_fn(&Outcome::IsRegion)))}};
  // A line is explained once, however many calls lead to it.
  std::set<std::pair<std::string, unsigned>> Explained;
  auto AddObstacle = [&](const Remark &R) {
    const ir::Location &Last =
        R.Details.empty() ? R.Where : R.Details.back().Where;
    if (!IsInRegion(R) && none_of(R.Details, IsInRegion) &&
        Explained.emplace(Last.File, Last.Line).second)
      Said.push_back(asHostStatement(R));
  };
  // The verdicts on the region as a whole are not what the run follows.
  for (const Remark &R : Split.Remarks)
    if (R.is(msg::Prevents))
      AddObstacle(R);
    else if (!isAtLoop(R) && !R.is(msg::RegionIgnored) &&
             !R.is(msg::OutputInLoop))
      Said.push_back(R);
  for (const Outcome &Loop : Loops)
    for (const Remark &R : Loop.Remarks)
      if (R.is(msg::Prevents))
        AddObstacle(R);
      else if (R.is(msg::LoopHasObstacle))
        Said.push_back({R.Where, msg::LoopAroundHostStatements()});
      else
        Said.push_back(R);
  // With no host statement, the obstacle is one that only the whole has.
  if (Explained.empty())
    copy_if(Split.Remarks, std::back_inserter(Said),
            [](const Remark &R) { return R.is(msg::Prevents); });
  Split.Remarks = std::move(Said);
  Split.Offloaded = true;
  report::arrange(Split);
}

void Splitter::splitLast() {
  size_t Index = Regions.size() - 1;
  const frontend::Site &Whole = *Regions[Index].Host.Where;
  const ir::Location Where = Regions[Index].Report.Where;
  const rewrite::PlannedRegion &Host = Regions[Index].Host;
  bool IsOffloaded = Host.Obstacle.empty();
  if (!frontend::maySplit(U, Whole) ||
      (IsOffloaded && !Host.HasRareBranches && !Host.RestOfLoop))
    return;
  if (!Calls)
    Calls.emplace(U);
  std::vector<Outcome> Loops;
  frontend::forEachImpliedRegion(
      U, *Calls, Whole, [&](const frontend::Site &Loop) {
        // Inside a region, loops are tried only for a host that has had to take
        // a rare branch.
        ir::Location Begin = frontend::locate(U, Loop.What.Pragma.Where);
        bool IsInside = any_of(Loops, [&](const Outcome &Outer) {
          return Outer.IsRegion && Outer.spans(Begin);
        });
        auto [Entry, IsNew] =
            Tried.try_emplace({Loop.Function, Loop.What.Governed});
        Outcome &Found = Entry->second;
        if (IsNew)
          Found = tryLoop(Loop, Where,
                          IsOffloaded || IsInside ? norm::RareObstacles::Keep
                                                  : norm::RareObstacles::Trap);
        noteStandIn(Found, IsNew, Loops, Index);
        if (!IsInside)
          Loops.push_back(Found);
        return Found.IsRegion && !Found.HasRareBranches;
      });
  bool HasSureLoops = any_of(Loops, std::mem_fn(&Outcome::IsRegion));
  if (!HasSureLoops && none_of(Loops, std::mem_fn(&Outcome::Waits)))
    return;
  for (CompiledRegion &Each : drop_begin(Regions, Index))
    if (Each.Waiting)
      Each.Waiting->HasSureLoops = HasSureLoops;
  CompiledRegion &Split = Regions[Index];
  Split.Host.IsSplit = true;
  if (IsOffloaded)
    return;
  Split.Host.Obstacle += "; its loops are regions of their own";
  explain(Split.Report, Loops);
}

} // namespace accc::tool
