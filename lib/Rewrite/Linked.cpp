//===- Linked.cpp - Host code for regions planned at link time ------------===//

#include "Rewrite/Linked.h"

#include "Link/Encoding.h"
#include "Rewrite/Launch.h"

using namespace llvm;

namespace accc::rewrite {

static std::string openStart(const PlannedRegion &Plan, StringRef Attributes) {
  return formatv("ACCC_INTERNAL {0}int {1}({2}) {{", Attributes, Plan.Start,
                 StartParameters);
}

static std::string computeWith(StringRef Symbol, StringRef Captures) {
  return formatv("return accc_compute(accc_guard, accc_here, &{0}, {1});",
                 Symbol, Captures);
}

std::string defineWeakStart(const PlannedRegion &Plan) {
  return indent({openStart(Plan, "ACCC_WEAK "),
                 computeWith(Plan.Symbol, "accc_shared"), "}"},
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

std::string defineStrongStart(const PlannedRegion &Plan,
                              const link::Imports &Needs) {
  PlannedRegion Stale{.Symbol = Plan.Symbol + "_stale",
                      .Obstacle =
                          "A routine has changed since the program was linked"};
  Lines Code = {definePlan(Plan), definePlan(Stale)};
  for (const link::Fragment *Routine : Needs.Routines)
    Code.push_back(captureFunction(Routine->HostFunction) + ";");
  Code.push_back(openStart(Plan, ""));
  for (const link::Fragment *Routine : Needs.Routines) {
    const std::string &Function = Routine->HostFunction;
    append_values(Code,
                  "if (!" + Function + ") " +
                      computeWith(Stale.Symbol, "accc_shared"),
                  formatv("accc_int {0}_gave[{1}];", Function,
                          Routine->Globals.size() + 1)
                      .str(),
                  formatv("{0}({0}_gave);", Function).str());
  }
  Lines Values;
  for (size_t Index = 0; Index < Needs.OwnCaptures; ++Index)
    Values.push_back(formatv("accc_shared[{0}]", Index));
  for (auto [Routine, Index] : Needs.Sources)
    Values.push_back(formatv("{0}_gave[{1}]", Routine->HostFunction, Index));
  append_values(Code, declareCaptures(Values),
                computeWith(Plan.Symbol, "accc_captures"), "}");
  return indent(Code, 0) + "\n\n";
}

} // namespace accc::rewrite
