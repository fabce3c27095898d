//===- DefaultNone.h - Variables that default(none) wants named -*- C++ -*-===//

#ifndef ACCC_FRONTEND_DEFAULTNONE_H
#define ACCC_FRONTEND_DEFAULTNONE_H

#include "Frontend/Unit.h"

namespace clang {
class DeclRefExpr;
} // namespace clang

namespace accc::frontend {

/// If `default(none)` governs the compute construct \p Compute: the first use
/// of each variable that needs a clause, and is in none.
std::vector<const clang::DeclRefExpr *>
findUnnamedVariables(const Unit &U, const Site &Compute);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_DEFAULTNONE_H
