//===- StepMonitor.h - Dumping and verifying the steps of a pass *- C++ -*-===//

#ifndef ACCC_TOOL_STEPMONITOR_H
#define ACCC_TOOL_STEPMONITOR_H

#include "Options.h"

#include "Schedule/Schedule.h"

namespace accc::tool {

/// Does what --acc-dump and --acc-verify-each ask after each step.
class StepMonitor {
public:
  StepMonitor(const Options &Opts, const ir::Region &R);

  void operator()(llvm::StringRef Step, bool Changed);
  void operator()(llvm::StringRef Step, bool Changed, const schedule::Draft &D);
  /// What the first faulty step did wrong; empty if there was none.
  const std::string &fault() const { return Fault; }

private:
  using Printer = llvm::function_ref<void(llvm::raw_ostream &)>;
  void after(llvm::StringRef Step, bool Changed, Printer Print,
             llvm::function_ref<std::string()> Verify);

  const Options &Opts;
  const ir::Region &R;
  /// The dump of what the last step left. Only for --acc-verify-each.
  std::string Printed;
  std::string Fault;
};

} // namespace accc::tool

#endif // ACCC_TOOL_STEPMONITOR_H
