//===- Selection.h - Which device a thread uses -----------------*- C++ -*-===//
//
// A null device stands for the host or its threads. The drivers are loaded by
// the first call that needs to know the devices.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_SELECTION_H
#define ACCC_RUNTIME_DEVICE_SELECTION_H

#include "Device/Drivers.h"
#include "Device/Fork.h"

namespace accc::runtime {

/// None for the host's type.
std::vector<Device *> devicesOfType(acc_device_t Type);
/// A number below 0 means the current device, or else the default one.
Device *findDevice(acc_device_t Type, int Number);

/// Stops a program that has callbacks for errors, if there is no such device.
/// For others, findDevice takes the next best.
void checkDevice(acc_device_t Type, int Number, const Location &Where);

Device *currentDevice();
/// Whether the host was asked for. Loads nothing.
bool isHostSelected();
/// Whether its threads were.
bool areThreadsSelected();
/// Whether the program and its user have named no kind of device.
bool isDeviceLeftOpen();
/// Whether an OpenCL CPU device is asked for, by name or for lack of a GPU.
bool mayUseCpuDevice();
/// From now on, an OpenCL CPU device stands for a GPU that is missing.
void askForOpenCL();
/// Makes the threads the default, unless the environment names another.
void preferThreads();
void selectDevice(acc_device_t Type, int Number);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_SELECTION_H
