//===- OtherFiles.h - Functions that no directive has exported --*- C++ -*-===//
//
// The link finds the object that defines a callee, reads its source by the
// object's recipe, and lowers the function. The host reaches the function's
// globals by their symbols. Static ones have none, so their file is compiled
// again with a function that gives their addresses, and replaces its object.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_TOOL_OTHERFILES_H
#define ACCC_TOOL_OTHERFILES_H

#include "Options.h"

#include "IR/OpenCall.h"
#include "Link/Inline.h"
#include "Link/Inputs.h"

#include <set>

namespace accc::tool {

class OtherFiles {
public:
  /// \p Sources are those of this command. \p Scratch is an empty folder.
  OtherFiles(Options &Opts, std::vector<link::Input> Sources,
             std::vector<link::Module> &Modules, std::string Scratch);

  /// Adds to the modules all that their waiting regions call.
  void gatherRoutines();
  const link::Absences &absences() const { return Absent; }

  /// Makes the link hold the host functions of \p Routines. If that fails for
  /// one, it becomes absent, and the result is false.
  bool provide(llvm::ArrayRef<const link::Fragment *> Routines);

private:
  using Calls = std::set<RoutineCall>;

  bool isSettled(const RoutineCall &Call) const;
  bool isRedirected(llvm::StringRef Symbol) const;
  std::vector<size_t> candidatesFor(llvm::StringRef Symbol);
  std::vector<size_t> candidatesFor(const ir::OpenCall &Call) const;
  bool isInvolved(size_t Index) const;
  void passOn(const RoutineCall &Call, std::vector<size_t> Left,
              bool WasInvolved);
  void exportFrom(size_t Index, const Calls &Wanted, Calls &Next);
  void add(size_t Index, link::Module Offered, Calls &Next);
  bool compileAgain(size_t Index);
  bool replace(const link::Input &Old, const std::string &Object);

  Options &Opts;
  std::vector<link::Input> Inputs;
  std::vector<link::Module> &Modules;
  std::string Scratch;
  link::Absences Absent;
  /// The input that each host function belongs to.
  llvm::StringMap<size_t> Owners;
  /// For an open call that continues another: the inputs that were left to ask.
  llvm::StringMap<std::vector<size_t>> LeftToAsk;
  /// By their inputs.
  std::map<size_t, Calls> Exported;
  std::set<size_t> Replaced, Changed;
  /// By the paths of archives.
  std::map<std::string, std::map<size_t, std::string>> NewMembers;
};

} // namespace accc::tool

#endif // ACCC_TOOL_OTHERFILES_H
