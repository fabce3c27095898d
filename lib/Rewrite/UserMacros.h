//===- UserMacros.h - Keeping macros from generated code --------*- C++ -*-===//

#ifndef ACCC_REWRITE_USERMACROS_H
#define ACCC_REWRITE_USERMACROS_H

#include "Frontend/Unit.h"

namespace accc::rewrite {

/// \p Text, kept from the macros of -D and -include, such as `-Dsize=8`.
std::string withoutEarlyMacros(const frontend::Unit &U, llvm::StringRef Text);

/// \p Text, kept from the macros that are left at the end of the source.
std::string withoutLateMacros(const frontend::Unit &U, llvm::StringRef Text);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_USERMACROS_H
