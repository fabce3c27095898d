//===- Sorts.h - Merge sorts that may be radix sorts ------------*- C++ -*-===//
//
// Frontend writes every std::sort as a merge sort, which is right wherever it
// ends up. It marks those of plain numbers in their natural order:
//
//   while width < count:
//     sort "ascending"
//     for k in [0, count): ..; spare[..] = keys[k]
//     for k in [0, count): ..; keys[..] = spare[k]
//     width *= 4
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_SORTS_H
#define ACCC_SCHEDULE_LOOPS_SORTS_H

#include "Schedule/Loops/Nest.h"

namespace accc::schedule {

/// Moves the marks from the region to Facts::Sorts.
Facts takeSortMarks(Planner &P);

/// The two loops of \p S as a nest, if it is a marked sort.
std::optional<Nest> findSort(const Planner &P, const ir::Stmt &S,
                             const Position &At);

/// The element \p Index of what \p Pass, one of those loops, reads.
ir::ExprRef keyOfPass(const ir::Stmt &Pass, const ir::ExprRef &Index);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_SORTS_H
