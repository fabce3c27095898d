//===- DeviceRoutines.cpp - openacc.h: devices ----------------------------===//

#include "Api/Calls.h"
#include "Support/Settings.h"
#include "accel.h"

#include <unistd.h>

using namespace accc::runtime;

static bool isHost(acc_device_t Type) {
  return Type == acc_device_host || Type == acc_device_multicore;
}

static size_t hostProperty(acc_device_property_t Property) {
  switch (Property) {
  case acc_property_memory:
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  case acc_property_shared_memory_support:
    return 1;
  default:
    return 0;
  }
}

/// Null unless there is a device of this very number.
static Device *exactDevice(acc_device_t Type, int Number) {
  if (Type == acc_device_current)
    return currentDevice();
  std::vector<Device *> Devices = devicesOfType(Type);
  return size_t(Number) < Devices.size() ? Devices[Number] : nullptr;
}

/// A driver need not tell what other programs use.
static size_t freeBytesOf(Device &Target) {
  Loan::MayJoin Joining;
  DeviceLock Lock = isStoppingAfterFault() ? Target.tryLock() : Target.lock();
  return Lock ? Target.Pool.freeBytes() : 0;
}

int acc_get_num_devices(acc_device_t Type) {
  CallerState Kept;
  if (isHost(Type) ||
      (Type == acc_device_default && devicesOfType(Type).empty()))
    return 1;
  return int(devicesOfType(Type).size());
}

void acc_set_device_type(acc_device_t Type) {
  CallerState Kept;
  checkDevice(Type, -1, {.Function = __func__});
  selectDevice(Type, -1);
}
void acc_set_device(acc_device_t Type) { acc_set_device_type(Type); }

acc_device_t acc_get_device_type() {
  CallerState Kept;
  Device *Current = currentDevice();
  return Current ? Current->Info.Type : acc_device_host;
}
acc_device_t acc_get_device() { return acc_get_device_type(); }

void acc_set_device_num(int Number, acc_device_t Type) {
  CallerState Kept;
  checkDevice(Type, Number, {.Function = __func__});
  selectDevice(Type, Number < 0 ? settings().DeviceNumber : Number);
}

int acc_get_device_num(acc_device_t Type) {
  CallerState Kept;
  std::vector<Device *> Devices = devicesOfType(Type);
  if (Devices.empty())
    return isHost(Type) || !currentDevice() ? 0 : -1;
  Device *Chosen = findDevice(Type, -1);
  return Chosen ? int(std::ranges::find(Devices, Chosen) - Devices.begin()) : 0;
}

size_t acc_get_property(int Number, acc_device_t Type,
                        acc_device_property_t Property) {
  CallerState Kept;
  if (isHost(Type))
    return hostProperty(Property);
  Device *Target = exactDevice(Type, Number);
  if (!Target)
    return 0;
  switch (Property) {
  case acc_property_memory:
    return Target->Info.MemoryBytes;
  case acc_property_free_memory:
    return freeBytesOf(*Target);
  case acc_property_shared_memory_support:
    return Target->Info.SharesMemory;
  default:
    return 0;
  }
}

const char *acc_get_property_string(int Number, acc_device_t Type,
                                    acc_device_property_t Property) {
  CallerState Kept;
  if (isHost(Type))
    return Property == acc_property_name ? "host" : nullptr;
  Device *Target = exactDevice(Type, Number);
  if (!Target)
    return nullptr;
  switch (Property) {
  case acc_property_name:
    return Target->Info.Name.c_str();
  case acc_property_vendor:
    return Target->Info.Vendor.c_str();
  case acc_property_driver:
    return Target->Info.DriverVersion.c_str();
  default:
    return nullptr;
  }
}

void acc_init(acc_device_t Type) { acc_init_device(-1, Type); }

void acc_init_device(int Number, acc_device_t Type) {
  CallerState Kept;
  // PGI's programs choose their device with this call.
  if (Number < 0)
    selectDevice(Type, Number);
  startDevices(Type, Number, {.Function = "acc_init"});
}

void acc_shutdown(acc_device_t Type) { acc_shutdown_device(-1, Type); }

void acc_shutdown_device(int Number, acc_device_t Type) {
  shutDownDevices(Type, Number, {.Function = "acc_shutdown"});
}

int acc_on_device(acc_device_t Type) { return Type == acc_device_host; }
