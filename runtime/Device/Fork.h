//===- Fork.h - What a child of fork has of its parent's devices *- C++ -*-===//
//
// A driver's threads do not survive a fork, so the child can use no device. The
// parent therefore waits for its queues, and reads what its devices hold. In
// the child, these bytes serve as the devices' copies, and each region falls
// back to the host or its threads.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_FORK_H
#define ACCC_RUNTIME_DEVICE_FORK_H

#include "Device/Device.h"

namespace accc::runtime {

/// From now on, a child of fork inherits the data of \p Devices.
void keepDataAcrossFork(std::deque<Device> &Devices);
/// Before the drivers are loaded.
void noticeForks();

/// Whether the drivers are those of a parent.
bool isForked();
/// The same, but false if devices have left data to this process. Warns that
/// the host runs the regions, and stops if the data could not be read.
bool isCutOffByFork();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_FORK_H
