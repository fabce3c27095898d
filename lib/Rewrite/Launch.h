//===- Launch.h - From a compute construct to its plan ----------*- C++ -*-===//
//
// A construct with one plan calls accc_compute itself. One in a template, or
// one that needs globals which are declared after it, calls a function at the
// end of the file, which picks the plan and completes its captures.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_LAUNCH_H
#define ACCC_REWRITE_LAUNCH_H

#include "Rewrite/Patterns.h"
#include "Rewrite/Rewrite.h"

namespace accc::rewrite {

constexpr llvm::StringRef StartParameters =
    "accc_scope *accc_guard, const accc_directive *accc_here, const accc_int "
    "*accc_shared";

/// \p Decayed are arrays whose names stand for pointers where this is written.
std::string valueOf(const ir::Capture &C,
                    llvm::ArrayRef<std::string> Decayed = {});
std::string declareCaptures(const Lines &Values);
std::string definePlan(const PlannedRegion &Plan);

struct Launch {
  /// For the header, ahead of the user's text.
  Lines Ahead;
  /// Declarations at the construct, and then the call.
  Lines Captures;
  std::string Call;
  /// For the end of the file.
  Lines Behind;
};

/// \p Plans are those of one directive, and \p Scope names its accc_scope.
/// \p Decayed are arrays whose names stand for pointers there.
/// \p HidesPlan keeps its name from the construct, for OpenMP's
/// `default(none)`.
Launch makeLaunch(llvm::ArrayRef<const PlannedRegion *> Plans, Patterns &Known,
                  llvm::StringRef Scope, llvm::ArrayRef<std::string> Decayed,
                  bool HidesPlan);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_LAUNCH_H
