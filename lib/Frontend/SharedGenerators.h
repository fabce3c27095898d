//===- SharedGenerators.h - Advice on random numbers ------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_SHAREDGENERATORS_H
#define ACCC_FRONTEND_SHAREDGENERATORS_H

#include "Frontend/Unit.h"

namespace accc::frontend {

/// Where one of \p Remarks names a dependence on a generator that iterations
/// share, gives it the remedy that suits a generator. If they share none, drops
/// the refusals of the loops inside a draw, which the user cannot change.
void adviseOnGenerators(const Unit &U, const Site &Compute,
                        std::vector<ir::Remark> &Remarks);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_SHAREDGENERATORS_H
