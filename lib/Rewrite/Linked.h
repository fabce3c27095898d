//===- Linked.h - Host code for regions planned at link time ----*- C++ -*-===//
//
// Such a region starts by a weak function, which leaves it to the host. Linking
// with accc adds a strong one, which has the plan and asks each routine's
// object for the addresses of its globals.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_LINKED_H
#define ACCC_REWRITE_LINKED_H

#include "Link/Inline.h"
#include "Rewrite/Rewrite.h"
#include "Rewrite/Text.h"

namespace accc::rewrite {

/// The weak function of \p Plan, for the header.
std::string defineWeakStart(const PlannedRegion &Plan);

/// The section that holds \p Module, for the header.
std::string embed(const link::Module &Module);

/// For the end of the file.
Lines defineCaptureFunction(const ExportedRoutine &Routine);

/// The plan and the strong function, in C.
std::string defineStrongStart(const PlannedRegion &Plan,
                              const link::Imports &Needs);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_LINKED_H
