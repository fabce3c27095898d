//===- Cost.h - Where a region is done soonest ------------------*- C++ -*-===//
//
// The choice comes from sizes and fixed rates, never from timing, so that a
// program makes the same one in every run.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_COST_H
#define ACCC_RUNTIME_REGION_COST_H

#include "Data/Environment.h"
#include "Region/ConstructState.h"

namespace accc::runtime {

struct Workload {
  accc_cost Cost;
  /// Of the footprints, and what of them would cross to a device and back.
  Int Bytes = 0;
  Int MovedBytes = 0;
  /// A GPU is to beat the threads, and not only the source.
  bool HasThreads = false;
};

inline double workOf(const accc_cost &Cost) {
  return Cost.parallel_work + Cost.serial_work;
}

/// Whether the host would be done before any device had begun.
bool isTrivial(const accc_cost &Cost);

constexpr const char *SlowInspector =
    "the work would not repay the pass over the subscripts";

/// The most threads that have enough to do in each launch.
int threadsFor(const accc_cost &Cost);
/// Whether up to \p Threads, which copy \p Bytes too, are faster than the
/// source.
bool threadsRepay(const accc_cost &Cost, int Threads, Int Bytes);

/// Whether any device could repay loading the drivers.
bool mayRepayLoading(const Workload &Work, ConstructState &State);

/// Why \p Work had better stay on the host; null if it had not. Starting and
/// building are paid for once the savings forgone have reached their cost.
const char *whyNotWorthwhile(const Workload &Work, ConstructState &State,
                             const Device &Target, bool IsBuilt);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_COST_H
