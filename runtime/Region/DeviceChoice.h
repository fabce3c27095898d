//===- DeviceChoice.h - Where a region runs ---------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_DEVICECHOICE_H
#define ACCC_RUNTIME_REGION_DEVICECHOICE_H

#include "Region/Placement.h"

namespace accc::runtime {

constexpr const char *NoDevice = "there is no device";

/// Before a costly search for footprints; as accc_may_repay.
void weighEarly(Execution &Run, const Placement &Placed, accc_cost Cost);
/// Unless it \p MayKeep data on the device, all moves in each run.
Workload workloadOf(const Execution &Run, const Placement &Placed,
                    const accc_cost &Cost, bool MayKeep);
/// Keeps the sizes of \p Work for the construct's next run.
void noteSizes(const Execution &Run, const Placement &Placed,
               const Workload &Work);
/// Finds a device. Returns why it is not to run the region, or null. Unless
/// \p MayStay, the work is no reason.
const char *weigh(Execution &Run, const Placement &Placed, Workload Work,
                  bool MayStay);
/// Whether `parallel` writes what a clause would keep from the host, so that
/// the program could tell that no device ran it.
bool dropsWrites(const Execution &Run, std::span<const accc_array> Arrays);

// Steps of accc_map. Each returns whether to go on.
bool testWork(Execution &Run, const accc_cost &Cost);
bool testThreads(Execution &Run, const accc_cost &Cost, Int CopiedBytes);
bool testFloatModes(Execution &Run);
bool chooseDevice(Execution &Run, const Placement &Placed,
                  std::span<const accc_array> Arrays, const accc_cost &Cost);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_DEVICECHOICE_H
