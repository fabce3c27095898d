//===- Explain.h - The plan's remarks ---------------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_EXPLAIN_H
#define ACCC_SCHEDULE_EXPLAIN_H

#include "Analysis/Footprints.h"
#include "Schedule/Launcher/Programs.h"

namespace accc::schedule {

/// A verdict for each loop of the region. \p Kernels are the remarks from
/// explainKernels: a loop that they run in parallel is not refused.
std::vector<ir::Remark> explainLoops(Planner &P,
                                     const std::vector<ir::Remark> &Kernels);

std::vector<ir::Remark> explainKernels(const Outline &Cut,
                                       const Mappings &Maps);

/// The clause that stands for \p Touched; or, where the user wrote one, a
/// warning if it is off by one.
std::optional<ir::Remark> explainTransfer(Planner &P, const ir::Array *Memory,
                                          const analysis::Footprint &Touched);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_EXPLAIN_H
