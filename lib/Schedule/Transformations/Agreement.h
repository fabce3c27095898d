//===- Agreement.h - Stores that meet, but with one value -------*- C++ -*-===//
//
//   for c:                            for c, at once: for s: mid[edge[s]] =
//   f(s)
//     for s in chunk c:          =>   for c, at once: for s:
//       mid[edge[s]] = f(s)             differ |= mid[edge[s]] != f(s)
//
// If no store differs from what its element holds in the end, their order
// cannot show. Otherwise the loop must run in order, which stores them all
// again.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_TRANSFORMATIONS_AGREEMENT_H
#define ACCC_SCHEDULE_TRANSFORMATIONS_AGREEMENT_H

#include "Schedule/Builder.h"

namespace accc::schedule {

/// Makes the stores of the For \p Loop to \p Arrays, which it must not read.
/// Returns what holds if they agree; or null, if they cannot run ahead of it.
ir::ExprRef storeAhead(Builder &Out, const ir::Stmt &Loop,
                       const ir::ArraySet &Arrays);
/// Takes those stores out of \p List.
void dropStores(ir::Body &List, const ir::ArraySet &Arrays);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_TRANSFORMATIONS_AGREEMENT_H
