//===- StepMonitor.cpp - Dumping and verifying the steps of a pass --------===//

#include "StepMonitor.h"

#include "IR/Print.h"
#include "IR/Verify.h"

using namespace llvm;

namespace accc::tool {

static std::string textOf(function_ref<void(raw_ostream &)> Print) {
  std::string Text;
  raw_string_ostream Out(Text);
  Print(Out);
  return Text;
}

StepMonitor::StepMonitor(const Options &Opts, const ir::Region &R)
    : Opts(Opts), R(R) {
  if (Opts.VerifyEach)
    Printed = textOf([&](raw_ostream &Out) { ir::print(R, Out); });
}

void StepMonitor::after(StringRef Step, bool Changed, Printer Print,
                        function_ref<std::string()> Verify) {
  if (Changed && Step == Opts.Dump) {
    outs() << "after " << Step << ":\n" << textOf(Print);
    outs().flush();
  }
  if (!Opts.VerifyEach || !Fault.empty())
    return;
  std::string Before = std::exchange(Printed, textOf(Print));
  if (Changed)
    Fault = Verify();
  else if (Before != Printed)
    Fault = "it changed the region without saying so";
  if (!Fault.empty())
    Fault = ("step '" + Step + "': " + Fault).str();
}

void StepMonitor::operator()(StringRef Step, bool Changed) {
  after(
      Step, Changed, [&](raw_ostream &Out) { ir::print(R, Out); },
      [&] { return ir::verify(R, /*CheckScopes=*/false); });
}

void StepMonitor::operator()(StringRef Step, bool Changed,
                             const schedule::Draft &D) {
  after(
      Step, Changed, [&](raw_ostream &Out) { schedule::print(D, Out); },
      [&] { return schedule::verify(D); });
}

} // namespace accc::tool
