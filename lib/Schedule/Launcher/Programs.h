//===- Programs.h - An outline on each kind of device -----------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_PROGRAMS_H
#define ACCC_SCHEDULE_LAUNCHER_PROGRAMS_H

#include "Schedule/Kernels/ProgramWriter.h"
#include "Schedule/Loops/Outline.h"

namespace accc::schedule {

enum class Target { Gpu, Cpu };

/// By the labels of the outline's kernels.
using Mappings = std::map<unsigned, Mapping>;

Program writeProgram(Planner &P, const Outline &Cut, const Cells &Scalars,
                     Target Device, Mappings &Maps);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_PROGRAMS_H
