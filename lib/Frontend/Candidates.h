//===- Candidates.h - Loops that could take a directive ---------*- C++ -*-===//

#ifndef ACCC_FRONTEND_CANDIDATES_H
#define ACCC_FRONTEND_CANDIDATES_H

#include "Frontend/Unit.h"

namespace accc::frontend {

/// Calls \p Try for each loop of the user's outside compute constructs, as if
/// it had `acc region` above it. Where that returns false, goes on to inner
/// loops.
void forEachCandidate(const Unit &U,
                      llvm::function_ref<bool(const Site &)> Try);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_CANDIDATES_H
