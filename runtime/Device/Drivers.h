//===- Drivers.h - Finding the devices of all drivers -----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_DRIVERS_H
#define ACCC_RUNTIME_DEVICE_DRIVERS_H

#include "Driver/Driver.h"

namespace accc::runtime {

/// Loads the drivers, and lists the usable devices, GPUs first.
Drivers findDevices();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_DRIVERS_H
