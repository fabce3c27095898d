//===- SerialKernels.h - The statements between kernels ---------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_SERIALKERNELS_H
#define ACCC_SCHEDULE_LAUNCHER_SERIALKERNELS_H

#include "Schedule/Kernels/ProgramWriter.h"
#include "Schedule/Loops/Outline.h"

namespace accc::schedule {

/// Makes kernels of one work-item from the statements of \p Cut that touch what
/// lies on the device, so that they cost no round trip. Scalars that kernels
/// write stay on the device; returns their cells.
Cells makeSerialKernels(Planner &P, Outline &Cut);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_SERIALKERNELS_H
