//===- InnerLoops.h - Loops of a point that deserve a kernel ----*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LOOPS_INNERLOOPS_H
#define ACCC_SCHEDULE_LOOPS_INNERLOOPS_H

#include "Schedule/Loops/Nest.h"

namespace accc::schedule {

/// Some of the statements of a nest's point. The stages of a point share its
/// variables and arrays, and new arrays that the first declares.
struct PointStage {
  ir::Body Stmts;
  /// If they are one parallel loop: the nest with that loop in its band.
  std::optional<Nest> Wider = {};
};

/// The point of \p N, cut around each loop that is a contraction together with
/// the band; or nothing if there is none.
std::vector<PointStage> cutAroundProducts(Planner &P, const Nest &N);

/// The point of \p N with a stage for each of its team loops, if it has
/// several, or one of several levels.
std::vector<PointStage> cutAroundTeamLoops(Planner &P, const Nest &N);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_INNERLOOPS_H
