//===- Agreement.h - Stores that meet, but with one value -------*- C++ -*-===//
//
//   for c:                            for c, at once: for s:
//     for s in chunk c:                 mid[edge[s]] = f(s)
//       mid[edge[s]] = f(s)      =>   for c, at once: for s:
//                                       differ |= mid[edge[s]] != f(s)
//
// If no store differs from what its element holds in the end, their order
// cannot show. Otherwise the loop must run in order, which stores them all
// again.
//
// An iteration may also read what it has stored itself. `mid[edge[next[s]]]` is
// such a read if `next[s]` is one of the chunk's own steps, which a pass tests.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_TRANSFORMATIONS_AGREEMENT_H
#define ACCC_SCHEDULE_TRANSFORMATIONS_AGREEMENT_H

#include "Analysis/Accesses.h"
#include "Schedule/Builder.h"

namespace accc::schedule {

/// A read is of the iteration's own store if the I64 Step lies in [Begin, End).
struct Reread {
  ir::ExprRef Place, Step, Begin, End;
};

/// The conditions under which each iteration of \p Loop reads only those
/// elements of \p Memory that it has stored; none if there are no such.
std::optional<std::vector<Reread>> findRereads(const ir::For &Loop,
                                               const ir::Array *Memory);

/// If \p Allowed holds, makes the stores of the For \p Loop to \p Arrays.
/// Returns what holds if it has, and they agree; or null, if they cannot run
/// ahead of the loop.
ir::ExprRef storeAhead(Builder &Out, const ir::Stmt &Loop,
                       const ir::ArraySet &Arrays, const ir::ExprRef &Allowed);
/// Takes those stores out of \p List.
void dropStores(ir::Body &List, const ir::ArraySet &Arrays);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_TRANSFORMATIONS_AGREEMENT_H
