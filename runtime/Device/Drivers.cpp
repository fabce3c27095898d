//===- Drivers.cpp - Finding the devices of all drivers -------------------===//

#include "Device/Drivers.h"
#include "Device/DriverSetup.h"

namespace accc::runtime {

#define DRIVER(Namespace)                                                      \
  namespace Namespace {                                                        \
  Drivers findDevices();                                                       \
  }
#include "Device/Drivers.def"

static Drivers loadDrivers() {
  Drivers Found;
#define DRIVER(Namespace)                                                      \
  std::ranges::move(Namespace::findDevices(), std::back_inserter(Found));
#include "Device/Drivers.def"
  return Found;
}

Drivers findDevices() {
  if (!hasRoomForDrivers()) {
    warn({}, "the limit on this process's memory leaves no room for a driver");
    return {};
  }
  Drivers Found = setUpDriver(loadDrivers);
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

} // namespace accc::runtime
