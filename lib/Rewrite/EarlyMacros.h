//===- EarlyMacros.h - Macros that are defined ahead of a source *- C++ -*-===//

#ifndef ACCC_REWRITE_EARLYMACROS_H
#define ACCC_REWRITE_EARLYMACROS_H

#include "Frontend/Unit.h"

namespace accc::rewrite {

/// \p Text, kept from the macros of -D and -include, such as `-Dsize=8`.
std::string withoutEarlyMacros(const frontend::Unit &U, llvm::StringRef Text);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_EARLYMACROS_H
