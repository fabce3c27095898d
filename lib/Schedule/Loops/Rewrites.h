//===- Rewrites.h - Sequential loops as parallel ones -----------*- C++ -*-===//
//
// Each returns statements with the effect of \p Loop, if it is of that kind.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_REWRITES_H
#define ACCC_SCHEDULE_LOOPS_REWRITES_H

#include "Schedule/Planner.h"

namespace accc::schedule {

/// The For \p Loop as a row of loops with the same effect, cut wherever that is
/// legal. With \p Deep, inner loops are cut first.
ir::Body distribute(Planner &P, const ir::Stmt &Loop, const Site &At, bool Deep,
                    analysis::Tests &Needed);

/// The For \p Loop and one or two inside it as a loop over diagonals, around
/// parallel ones; if there are such diagonals.
std::optional<ir::Stmt> skew(Planner &P, const ir::Stmt &Loop, const Site &At,
                             analysis::Tests &Needed);

/// The For \p Loop with its innermost loops made into one outermost, if that
/// keeps every dependence.
std::optional<ir::Stmt> retime(Planner &P, const ir::Stmt &Loop, const Site &At,
                               analysis::Tests &Needed);

/// Statements that bring the While \p Loop, a search, close to its end.
std::optional<ir::Body> skipAhead(Planner &P, const ir::Stmt &Loop);

/// The nest \p Loop as a parallel one, and then another for one of its stores.
std::optional<ir::Body> deferStore(Planner &P, const ir::Stmt &Loop,
                                   const Site &At, analysis::Tests &Needed);

/// The nest \p Loop as a parallel one, after a copy of what it overwrites.
std::optional<ir::Body> readFromCopy(Planner &P, const ir::Stmt &Loop,
                                     const Site &At, analysis::Tests &Needed);

/// The For \p Loop as parallel loops, if all that orders it is one store that
/// several iterations may aim at the same element.
std::optional<ir::Body> electWriters(Planner &P, const ir::Stmt &Loop,
                                     const Site &At, analysis::Tests &Needed);

/// It keeps a minimum or a maximum in elements, and sets flags if it changes
/// one.
std::optional<ir::Body> findFlagsFirst(Planner &P, const ir::Stmt &Loop,
                                       const Site &At, analysis::Tests &Needed);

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

/// Its inner loops are parallel if the data that shift its subscripts are not
/// negative.
std::optional<TestedLoop> testShifts(Planner &P, const ir::Stmt &Loop,
                                     const Site &At, analysis::Tests &Needed);

/// It can be cut in two, once some scalars have an element for each iteration.
std::optional<TestedLoop> expandScalars(Planner &P, const ir::Stmt &Loop,
                                        const Site &At,
                                        analysis::Tests &Needed);

/// Whether something before the cut must wait for an earlier iteration of
/// something after it.
bool flowsBack(Planner &P, const ir::For &Loop, size_t Cut,
               const analysis::Path &Around, analysis::Tests &Needed);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_REWRITES_H
