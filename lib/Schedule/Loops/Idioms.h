//===- Idioms.h - Sequential loops as several parallel ones -----*- C++ -*-===//
//
// Each returns statements with the effect of the For \p Loop, if it is of that
// kind.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_IDIOMS_H
#define ACCC_SCHEDULE_LOOPS_IDIOMS_H

#include "Schedule/Planner.h"

namespace accc::schedule {

/// Each iteration adds to the element that the one before has stored.
std::optional<ir::Body> carryTotals(Planner &P, const ir::Stmt &Loop,
                                    const Site &At, analysis::Tests &Needed);

/// All that it does is to multiply up a complex number. The last statement
/// returned is a sequential one that is hardly ever taken.
std::optional<ir::Body> splitComplexProduct(Planner &P, const ir::Stmt &Loop,
                                            const Site &At);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_IDIOMS_H
