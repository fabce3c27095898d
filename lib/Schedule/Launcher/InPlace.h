//===- InPlace.h - Arrays that may be one and the same ----------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_INPLACE_H
#define ACCC_SCHEDULE_LAUNCHER_INPLACE_H

#include "Schedule/Loops/Outline.h"

namespace accc::schedule {

/// Keeps a call such as `add(x, x, y)` on the device. Where the kernel is right
/// also if two arrays start at one address, the launcher takes the overlap test
/// over from the runtime, and lets that case pass.
void allowInPlace(Planner &P, const Outline &Cut, Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_INPLACE_H
