//===- Linked.cpp - Host code for regions planned at link time ------------===//

#include "Rewrite/Linked.h"

#include "Frontend/Targets.h"
#include "IR/OpenCall.h"
#include "Link/Encoding.h"
#include "Rewrite/Addresses.h"
#include "Rewrite/Launch.h"

using namespace llvm;

namespace accc::rewrite {

static std::string openStart(const PlannedRegion &Plan, StringRef Attributes) {
  return formatv("ACCC_INTERNAL {0}int {1}({2}) {{", Attributes, Plan.Start,
                 StartParameters);
}

static std::string computeWith(StringRef Symbol, StringRef Captures,
                               bool IsImplied = false) {
  if (IsImplied)
    return formatv("return accc_compute_if_large(accc_guard, accc_here, &{0}, "
                   "{1}, {0}_work({1}));",
                   Symbol, Captures);
  return formatv("return accc_compute(accc_guard, accc_here, &{0}, {1});",
                 Symbol, Captures);
}

std::string defineWeakStart(const PlannedRegion &Plan) {
  return indent(
      {openStart(Plan, "ACCC_WEAK "),
       Plan.isImplied() && Plan.Code.empty()
           ? "return 0;"
           : computeWith(Plan.Symbol, "accc_shared", Plan.isImplied()),
       "}"},
      0);
}

std::string embed(const link::Module &Module) {
  constexpr size_t BytesToALine = 100;
  std::string Text =
      formatv("__attribute__((__section__(\"{0}\"), __used__, __retain__))\n"
              "static const char accc_module[] =",
              link::SectionName);
  std::string Bytes = link::encode(Module);
  for (size_t Done = 0; Done < Bytes.size(); Done += BytesToALine)
    Text += "\n  " + quote(Bytes.substr(Done, BytesToALine));
  return Text + ";";
}

static std::string captureFunction(StringRef Name) {
  return formatv("ACCC_EXPORTED ACCC_WEAK void {0}(accc_int *accc_to)", Name);
}

Lines defineCaptureFunction(const ExportedRoutine &Routine) {
  std::string Signature = captureFunction(Routine.HostFunction);
  Lines Code = {Signature + ";", Signature + " {", "(void)accc_to;"};
  for (auto [Index, Capture] : enumerate(Routine.Captures))
    Code.push_back(formatv("accc_to[{0}] = {1};", Index, valueOf(Capture)));
  Code.push_back("}");
  return Code;
}

void dropNeedlessImports(const PlannedRegion &Plan, link::Imports &Needs) {
  for (auto [Index, Source] : enumerate(Needs.Sources)) {
    std::string Use = formatv("captures[{0}]", Needs.OwnCaptures + Index);
    if (Source.Routine->IsOnDemand)
      Source.Otherwise = StringRef(Plan.Code).contains(Use)
                             ? Source.Routine->FromOutside[Source.Capture]
                             : "0";
  }
  for (const link::Fragment *Routine : Needs.Routines)
    if (Routine->IsOnDemand && !ir::OpenCall::parse(Routine->Symbol))
      Needs.OnDemand.push_back(Routine->Symbol);
  std::erase_if(Needs.Routines, [&](const link::Fragment *Routine) {
    return Routine->IsOnDemand && none_of(Needs.Sources, [&](auto &Source) {
             return Source.Routine == Routine && Source.Otherwise.empty();
           });
  });
}

void StrongStarts::addRefusal(const PlannedRegion &Plan) {
  PlannedRegion Refused{.Symbol = Plan.Symbol,
                        .Obstacle = Plan.Obstacle.empty()
                                        ? "its loops are regions of their own"
                                        : Plan.Obstacle};
  Text += indent({definePlan(Refused), openStart(Plan, ""),
                  computeWith(Plan.Symbol, "accc_shared"), "}"},
                 0) +
          "\n\n";
}

std::string StrongStarts::source() const {
  if (Text.empty())
    return "";
  std::string Head = "#include <accc_host.h>\n\n";
  if (IsSharedLibrary)
    Head += "ACCC_DEFINE_IS_OWN\n";
  for (StringRef Name : Givers)
    Head += defineGiver(Name) + "\n";
  return Head + Text;
}

void StrongStarts::add(const PlannedRegion &Plan, const link::Imports &Needs,
                       bool IsImplied) {
  PlannedRegion Stale{.Symbol = Plan.Symbol + "_stale",
                      .Obstacle =
                          "A routine has changed since the program was linked"};
  Lines Code = {definePlan(Plan), definePlan(Stale)};
  auto Require = [&](const std::string &Condition) {
    Code.push_back("if (!" + Condition + ") " +
                   computeWith(Stale.Symbol, "accc_shared"));
  };
  for (const link::Fragment *Routine : Needs.Routines)
    Code.push_back(captureFunction(Routine->HostFunction) + ";");
  Code.push_back(openStart(Plan, ""));
  for (const link::Fragment *Routine : Needs.Routines) {
    const std::string &Function = Routine->HostFunction;
    Require(Function);
    append_values(Code,
                  formatv("accc_int {0}_gave[{1}];", Function,
                          Routine->Globals.size() + 1)
                      .str(),
                  formatv("{0}({0}_gave);", Function).str());
  }
  Lines Values;
  for (size_t Index = 0; Index < Needs.OwnCaptures; ++Index)
    Values.push_back(formatv("accc_shared[{0}]", Index));
  for (const auto &[Routine, Index, Otherwise] : Needs.Sources) {
    Values.push_back(Otherwise.empty() ? formatv("{0}_gave[{1}]",
                                                 Routine->HostFunction, Index)
                                       : Otherwise);
    if (StringRef Giver = StringRef(Otherwise).split('(').first;
        Giver.starts_with("accc_"))
      Givers.emplace(Giver);
    if (Otherwise.starts_with(DataPrefix))
      Require(Otherwise);
  }
  for (const std::string &Symbol : Needs.OnDemand)
    if (IsSharedLibrary)
      Require("accc_is_own(" +
              *Givers.insert(frontend::FunctionPrefix.str() + Symbol).first +
              "())");
  append_values(Code, declareCaptures(Values),
                computeWith(Plan.Symbol, "accc_captures", IsImplied), "}");
  Text += indent(Code, 0) + "\n\n";
}

} // namespace accc::rewrite
