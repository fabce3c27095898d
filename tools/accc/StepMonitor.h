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
  void operator()(llvm::StringRef Step, const schedule::Draft &D);
  /// What the first faulty step did wrong; empty if there was none.
  const std::string &fault() const { return Fault; }

private:
  const Options &Opts;
  const ir::Region &R;
  /// The region as the last step left it. Only for --acc-verify-each.
  std::string Printed;
  std::string Fault;
};

} // namespace accc::tool

#endif // ACCC_TOOL_STEPMONITOR_H
