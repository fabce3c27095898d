//===- Rounding.h - Subscripts that rest on rounding ------------*- C++ -*-===//
//
// In `count[(int)(x * scale + shift)]++`, a kernel that fuses the multiply and
// the add may reach an element beyond those that the host's pass has found. So
// it fuses none. One that makes `x` as a sum in another order, or with its own
// math library, has to check its accesses.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LAUNCHER_ROUNDING_H
#define ACCC_SCHEDULE_LAUNCHER_ROUNDING_H

#include "IR/Walk.h"

namespace accc::schedule {

/// Whether an argument of an Effect in \p List comes from a floating sum with a
/// product in it.
bool restsOnFusing(ir::Stmts List);

/// Whether a device computes what the host does, from the best to the worst.
enum class Agreement {
  Exact,
  /// If it keeps denormal floats, and rounds their quotients and roots rightly.
  IfFloatsRoundAlike,
  Likely
};

/// Kernels make \p Reordered in another order. They fuse no multiply and add if
/// \p List rests on that.
Agreement agreementOn(ir::Stmts List, const ir::VarSet &Reordered);

/// Keeps the host's compiler from fusing the products of \p List into sums.
void roundProducts(ir::Body &List);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_ROUNDING_H
