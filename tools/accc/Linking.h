//===- Linking.h - Planning the regions that wait for routines --*- C++ -*-===//

#ifndef ACCC_TOOL_LINKING_H
#define ACCC_TOOL_LINKING_H

#include "Pipeline.h"

namespace accc::tool {

/// What a module keeps of the command line that made it.
link::Flags flagsToKeep(const Options &Opts);

/// The objects and libraries on the command line.
std::vector<std::string> listLinkedFiles(const Options &Opts);

struct LinkedPlans {
  /// C source with the plans. Empty if no region was waiting.
  std::string Source;
  std::vector<report::RegionReport> Reports;
  /// An error was printed.
  bool Failed = false;
};

/// Prints the reports too.
LinkedPlans planWaitingRegions(llvm::ArrayRef<link::Module> Modules,
                               const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_LINKING_H
