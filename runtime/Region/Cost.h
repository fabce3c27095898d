//===- Cost.h - Whether a region is worth a device --------------*- C++ -*-===//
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
};

inline double workOf(const accc_cost &Cost) {
  return Cost.parallel_work + Cost.serial_work;
}

/// Whether the host would be done before any device had begun.
bool isTrivial(const accc_cost &Cost);

/// Whether any device could repay loading the drivers.
bool mayRepayLoading(const Workload &Work, ConstructState &State);

/// Why \p Work had better stay on the host; null if it had not. Starting and
/// building are paid for once the savings forgone have reached their cost.
const char *whyNotWorthwhile(const Workload &Work, ConstructState &State,
                             const Device &Target, bool IsBuilt);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_COST_H
