//===- Cost.h - Where a region is done soonest ------------------*- C++ -*-===//
//
// The choice comes from sizes, counts and fixed rates, never from timing, so
// that a program makes the same one in every run.
//
// Data that stays on a device is an investment, like the device's start and a
// build. Such costs are paid once the savings forgone have reached them. If the
// host then keeps taking the data back, that counts as a cost of each run.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_COST_H
#define ACCC_RUNTIME_REGION_COST_H

#include "Data/Environment.h"
#include "Region/ConstructState.h"

namespace accc::runtime {

struct Workload {
  accc_cost Cost;
  /// Of the footprints, and what of them would cross to a device and back in
  /// each run.
  Int Bytes = 0;
  Int MovedBytes = 0;
  /// What would cross once, for data that would then stay there.
  Int MissingBytes = 0;
  /// What would cross because the host has run the region.
  Int StakedBytes = 0;
  /// The part of the missing bytes that are results, which may come back.
  Int ResultBytes = 0;
  /// A GPU is to beat the threads, and not only the source.
  bool HasThreads = false;
  bool NeedsFp64 = false;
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
/// Work of the usual mix for which it pays to leave the threads.
double workThatRepaysGpu();

/// Whether any device could repay loading the drivers.
bool mayRepayLoading(const Workload &Work, ConstructState &State);
/// Whether that is likely to be so by the time that a start has ended.
bool mayRepaySoon();
/// Whether the construct's share in that would repay building it ahead.
bool mayRepayBuilding(const ConstructState &State);

/// Why \p Work had better stay on the host; null if it had not.
const char *whyNotWorthwhile(const Workload &Work, ConstructState &State,
                             const Device &Target, bool IsBuilt);
/// Settles the accounts, once \p Target is to run \p Work.
void noteDeviceRun(const Workload &Work, ConstructState &State,
                   const Device &Target);

/// Whether one core would be done well before \p Target, though it has to take
/// the data from a data region and put it back.
bool isBetterOnOneCore(const Workload &Work, const Device &Target);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_COST_H
