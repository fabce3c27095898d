//===- Drivers.cpp - Finding the devices of all drivers -------------------===//

#include "Device/Drivers.h"
#include "Device/DriverSetup.h"
#include "Device/Exit.h"
#include "Device/Fork.h"
#include "Device/Headroom.h"
#include "Support/Settings.h"
#include "Trace/Callbacks.h"
#include "Trace/Profile.h"

namespace accc::runtime {

#define DRIVER(Namespace)                                                      \
  namespace Namespace {                                                        \
  Drivers findDevices();                                                       \
  }
#include "Device/Drivers.def"

static std::atomic<bool> DriversOpened = false, DevicesKnown = false;

static Drivers loadDrivers() {
  Drivers Found;
#define DRIVER(Namespace)                                                      \
  std::ranges::move(Namespace::findDevices(), std::back_inserter(Found));
#include "Device/Drivers.def"
  return Found;
}

static Drivers findDevices() {
  if (!hasRoomForDrivers()) {
    warn({}, "the limit on this process's memory leaves no room for a driver");
    return {};
  }
  Drivers Found = setUpDriver(loadDrivers);
  if (Int Cap = settings().MemoryCap)
    for (const std::unique_ptr<Driver> &Each : Found)
      for (Int *Limit : {&Each->Info.MemoryBytes, &Each->Info.LargestBuffer})
        *Limit = std::min(*Limit, Cap);
  auto Number = [&] {
    for (int Index = 0; const std::unique_ptr<Driver> &Each : Found)
      Each->Info.Index = Index++;
  };
  Number();
  // A GPU of another vendor is likely to be the small one beside the CPU.
  std::ranges::sort(Found, {}, [](const std::unique_ptr<Driver> &Each) {
    return std::tuple(!Each->Info.IsGpu, Each->Info.Type, Each->Info.Index);
  });
  Number();
  return Found;
}

std::deque<Device> &allDevices() {
  static std::deque<Device> &Devices = *[] {
    DriversOpened = true;
    loadTools();
    profile::Timer Timed(profile::Kind::Start, {});
    noticeForks();
    auto *Found = new std::deque<Device>;
    if (!isExiting())
      for (std::unique_ptr<Driver> &Each : orStop({}, findDevices))
        Found->emplace_back(std::move(Each));
    keepDataAcrossFork(*Found);
    DevicesKnown = true;
    return Found;
  }();
  return Devices;
}

bool areDriversOpened() { return DriversOpened; }

bool areDevicesKnown() { return DevicesKnown; }

} // namespace accc::runtime
