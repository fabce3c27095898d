//===- Programs.h - An outline on each kind of device -----------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_PROGRAMS_H
#define ACCC_SCHEDULE_LAUNCHER_PROGRAMS_H

#include "Schedule/Launcher/Chunks.h"

namespace accc::schedule {

/// By the labels of the outline's kernels.
using RemarksByNest = std::map<unsigned, NestRemarks>;

Program writeProgram(Planner &P, const Outline &Cut, const Cells &Scalars,
                     const Chunks &Parts, Target Device, RemarksByNest &OfNests,
                     KernelEffects &Effects);

/// Leaves the region to the host, which then takes the error branch.
ir::Effect declineForTrap();

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_PROGRAMS_H
