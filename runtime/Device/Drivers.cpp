//===- Drivers.cpp - Finding the devices of all drivers -------------------===//

#include "Device/Drivers.h"
#include "Device/DriverSetup.h"
#include "Device/Exit.h"
#include "Device/Fork.h"
#include "Device/Headroom.h"
#include "Heap/HeapBlocks.h"
#include "Support/Caller.h"
#include "Support/Modules.h"
#include "Support/Settings.h"
#include "Trace/Callbacks.h"
#include "Trace/Profile.h"

#include <thread>

namespace accc::runtime {

// Each opens its driver's library, and lists the usable devices.
namespace opencl {
Drivers findDevices();
} // namespace opencl
namespace cuda {
/// If there is no device, a fault says why; but unless \p IsAskedFor, only if
/// the machine has a card.
Drivers findDevices(bool IsAskedFor);
} // namespace cuda

static std::atomic<bool> DriversOpened = false, DevicesKnown = false;
static std::atomic<bool> HelperIsAhead = false, ListsAllDrivers = false;
/// This thread is that helper.
static thread_local bool IsAhead = false;

bool prefersCuda() {
  static const bool Prefers = settings().Cuda || asksForCuda();
  return Prefers;
}

static Drivers findCudaDevices(bool IsAskedFor) {
  try {
    return cuda::findDevices(IsAskedFor);
  } catch (const Fault &Error) {
    warn({}, "CUDA is not used: " + explain(Error));
    return {};
  }
}

/// A process reaches NVIDIA's cards through one driver, which saves starting
/// the other. accc-info wants both.
static Drivers loadDrivers() {
  bool PrefersCuda = prefersCuda();
  auto Open = [&](bool Cuda) {
    return Cuda ? findCudaDevices(PrefersCuda) : opencl::findDevices();
  };
  Drivers Found = Open(PrefersCuda);
  if (ListsAllDrivers || std::ranges::none_of(Found, [](const auto &Each) {
        return Each->Info.Type == acc_device_nvidia;
      }))
    std::ranges::move(Open(!PrefersCuda), std::back_inserter(Found));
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

static std::deque<Device> &loadedDevices() {
  // A callback may ask for the devices, so the error waits until they are set.
  std::optional<Fault> Failure;
  static std::deque<Device> &Devices = *[&] {
    loadTools();
    profile::Timer Timed(profile::Kind::Start, {});
    auto *Found = new std::deque<Device>;
    try {
      if (!isExiting())
        for (std::unique_ptr<Driver> &Each : findDevices())
          Found->emplace_back(std::move(Each));
    } catch (const std::exception &Error) {
      Failure = asFault(Error);
    }
    keepDataAcrossFork(*Found);
    return Found;
  }();
  if (Failure)
    stop({}, Failure->what(), acc_error_device_init, Failure->Status);
  return Devices;
}

/// Returns whether this call was the first.
static bool beginOpening() {
  if (DriversOpened.exchange(true))
    return false;
  noticeForks();
  // The drivers' own blocks are not to count against the program's.
  keepTrackOfSmallBlocks();
  return true;
}

std::deque<Device> &allDevices() {
  if (DevicesKnown || IsAhead)
    return loadedDevices();
  if (!beginOpening() && !isForked())
    HelperIsAhead.wait(true);
  std::deque<Device> &Devices = loadedDevices();
  DevicesKnown = true;
  return Devices;
}

void openDriversAhead(const std::function<void()> &Then) {
  if (HelperIsAhead.exchange(true))
    return;
  auto End = [] {
    HelperIsAhead = false;
    HelperIsAhead.notify_all();
  };
  if (!beginOpening())
    return End();
  try {
    MakingHelpers Meanwhile;
    std::thread([=] {
      IsAhead = true;
      try {
        asGuest(Then);
      } catch (const std::exception &) {
        // The first region meets the same fault, and tells of it.
        return End();
      }
      End();
    }).detach();
  } catch (const std::system_error &) {
    End();
  }
}

void listAllDrivers() { ListsAllDrivers = true; }

bool areDriversOpened() { return DriversOpened; }

bool areDevicesKnown() { return DevicesKnown; }

} // namespace accc::runtime
