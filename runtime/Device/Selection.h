//===- Selection.h - Which device a thread uses -----------------*- C++ -*-===//
//
// A null device stands for the host. The drivers are loaded by the first
// call that needs to know the devices.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_SELECTION_H
#define ACCC_RUNTIME_DEVICE_SELECTION_H

#include "Device/Fork.h"

namespace accc::runtime {

/// None for the host's type.
std::vector<Device *> devicesOfType(acc_device_t Type);
/// A number below 0 means the current device, or else the default one.
Device *findDevice(acc_device_t Type, int Number);
bool areDevicesKnown();

Device *currentDevice();
/// Whether the host was asked for. Loads nothing.
bool isHostSelected();
void selectDevice(acc_device_t Type, int Number);

/// Exit handlers run in reverse, so a driver's own may run before the user's.
/// Called after a driver may have added some, this sees to it that work is
/// complete by then, and that later regions run on the host.
void leaveDevicesAtExit();
bool isExiting();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_SELECTION_H
