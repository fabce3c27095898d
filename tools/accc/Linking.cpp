//===- Linking.cpp - Planning the regions that wait for routines ----------===//

#include "Linking.h"

#include "Attempts.h"
#include "OtherFiles.h"
#include "Planners.h"
#include "Splitter.h"

#include "IR/Messages.h"
#include "Link/Objects.h"
#include "Rewrite/Linked.h"

#include "llvm/Support/Process.h"

using namespace llvm;

namespace accc::tool {

link::Flags flagsToKeep(const Options &Opts) {
  return {Opts.Schedule.FuseMultiplyAdd,
          Opts.Schedule.ReorderFloats,
          Opts.Schedule.SafePointers,
          Opts.RequireOffload,
          static_cast<unsigned>(Opts.Report),
          static_cast<unsigned>(Opts.Schedule.Approximate)};
}

/// A flag holds if it was given when compiling or is given now. A promise about
/// pointers and fast math hold only for the file that was compiled with them.
static Options withFlags(Options Opts, const link::Flags &Kept) {
  Opts.Schedule.FuseMultiplyAdd &= Kept.FuseMultiplyAdd;
  Opts.Schedule.ReorderFloats &= Kept.ReorderFloats;
  Opts.Schedule.SafePointers = Kept.SafePointers;
  Opts.Schedule.Approximate =
      Opts.Schedule.ReorderFloats
          ? static_cast<schedule::Approximations>(Kept.Approximate)
          : schedule::Approximations::None;
  Opts.RequireOffload |= Kept.RequireOffload;
  Opts.Report =
      std::max(Opts.Report, static_cast<report::Detail>(Kept.ReportDetail));
  return Opts;
}

std::string fileNamedBy(const HostArgument &Input, const Options &Opts) {
  std::string Path = join(Input.Words, "");
  if (!Path.starts_with("-l"))
    return Path;
  std::vector<std::string> Folders = Opts.LibraryFolders;
  std::string MoreFolders = sys::Process::GetEnv("LIBRARY_PATH").value_or("");
  append_range(Folders, map_range(split(MoreFolders, ':'),
                                  std::mem_fn(&StringRef::str)));
  return link::findLibrary(Path.substr(2), Folders);
}

std::vector<std::string> listLinkedFiles(const Options &Opts) {
  std::vector<std::string> Files;
  for (const HostArgument &Arg : Opts.Host)
    if (Arg.Kind == HostArgument::OtherInput)
      Files.push_back(fileNamedBy(Arg, Opts));
  return Files;
}

namespace {

/// A waiting region, planned with its routines.
struct Attempt {
  const link::Module *Home;
  const link::Fragment *Waiting;
  Options Opts;
  CompiledRegion Region;
  link::Imports Needs;

