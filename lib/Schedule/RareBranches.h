//===- RareBranches.h - Whether a branch with an obstacle is rare -*- C++
//-*-===//
//
//   if (x[i] < 0) ...         Data decides: it stays a trap.
//   if (verbose) ...          The launch decides: it becomes a launch test.
//   if (i % 100 == 0) ...     A normal run takes it: it is an obstacle again.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_RAREBRANCHES_H
#define ACCC_SCHEDULE_RAREBRANCHES_H

#include "IR/Region.h"

namespace accc::schedule {

struct RareBranch {
  ir::Remark Said;
  /// The loops around its test. It gains nothing unless one of them is
  /// parallel.
  std::vector<ir::Location> Loops;
};

/// Whether Normalize has put \p S in the place of an obstacle.
bool standsForObstacle(const ir::Stmt &S);

/// Does as above with each such trap of the normalized \p R. Returns those that
/// are no obstacles.
std::vector<RareBranch> sortRareBranches(ir::Region &R);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_RAREBRANCHES_H
