//===- Linking.h - Planning the regions that wait for routines --*- C++ -*-===//

#ifndef ACCC_TOOL_LINKING_H
#define ACCC_TOOL_LINKING_H

#include "Pipeline.h"

#include "llvm/ADT/StringSet.h"

namespace accc::tool {

class OtherFiles;

/// What a module keeps of the command line that made it.
link::Flags flagsToKeep(const Options &Opts);

/// The path of \p Input, which may be `-lname`.
std::string fileNamedBy(const HostArgument &Input, const Options &Opts);
/// The objects and libraries on the command line.
std::vector<std::string> listLinkedFiles(const Options &Opts);

struct LinkedPlans {
  /// C source with the plans. Empty if no region was waiting.
  std::string Source;
  std::vector<report::RegionReport> Reports;
  /// The host functions of the regions whose stand-ins will not run.
  llvm::StringSet<> Covered;
  /// An error was printed.
  bool Failed = false;
};

/// Prints the reports too.
LinkedPlans planWaitingRegions(llvm::ArrayRef<link::Module> Modules,
                               OtherFiles &Files, const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_LINKING_H
