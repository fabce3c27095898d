//===- Steering.h - What decides where kernels go ---------------*- C++ -*-===//
//
// In `y[i] = a * x[at[i]]` for i < n, only `at` and `n` decide which elements
// of x are read. Once a checked run has found no miss, later runs with the same
// values of those need no checks.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LAUNCHER_STEERING_H
#define ACCC_SCHEDULE_LAUNCHER_STEERING_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// Tells the runtime which inputs steer the accesses that are not proved,
/// unless those also rest on arrays that the region writes.
void describeSteering(const ir::Region &R, Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_STEERING_H
