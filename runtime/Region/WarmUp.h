//===- WarmUp.h - Starting a GPU while the threads work ---------*- C++ -*-===//
//
// A helper loads the drivers, starts the device and builds kernels. Nothing
// looks at how far it has come: the first region that is to use the device
// waits for all of it. So where regions run still follows from counts alone.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_WARMUP_H
#define ACCC_RUNTIME_REGION_WARMUP_H

#include "Region/Execution.h"

namespace accc::runtime {

/// After a run that a GPU would have won, but for its start. The helper starts
/// once the device is likely to be wanted.
void considerWarmUp(const Execution &Run);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_WARMUP_H
