//===- Linked.h - Host code for regions planned at link time ----*- C++ -*-===//
//
// Such a region starts by a weak function, which does without the routines.
// Linking with accc adds a strong one, which has the plan and asks each
// routine's object for the addresses of its globals.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_LINKED_H
#define ACCC_REWRITE_LINKED_H

#include "Link/Inline.h"
#include "Rewrite/Rewrite.h"
#include "Rewrite/Text.h"

#include <set>

namespace accc::rewrite {

/// The weak function of \p Plan, for the header.
std::string defineWeakStart(const PlannedRegion &Plan);

/// The section that holds \p Module, for the header.
std::string embed(const link::Module &Module);

/// For the end of the file.
Lines defineCaptureFunction(const ExportedRoutine &Routine);

/// Spares the host functions of the routines that the link has lowered, where
/// \p Plan can do without.
void dropNeedlessImports(const PlannedRegion &Plan, link::Imports &Needs);

/// The C source that linking adds.
class StrongStarts {
public:
  /// Another module of the program may replace a shared library's functions.
  explicit StrongStarts(bool IsSharedLibrary)
      : IsSharedLibrary(IsSharedLibrary) {}

  void add(const PlannedRegion &Plan, const link::Imports &Needs,
           bool IsImplied);
  /// For a region that stays on the host, so that the run can tell why.
  void addRefusal(const PlannedRegion &Plan);
  /// Empty if nothing was added.
  std::string source() const;

private:
  bool IsSharedLibrary;
  std::set<std::string> Givers;
  std::string Text;
};

} // namespace accc::rewrite

#endif // ACCC_REWRITE_LINKED_H
