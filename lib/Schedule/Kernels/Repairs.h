//===- Repairs.h - Reductions that are redone in order ----------*- C++ -*-===//
//
// Puts an OrderWatch on each floating reduction that a kernel makes in parts.
// That of a band is settled by the work-item that finishes it, and that of an
// inner loop straight after the loop. So neither costs a launch or a wait.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_REPAIRS_H
#define ACCC_SCHEDULE_KERNELS_REPAIRS_H

#include "Schedule/Kernels/ProgramWriter.h"
#include "Schedule/Loops/Outline.h"

namespace accc::schedule {

/// Leaves to the host the doubts of those bands that cannot be redone. Returns
/// whether there are any.
bool trapWhereNoRepair(Planner &P, Outline &Cut);

/// Whether the chunks of \p N would make some result in an order that shows.
bool chunksReorder(Planner &P, const Nest &N);

/// \p N with the reductions of its band watched, and their Repair.
Nest withRepair(ProgramWriter &W, Nest N, Target Device);

/// The same for the loops that a team shares.
Nest withTeamRepairs(ProgramWriter &W, Nest N);

/// The same for the loops of \p Source, a form of \p N, that fill vector lanes.
void repairLanes(ProgramWriter &W, const Nest &N, ir::Body &Source);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_REPAIRS_H
