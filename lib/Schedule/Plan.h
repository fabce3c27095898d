//===- Plan.h - What was decided for a region -------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_PLAN_H
#define ACCC_SCHEDULE_PLAN_H

#include "IR/Region.h"

namespace accc::schedule {

struct Options {
  /// Off under -Mnofma.
  bool FuseMultiplyAdd = true;
  /// Off under -Kieee.
  bool ReorderFloats = true;
  /// -Msafeptr: the user says that different pointers never overlap.
  bool SafePointers = false;
};

struct Plan {
  std::vector<ir::Remark> Remarks;
  /// Why no launcher can be made. Empty if one can.
  std::string Obstacle;
  /// Whether the region is meant for the device. One without a parallel loop
  /// goes there only to be near data that is there already.
  bool Offloaded = false;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_PLAN_H
