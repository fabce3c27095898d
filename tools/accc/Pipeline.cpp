//===- Pipeline.cpp - The passes that a region goes through ---------------===//

#include "Pipeline.h"

#include "Commands.h"

#include "Frontend/Candidates.h"
#include "IR/Print.h"
#include "IR/Verify.h"
#include "Normalize/Normalize.h"
#include "Schedule/Schedule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;

namespace accc::tool {
namespace {

/// One region on its way.
struct Job {
  const frontend::Unit &Unit;
  const frontend::Site &Site;
  const Options &Opts;
  std::string Symbol;
  bool IsLookalike;

  ir::Region Region = {};
  schedule::Plan Plan = {};
  codegen::Code Code = {};
  /// What went wrong in accc itself.
  std::string Fault = {};
};

void keepOnHost(ir::Region &R, StringRef Why, const char *Remedy) {
  ir::Remark Refusal{ir::RemarkKind::Refusal,
                     R.Where,
                     Why.str(),
                     {{ir::RemarkKind::Remedy, R.Where, Remedy}}};
  R.Stmts.insert(R.Stmts.begin(), {ir::Obstacle{Refusal}, R.Where});
}

void checkHost(Job &J) {
  if (J.Region.ReadsClosure && !hostIsClang(J.Opts))
    keepOnHost(
        J.Region, rewrite::ClosureObstacle,
        "Leave out --acc-host-compiler, or use a class in place of the lambda");
  if (J.IsLookalike)
    keepOnHost(
        J.Region, rewrite::InstanceObstacle,
        "Give the template a type argument that differs and has a public name");
}

void generate(Job &J) {
  if (J.Plan.Obstacle.empty())
    J.Code = codegen::generate(J.Region, J.Plan, J.Symbol);
}

struct Pass {
  StringRef Name;
  void (*Run)(Job &);
};

const Pass Passes[] = {
    {"lower", [](Job &J) { J.Region = frontend::lowerSite(J.Unit, J.Site); }},
    {"check-host", checkHost},
    {"normalize", [](Job &J) { normalize(J.Region); }},
    {"verify", [](Job &J) { J.Fault = ir::verify(J.Region); }},
    {"schedule",
     [](Job &J) { J.Plan = schedule::plan(J.Region, J.Opts.Schedule); }},
    {"generate", generate},
};

void runPasses(Job &J) {
  CrashRecoveryContext::Enable();
  for (const Pass &P : Passes) {
    if (!CrashRecoveryContext().RunSafely([&] { P.Run(J); }))
      J.Fault = "it crashed";
    if (!J.Fault.empty()) {
      J.Fault =
          ("accc has a fault in its pass '" + P.Name + "': " + J.Fault).str();
      return;
    }
    if (P.Name == J.Opts.Dump) {
      ir::print(J.Region, outs());
      outs().flush();
    }
  }
}

CompiledRegion compile(std::unique_ptr<Job> J) {
  runPasses(*J);
  CompiledRegion Result{{&J->Site, J->Symbol},
                        {frontend::locate(J->Unit, J->Site.What.Pragma.Where),
                         J->Region.Function}};
  if (!J->Fault.empty()) {
    Result.Host.Obstacle = J->Fault;
    Result.Report.Remarks = {{ir::RemarkKind::Warning, Result.Report.Where,
                              "this region stays on the host, as " + J->Fault}};
    // After a crash, its destructor could crash too.
    BuryPointer(std::move(J));
    return Result;
  }
  Result.Host.Code = J->Code.Host;
  Result.Host.Obstacle = J->Plan.Obstacle;
  Result.Host.ReadsClosure = J->Region.ReadsClosure;
  if (J->Plan.Obstacle.empty())
    Result.Host.Captures = J->Region.Captures;
  Result.Report.Offloaded = J->Plan.Offloaded;
  Result.Report.Remarks = J->Plan.Remarks;
  Result.Report.Kernels = J->Code.GpuKernels;
  Result.CpuKernels = J->Code.CpuKernels;
  report::arrange(Result.Report);
  return Result;
}

} // namespace

std::vector<CompiledRegion> compileRegions(const frontend::Unit &U,
                                           const Options &Opts) {
  DenseSet<const frontend::Site *> Lookalikes = rewrite::findLookalikes(U);
  std::vector<CompiledRegion> Regions;
  for (const frontend::Site &S : U.Sites)
    if (S.What.Pragma.isCompute())
      Regions.push_back(compile(std::make_unique<Job>(
          U, S, Opts, "accc_plan_" + utostr(Regions.size() + 1),
          Lookalikes.contains(&S))));
  return Regions;
}

void suggestRegions(const frontend::Unit &U, const Options &Opts) {
  frontend::forEachCandidate(U, [&](const frontend::Site &S) {
    report::RegionReport Report =
        compile(std::make_unique<Job>(U, S, Opts, "accc_plan", false)).Report;
    if (Report.Offloaded)
      errs()
          << Report.Where.File << ':' << Report.Where.Line << ": note: in "
          << Report.Function
          << ", this loop would run on the device under '#pragma acc region'\n";
    return Report.Offloaded;
  });
}

} // namespace accc::tool
