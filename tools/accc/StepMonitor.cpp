//===- StepMonitor.cpp - Dumping and verifying the steps of a pass --------===//

#include "StepMonitor.h"

#include "IR/Print.h"
#include "IR/Verify.h"

using namespace llvm;

namespace accc::tool {

static std::string textOf(const ir::Region &R) {
  std::string Text;
  raw_string_ostream Out(Text);
  ir::print(R, Out);
  return Text;
}

StepMonitor::StepMonitor(const Options &Opts, const ir::Region &R)
    : Opts(Opts), R(R), Printed(Opts.VerifyEach ? textOf(R) : "") {}

void StepMonitor::operator()(StringRef Step, bool Changed) {
  if (Changed && Step == Opts.Dump) {
    outs() << "after " << Step << ":\n" << textOf(R);
    outs().flush();
  }
  if (!Opts.VerifyEach || !Fault.empty())
    return;
  std::string Before = std::exchange(Printed, textOf(R));
  if (Changed)
    Fault = ir::verify(R, /*CheckScopes=*/false);
  else if (Before != Printed)
    Fault = "it changed the region without saying so";
  if (!Fault.empty())
    Fault = ("step '" + Step + "': " + Fault).str();
}

void StepMonitor::operator()(StringRef Step, const schedule::Draft &D) {
  if (Step == Opts.Dump) {
    outs() << "after " << Step << ":\n";
    schedule::print(D, outs());
    outs().flush();
  }
  if (Opts.VerifyEach && Fault.empty())
    if (std::string Found = schedule::verify(D); !Found.empty())
      Fault = ("step '" + Step + "': " + Found).str();
}

} // namespace accc::tool
