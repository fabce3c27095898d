//===- EarlyGuard.h - A `declare` that a jump may pass ----------*- C++ -*-===//
//
// No jump may pass a variable that has a cleanup. So the guard that ends the
// directive's data is declared ahead of the jump:
//
//   if (!n) goto out;            ACCC_SCOPE(guard); if (!n) goto out;
//   #pragma acc declare ...      accc_leave(&guard); accc_data(&guard, ...);
//   out: ...                     out: ...
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_EARLYGUARD_H
#define ACCC_REWRITE_EARLYGUARD_H

#include "Rewrite/Editor.h"

namespace accc::rewrite {

/// Declares \p Guard for the directive \p Declare, in a function. Does nothing
/// and returns false if no jump passes the directive.
bool declareGuardEarly(const frontend::Unit &U, Editor &Source,
                       const frontend::Site &Declare, const std::string &Guard);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_EARLYGUARD_H
