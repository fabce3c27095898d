//===- Rounding.h - Subscripts that rest on rounding ------------*- C++ -*-===//
//
// In `count[(int)(x * scale + shift)]++`, a kernel that fuses the multiply and
// the add may reach an element beyond those that the host's pass has found. So
// may one that makes `x` as a sum in another order.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LAUNCHER_ROUNDING_H
#define ACCC_SCHEDULE_LAUNCHER_ROUNDING_H

#include "IR/Walk.h"

namespace accc::schedule {

/// Whether an argument of an Effect in \p List comes from a floating sum with a
/// product in it.
bool restsOnFusing(ir::Stmts List);

/// Whether one comes from a variable of \p Sums.
bool restsOn(ir::Stmts List, const ir::VarSet &Sums);

/// Keeps the host's compiler from fusing the products of \p List into sums.
void roundProducts(ir::Body &List);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_ROUNDING_H
