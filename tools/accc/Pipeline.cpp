//===- Pipeline.cpp - The passes that a region goes through ---------------===//

#include "Pipeline.h"

#include "Commands.h"
#include "StepMonitor.h"

#include "CodeGen/CodeGen.h"
#include "Frontend/Routines.h"
#include "Frontend/StatusTests.h"
#include "Frontend/Unreduced.h"
#include "IR/Messages.h"
#include "IR/Print.h"
#include "IR/Verify.h"
#include "IR/Walk.h"
#include "Normalize/Normalize.h"
#include "Schedule/Schedule.h"

#include "clang/AST/Decl.h"

#include "IR/Intrinsics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace llvm;

namespace accc::tool {
namespace {

/// One region on its way.
struct Job {
  const Options &Opts;
  /// Empty for a trial.
  std::string Symbol;
  /// Gives the raw IR.
  function_ref<ir::Region()> Lower;
  /// The name of the source that is being compiled.
  StringRef Source = {};

  ir::Region Region = {};
  std::optional<link::Fragment> Waiting = {};
  schedule::Plan Plan = {};
  codegen::Code Code = {};
  /// The group of steps in Normalize that was cut short.
  StringRef Unsettled = {};
  /// What went wrong in accc itself.
  std::string Fault = {};
};

void awaitRoutines(Job &J) {
  std::string Routines =
      "'" + join(link::routinesCalledBy(J.Region), "', '") + "'";
  if (Routines == "''" || J.Symbol.empty() ||
      ir::contains<ir::Obstacle>(J.Region.Stmts))
    return link::refuseCalls(J.Region);
  J.Waiting = link::packRegion(J.Region, J.Source.str() + J.Symbol);
  J.Plan.Obstacle =
      "It calls " + Routines + " of another file, and accc did not link it";
  J.Plan.Remarks = {{J.Region.Where, msg::PlannedWhenLinked(Routines)}};
}

void normalize(Job &J) {
  StepMonitor Monitor(J.Opts, J.Region);
  J.Unsettled = norm::normalize(J.Region, Monitor);
  J.Fault = Monitor.fault();
}

void plan(Job &J) {
  StepMonitor Monitor(J.Opts, J.Region);
  J.Plan = schedule::plan(J.Region, J.Opts.Schedule, Monitor);
  J.Fault = Monitor.fault();
}

void generate(Job &J) {
  if (J.Plan.Obstacle.empty() && !J.Symbol.empty())
    J.Code = codegen::generate(J.Region, J.Plan, J.Symbol);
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
    {"schedule", plan},
    {"generate", generate},
};

bool survives(function_ref<void()> Action) {
  CrashRecoveryContext::Enable();
  return CrashRecoveryContext().RunSafely(Action);
}

void runPasses(Job &J) {
  for (const Pass &P : Passes) {
    if (!survives([&] { P.Run(J); }))
      J.Fault = "it crashed";
    if (!J.Fault.empty())
      J.Fault =
          ("accc has a fault in its pass '" + P.Name + "': " + J.Fault).str();
    if (!J.Fault.empty() || J.Waiting)
      return;
    if (P.Name == J.Opts.Dump) {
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
          {Array.Name, Array.Clause, Array.Bytes ? Array.Bytes->text() : ""});
}

CompiledRegion compile(std::unique_ptr<Job> J, const ir::Location &Where) {
  runPasses(*J);
  CompiledRegion Result{{.Symbol = J->Symbol}, {Where, J->Region.Function}};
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
  Result.Waiting = J->Waiting;
  Result.Report.Offloaded = J->Plan.Offloaded;
  Result.Report.Remarks = J->Plan.Remarks;
  if (!J->Unsettled.empty())
    Result.Report.Remarks.push_back(
        {Where, msg::SimplifiedInPart(J->Unsettled)});
  Result.Report.Gpu = J->Code.Gpu;
  Result.Report.Cpu = J->Code.Cpu;
  if (!J->Waiting && (J->Symbol.empty() || !J->Opts.ReportFiles.empty()))
    summarize(*J, Result);
  report::arrange(Result.Report);
  return Result;
}

void keepOnHost(ir::Region &R, const ir::Message &Why,
                const ir::Message &Remedy) {
  ir::Remark Refusal{R.Where, Why, {{R.Where, Remedy}}};
  R.Stmts.insert(R.Stmts.begin(), {ir::Obstacle{Refusal}, R.Where});
}

CompiledRegion compileSite(const frontend::Unit &U, const frontend::Site &S,
                           const Options &Opts, const std::string &Symbol,
                           bool IsLookalike, frontend::StatusTests &Tests) {
  unsigned Statuses = 0;
  auto Lower = [&] {
    ir::Region R = frontend::lowerSite(U, S);
    Statuses = Tests.statusesSetBy(R);
    if (R.ReadsClosure && !hostIsClang(Opts))
      keepOnHost(R, msg::LambdaCaptures(), msg::UseClangOrClass());
    if (IsLookalike)
      keepOnHost(R, msg::LikeInstantiations(), msg::GiveTypeArgument());
    if (std::optional<ir::Remark> Why = Tests.findObstacle(S, R))
      R.Stmts.insert(R.Stmts.begin(), {ir::Obstacle{*Why}, R.Where});
    return R;
  };
  CompiledRegion Result =
      compile(std::make_unique<Job>(Opts, Symbol, Lower, frontend::nameOf(U)),
              frontend::locate(U, S.What.Pragma.Where));
  Result.Host.Where = &S;
  Result.Host.Statuses = Statuses;
  for (const frontend::Unreduced &Scalar : frontend::findUnreduced(U, S))
    if (Scalar.IsLost)
      Result.Report.Remarks.push_back(
          {Scalar.Where, msg::LostResult(Scalar.Name)});
  return Result;
}

/// What only refused code or later statements use would be dropped as dead, and
/// the summary would miss the reads behind it.
void keepReads(ir::Body &List) {
  ir::Body Kept;
  for (ir::Stmt &S : List) {
    ir::Effect Reads = {ir::Intrinsic::Reads};
    for (ir::ExprRef *E : ir::exprsOf(S))
      if (*E != ir::placeWrittenBy(S))
        ir::forEachNode(*E, [&](const ir::ExprRef &Node) {
          if (Node->Kind == ir::Op::Load && Node->Ty != ir::Type::Ptr)
            Reads.Args.push_back(Node);
        });
    for (ir::Body *Inner : ir::bodiesOf(S))
      keepReads(*Inner);
    if (!Reads.Args.empty())
      Kept.push_back({std::move(Reads), S.Where});
    Kept.push_back(std::move(S));
  }
  List = std::move(Kept);
}

/// What the loops of a routine mean depends on the construct that calls it.
void exportRoutine(const frontend::Unit &U, const clang::FunctionDecl &Function,
                   ir::ConstructKind Caller, rewrite::Exports &Exports) {
  ir::Region Body = frontend::lowerRoutine(U, Function, Caller);
  // The end of the file cannot name a private static member.
  if (!all_of(Body.Captures, std::mem_fn(&ir::Capture::AtFileScope)))
    return;
  link::Fragment Packed =
      link::packRoutine(Body, frontend::symbolOf(&Function));
  std::vector<link::Fragment> &Routines = Exports.Module.Routines;
  auto Same = find_if(Routines, [&](const link::Fragment &Other) {
    return Other.HostFunction == Packed.HostFunction;
  });
  if (Same == Routines.end()) {
    Exports.Routines.push_back({Packed.HostFunction, Body.Captures});
    Same = Routines.insert(Same, std::move(Packed));
  }
  Same->Kinds |= link::bitOf(Caller);
}

} // namespace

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
  frontend::StatusTests Tests(U);
  std::vector<CompiledRegion> Regions;
  for (const frontend::Site &S : U.Sites)
    if (S.What.Pragma.isCompute())
      Regions.push_back(compileSite(U, S, Opts,
                                    "accc_plan_" + utostr(Regions.size() + 1),
                                    Lookalikes.contains(&S), Tests));
  return Regions;
}

CompiledRegion compileLinked(ir::Region Region, std::string Symbol,
                             const Options &Opts) {
  ir::Location Where = Region.Where;
  auto Lower = [&] { return std::move(Region); };
  return compile(std::make_unique<Job>(Opts, std::move(Symbol), Lower), Where);
}

void exportRoutines(const frontend::Unit &U, rewrite::Exports &Exports) {
  using enum ir::ConstructKind;
  for (const clang::FunctionDecl *Function : U.Functions)
    if (frontend::isExported(Function))
      for (ir::ConstructKind Caller : {Kernels, Parallel, Serial})
        // A routine that is left out is reported by the regions that call it.
        survives([&] { exportRoutine(U, *Function, Caller, Exports); });
}

CompiledRegion tryRegion(const frontend::Unit &U, const frontend::Site &S,
                         const Options &Opts, bool OnlyForData) {
  auto Lower = [&] {
    ir::Region R = frontend::lowerSite(U, S);
    if (OnlyForData || ir::contains<ir::Obstacle>(R.Stmts))
      keepReads(R.Stmts);
    return R;
  };
  return compile(std::make_unique<Job>(Opts, "", Lower),
                 frontend::locate(U, S.What.Pragma.Where));
}

void printRemarks(ArrayRef<report::RegionReport> Regions, const Options &Opts) {
  report::printText(Regions, Opts.Report, errs());
  report::printCarets(Regions, Opts.Carets, errs());
}

} // namespace accc::tool
