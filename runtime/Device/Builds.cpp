//===- Builds.cpp - Building modules, or loading them ---------------------===//

#include "Device/Builds.h"
#include "Device/Device.h"
#include "Device/DiskCache.h"
#include "Device/DriverSetup.h"
#include "Device/Headroom.h"
#include "Support/Settings.h"
#include "Trace/Profile.h"

namespace accc::runtime {

static OwnedModule loadOrCompile(Driver &Calls, const ModuleSource &Adapted) {
  const DeviceInfo &Info = Calls.Info;
  std::string Key =
      concat(Info.Platform, "\n", Info.Name, "\n", Info.DriverVersion, "\n",
             Adapted.Options, "\n", Adapted.Text);
  if (std::optional<std::string> Binary = loadFromCache(Key))
    if (OwnedModule Loaded = Calls.load(*Binary, Adapted.Options))
      return Loaded;
  OwnedModule Built = Calls.compile(Adapted);
  if (!settings().CacheFolder.empty())
    if (std::string Binary = Calls.binaryOf(Built); !Binary.empty())
      storeInCache(Key, Binary);
  return Built;
}

OwnedModule buildModule(Device &Target, const ModuleSource &Source) {
  Driver &Calls = Target.startedDriver();
  ModuleSource Adapted = Calls.adapt(Source);
  if (!hasRoomForBuild())
    throw Fault("the limit on this process's memory leaves no room to build "
                "kernels");
  profile::Timer Timed(profile::Kind::Build, {});
  return setUpDriver([&] { return loadOrCompile(Calls, Adapted); });
}

void prepareDevice(Queue &On) {
  Device &Target = On.Owner;
  Target.Pinned.prepare(On.handle());
  Target.Pool.prepare(On);
  if (const char *Empty = Target.driver().emptyBinary())
    setUpDriver([&] { Target.startedDriver().load(Empty, ""); });
}

} // namespace accc::runtime
