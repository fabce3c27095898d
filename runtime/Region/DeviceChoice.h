//===- DeviceChoice.h - Whether a device runs a region ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_DEVICECHOICE_H
#define ACCC_RUNTIME_REGION_DEVICECHOICE_H

#include "Region/Placement.h"

namespace accc::runtime {

/// Before a costly search for footprints; as accc_may_repay.
void weighEarly(Execution &Run, const Placement &Placed, accc_cost Cost);
Workload workloadOf(const Placement &Placed, const accc_cost &Cost);
/// Finds a device. If \p MayStay, declines work that would not repay it.
void weigh(Execution &Run, const Placement &Placed, const Workload &Work,
           bool MayStay);

// Steps of accc_map. Each returns whether to go on.
bool testWork(Execution &Run, const accc_cost &Cost);
bool testFloatModes(Execution &Run);
bool chooseDevice(Execution &Run, const Placement &Placed,
                  const accc_cost &Cost);
bool buildKernels(Execution &Run, Variant Kind);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_DEVICECHOICE_H
