//===- Drivers.h - Finding the devices of all drivers -----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_DRIVERS_H
#define ACCC_RUNTIME_DEVICE_DRIVERS_H

#include "Device/Device.h"

namespace accc::runtime {

/// The usable devices, GPUs first. The first call loads the drivers.
std::deque<Device> &allDevices();
/// Whether that call has begun, and whether it has ended.
bool areDriversOpened();
bool areDevicesKnown();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_DRIVERS_H
