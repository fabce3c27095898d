//===- Drivers.h - Finding the devices of all drivers -----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_DRIVERS_H
#define ACCC_RUNTIME_DEVICE_DRIVERS_H

#include "Device/Device.h"

namespace accc::runtime {

/// Whether the program or its user has asked for CUDA.
bool prefersCuda();
/// The usable devices, GPUs first. The first call loads the drivers.
std::deque<Device> &allDevices();
/// Unless they are open, loads them on a helper, which then runs \p Then. The
/// next call of allDevices waits for that.
void openDriversAhead(const std::function<void()> &Then);
/// Before that: a card is to appear once for each driver that serves it.
void listAllDrivers();
/// Whether the loading has begun, and whether a call of allDevices has ended.
bool areDriversOpened();
bool areDevicesKnown();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_DRIVERS_H
