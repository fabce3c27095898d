//===- Suggester.h - --acc-suggest over many sources ------------*- C++ -*-===//

#ifndef ACCC_TOOL_SUGGESTER_H
#define ACCC_TOOL_SUGGESTER_H

#include "Options.h"

namespace accc::tool {

class Suggester {
public:
  /// Reads the compilation databases that \p Opts names, and counts its own
  /// sources. Returns false if some source had errors.
  llvm::Expected<bool> readDatabases(const Options &Opts);

  /// Returns false if \p Source has errors.
  bool read(const Options &Opts, const HostArgument &Source);

  /// Prints the suggestions, the best first, and returns them.
  std::vector<report::Suggestion> finish(const Options &Opts);

private:
  void showProgress(llvm::StringRef Path);

  std::vector<report::Suggestion> Found;
  size_t Sources = 0, Begun = 0, Unread = 0;
};

} // namespace accc::tool

#endif // ACCC_TOOL_SUGGESTER_H
