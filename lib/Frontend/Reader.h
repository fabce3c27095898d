//===- Reader.h - Running Clang over a file ---------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_READER_H
#define ACCC_FRONTEND_READER_H

#include "Frontend/Unit.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace accc::frontend {

/// What preprocessing alone tells of a file.
struct Survey {
  /// Clang's objection, if it could not even begin. Then nothing is known.
  std::optional<std::string> Refusal;
  /// Each as a whole line, with its macros expanded.
  std::vector<std::string> Directives;
  bool HasParallelOpenMP = false;
  /// It is C++, and uses `restrict` as C does.
  bool UsesRestrict = false;
  /// Its own code may read errno or the floating flags.
  bool NamesStatus = false;
  /// See DeviceTests.h.
  bool HasDeviceTests = false;
  /// Where the flags send the rule for Make, if they ask for one.
  std::string DependencyFile;
  /// Of all the text that was read, with the predefined macros.
  uint64_t Digest = 0;
};

/// \p Command is a Clang command line with one source. The rule for Make goes
/// to \p ScratchFile. Errors are left for a later step to find.
Survey survey(llvm::ArrayRef<std::string> Command, llvm::StringRef ScratchFile);

/// Parses the source of \p Command and, if it is free of errors, calls \p Use.
/// Returns false if an error was reported, by then or by \p Use.
bool read(llvm::ArrayRef<std::string> Command, RangeRule Ranges,
          llvm::function_ref<void(Unit &)> Use, bool Quietly = false);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_READER_H
