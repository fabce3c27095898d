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

/// After Test, Parallel has the loop's effect if Holds.
struct TestedLoop {
  ir::Body Test;
  ir::ExprRef Holds;
  ir::Body Parallel;
};

/// It writes compressed rows, which are apart if their starts rise.
std::optional<TestedLoop> testRowStarts(Planner &P, const ir::Stmt &Loop,
                                        const Site &At,
                                        analysis::Tests &Needed);

/// It can be cut in two, once some scalars have an element for each iteration.
std::optional<TestedLoop> expandScalars(Planner &P, const ir::Stmt &Loop,
                                        const Site &At,
                                        analysis::Tests &Needed);

/// Whether something before the cut must wait for an earlier iteration of
/// something after it.
bool flowsBack(Planner &P, const ir::For &Loop, size_t Cut,
               const analysis::Path &Around, analysis::Tests &Needed);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_IDIOMS_H