  /// Whether it is to take the place of what its own file has planned.
  bool succeeds() const {
    if (!Region.Host.Obstacle.empty())
      return false;
    if (Waiting->ImpliedBy)
      return Region.Prospect == schedule::Prospect::Worthwhile;
    return Region.Report.Offloaded ||
           Waiting->Otherwise == link::Fragment::OnHost;
  }
  /// Whether both are one split region, or its loops.
  bool isBeside(const Attempt &Other) const {
    auto LineOf = [](const Attempt &Each) {
      return Each.Waiting->ImpliedBy ? Each.Waiting->ImpliedBy
                                     : Each.Region.Report.Where.Line;
    };
    return Home == Other.Home && LineOf(*this) == LineOf(Other);
  }
};

} // namespace

static Attempt attempt(const link::Module &Home, const link::Fragment &Waiting,
                       ArrayRef<link::Module> Modules, const OtherFiles &Files,
                       const std::string &Symbol, const Options &Opts) {
  auto Inline = [&] {
    return link::inlineRoutines(Waiting, Home, Modules, Files.absences());
  };
  link::LinkedRegion Linked = Inline();
  Options Own = withFlags(Opts, Linked.CompiledWith);
  CompiledRegion Region =
      compileLinked([&] { return Inline().Region; }, Waiting,
                    Linked.Region.Where, Symbol, Own);
  Region.Host.Start = Waiting.HostFunction;
  rewrite::dropNeedlessImports(Region.Host, Linked.Needs);
  return {&Home, &Waiting, Own, std::move(Region), std::move(Linked.Needs)};
}

/// Leaves out the loops that only stand in for a region which has its plan.
static std::vector<Attempt> attemptAll(ArrayRef<link::Module> Modules,
                                       const OtherFiles &Files,
                                       const Options &Opts,
                                       StringSet<> &Covered) {
  std::vector<std::pair<const link::Module *, const link::Fragment *>> Regions;
  // A library may be named twice.
  StringSet<> Seen;
  for (const link::Module &Home : Modules)
    for (const link::Fragment &Waiting : Home.Regions)
      if (Seen.insert(Waiting.HostFunction).second)
        Regions.emplace_back(&Home, &Waiting);
  std::vector<std::optional<Attempt>> Made(Regions.size());
  auto Make = [&](size_t Index) {
    auto [Home, Waiting] = Regions[Index];
    Made[Index] = attempt(*Home, *Waiting, Modules, Files,
                          "accc_plan_" + utostr(Index + 1), Opts);
  };
  Planners Threads(Regions.size(), Opts);
  std::vector<std::shared_future<void>> Started(Regions.size());
  for (size_t Index = 0; Index < Regions.size(); ++Index)
    if (Regions[Index].second->StandsInFor.empty())
      Started[Index] = Threads.start(std::bind_front(Make, Index));

  std::vector<Attempt> All;
  Covered.clear();
  for (auto [Index, Waiting] : enumerate(make_second_range(Regions))) {
    if (Started[Index].valid())
      Started[Index].wait();
    else if (!Covered.contains(Waiting->StandsInFor))
      Make(Index);
    if (!Made[Index] || All.emplace_back(std::move(*Made[Index])).succeeds())
      Covered.insert(Waiting->HostFunction);
  }
  return All;
}

/// What its own file has said of a region, with the true cause of each call
/// that could not wait.
static std::vector<ir::Remark> explainOtherwise(const Attempt &Failed) {
  std::vector<ir::Remark> Said = Failed.Waiting->SaidOtherwise;
  for (const ir::Remark &New : Failed.Region.Report.Remarks) {
    if (New.is(msg::Fault))
      Said.push_back(New);
    for (ir::Remark &Old : Said)
      if (Old.is(msg::HostStatement) && New.is(msg::Prevents) &&
          Old.Where == New.Where)
        Old.Details = New.Details;
  }
  // The other calls were inlined, and the obstacle lies elsewhere.
  for (const ir::Remark &New : Failed.Region.Report.Remarks)
    for (ir::Remark &Old : Said)
      if (New.is(msg::Prevents) && !Old.Details.empty() &&
          Old.Details.front().is(msg::CannotWaitFor)) {
        Old.Details = New.Details;
        Old.Details.insert(
            Old.Details.begin(),
            {Old.Where, msg::SeeObstacle(New.Where.Line, New.Says)});
      }
  return Said;
}

/// Makes the report of \p Each tell what will run. Returns false if another
/// tells that.
static bool explain(Attempt &Each, ArrayRef<Attempt> All) {
  report::RegionReport &Report = Each.Region.Report;
  const link::Fragment &Waiting = *Each.Waiting;
  auto AnyBeside = [&](auto Test) {
    return any_of(All, [&](const Attempt &Other) {
      return Other.isBeside(Each) && Test(Other);
    });
  };
  if (Each.succeeds()) {
    if (Waiting.ImpliedBy)
      Report.Remarks.insert(Report.Remarks.begin(),
                            {Report.Where, msg::ImpliedBy(Waiting.ImpliedBy)});
    return true;
  }
  bool HasLoops = Waiting.HasSureLoops || AnyBeside([](const Attempt &Other) {
                    return Other.Waiting->ImpliedBy && Other.succeeds();
                  });
  if (Waiting.Otherwise == link::Fragment::InKernels ||
      (!Waiting.ImpliedBy && HasLoops)) {
    Report = {Report.Where, Report.Function, true, explainOtherwise(Each)};
  } else if (Waiting.ImpliedBy) {
    if (!HasLoops &&
        AnyBeside([](auto &Other) { return !Other.Waiting->ImpliedBy; }))
      return false;
    Report = {Report.Where, Report.Function, HasLoops,
              explainLeftLoop(Each.Region)};
  }
  return true;
}

LinkedPlans planWaitingRegions(ArrayRef<link::Module> Modules,
                               OtherFiles &Files, const Options &Opts) {
  LinkedPlans Plans;
  std::vector<Attempt> All;
  std::vector<const link::Fragment *> Asked;
  do {
    All = attemptAll(Modules, Files, Opts, Plans.Covered);
    Asked.clear();
    for (const Attempt &Each : All)
      if (Each.succeeds())
        append_range(Asked, Each.Needs.Routines);
  } while (!Files.provide(Asked));

  rewrite::StrongStarts Starts(Opts.SharedLibrary);
  for (Attempt &Each : All) {
    const link::Fragment &Waiting = *Each.Waiting;
    CompiledRegion &Region = Each.Region;
    if (Waiting.LoopWithProgress.Line && !Each.succeeds())
      Region.Host.Obstacle = "it has host statements";
    std::string Why = Region.whyOnHost();
    if (Each.succeeds())
      Starts.add(Region.Host, Each.Needs, Waiting.ImpliedBy != 0);
    else if (!Waiting.ImpliedBy &&
             Waiting.Otherwise != link::Fragment::InKernels)
      Starts.addRefusal(Region.Host);
    if (!explain(Each, All))
      continue;
    Plans.Reports.push_back(Region.Report);
    printRemarks(Region.Report, Each.Opts);
    if (Each.Opts.RequireOffload && !Region.Report.Offloaded) {
      const ir::Location &Where = Region.Report.Where;
      errs() << Where.File << ':' << Where.Line << ':' << Where.Column
             << ": error: " << Why << '\n';
      Plans.Failed = true;
    }
  }
  Plans.Source = Starts.source();
  return Plans;
}

} // namespace accc::tool
