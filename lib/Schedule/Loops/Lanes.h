//===- Lanes.h - Sums in a CPU's vector lanes -------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LOOPS_LANES_H
#define ACCC_SCHEDULE_LOOPS_LANES_H

#include "Schedule/Planner.h"
#include "Schedule/Reordering.h"

namespace accc::schedule {

/// Whether \p Loop is better unrolled, so that the one around it fills lanes.
bool isShortForLanes(const ir::For &Loop);

/// Marks the innermost loops that are parallel and have sums, so that a CPU's
/// compiler may put those into vector lanes. Adds the sums to \p Reordered.
void markVectorLoops(Planner &P, ir::Body &List, const Position &At,
                     Reordering &Reordered);

/// The loops of the region itself whose sums the host's compiler may reorder.
std::vector<ir::Location> findVectorSums(Planner &P);

/// Whether \p Loop calls a function that the host's library has only for
/// scalars. Asking for vectors there would end in a warning under -flto.
bool callsScalarMath(const ir::For &Loop);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_LANES_H
