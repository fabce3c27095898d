//===- Unreduced.h - Scalars that lack a reduction clause -------*- C++ -*-===//

#ifndef ACCC_FRONTEND_UNREDUCED_H
#define ACCC_FRONTEND_UNREDUCED_H

#include "Frontend/Unit.h"

namespace accc::frontend {

/// A scalar from outside a compute construct, in which a loop leaves a result
/// that no clause combines.
struct Unreduced {
  std::string Name;
  /// Its first update.
  ir::Location Where;
  /// It is firstprivate, so a later read misses the result. Otherwise accc
  /// finds the reduction, or keeps the loop in order.
  bool IsLost;
};

std::vector<Unreduced> findUnreduced(const Unit &U, const Site &Compute);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_UNREDUCED_H
