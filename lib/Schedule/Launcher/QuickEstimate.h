//===- QuickEstimate.h - A region's work, without the runtime ---*- C++ -*-===//
//
// An implied region may be a short loop that is called very often. Its work is
// first found by a few plain loads, which cost far less than the runtime's own
// look at it.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LAUNCHER_QUICKESTIMATE_H
#define ACCC_SCHEDULE_LAUNCHER_QUICKESTIMATE_H

#include "Schedule/Plan.h"

namespace accc::schedule {

struct QuickEstimate {
  /// Those steps of Region::Entry that Work needs. None of them can fault.
  std::vector<ir::Input> Reads;
  /// An F64, as Plan::ParallelWork.
  ir::ExprRef Work;
};

QuickEstimate estimateQuickly(const ir::Region &R, const Plan &Planned);

/// Whether a loop deserves to be an implied region.
enum class Prospect { Worthwhile, TooShort, MostlyInOrder };
Prospect prospectOf(const Plan &Planned);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_QUICKESTIMATE_H
