//===- Compilation.h - One run of the driver --------------------*- C++ -*-===//
//
// Each source with directives is translated, and its host source takes its
// place on the command line. One run of the host compiler then does all the
// rest.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_TOOL_COMPILATION_H
#define ACCC_TOOL_COMPILATION_H

#include "Pipeline.h"
#include "Suggester.h"

#include "Link/Inputs.h"

namespace accc::tool {

class Compilation {
public:
  explicit Compilation(Options Opts) : Opts(std::move(Opts)) {}
  Compilation(const Compilation &) = delete;
  ~Compilation();

  /// Returns the exit status.
  llvm::Expected<int> run();

private:
  struct Translation {
    rewrite::HostSource Source;
    std::vector<CompiledRegion> Regions;
  };

  llvm::Expected<std::string> makeScratchFolder();
  llvm::Error prepare(HostArgument &Source);
  void noteRecipe(const HostArgument &Source, uint64_t Digest);
  llvm::Error appendRecipes() const;
  std::optional<Translation> translate(const HostArgument &Source,
                                       uint64_t Digest);
  std::optional<Translation> adapt(const HostArgument &Source,
                                   bool HasDeviceTests);
  void announce(const frontend::Unit &U,
                llvm::ArrayRef<CompiledRegion> Regions);
  llvm::Error substitute(HostArgument &Source, const Translation &Result,
                         const std::string &Folder);
  llvm::Error emit(llvm::StringRef Path, const Translation &Result);
  llvm::Error readLinkedFiles();
  llvm::Error planAtLinkTime();
  llvm::Error writeReports(std::vector<report::Suggestion> Advice) const;
  llvm::Error restoreRules() const;

  Options Opts;
  bool Failed = false;
  /// The host sources include what -include names, since that has directives.
  bool HoldsForcedHeaders = false;
  std::vector<std::string> ScratchFolders;
  /// More flags for the host compiler.
  std::vector<std::string> Added;
  std::vector<report::RegionReport> Reports;
  Suggester Suggestions;
  /// Rules for Make that name the user's files, and where each belongs.
  std::vector<std::pair<std::string, std::string>> Rules;
  std::set<std::string> Emitted;
  std::vector<link::Module> Modules;
  std::vector<link::Input> Sources;
  /// The reports of loops, by the waiting regions that they stand in for.
  std::vector<std::pair<std::string, report::RegionReport>> StandIns;
};

} // namespace accc::tool

#endif // ACCC_TOOL_COMPILATION_H
