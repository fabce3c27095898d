//===- Device.cpp - One device and all that is on it ----------------------===//

#include "Device/Device.h"
#include "Device/DriverSetup.h"
#include "Device/Exit.h"
#include "Device/Fork.h"
#include "Guard/Guard.h"
#include "Support/Threads.h"
#include "Trace/Callbacks.h"
#include "Trace/Profile.h"

namespace accc::runtime {

static int slotOf(int Async) {
  return Async < 0 ? Device::QueueCount : Async % Device::QueueCount;
}

DeviceLock Device::lock() {
  // The holder may be waiting for this helper's work.
  if (isStopping() && actsAsHelper())
    halt({}, "a directive needs the device, which has failed");
  DeviceLock Lock(Mutex);
  Lent.await(Lock);
  return Lock;
}

DeviceLock Device::tryLock() {
  DeviceLock Lock(Mutex, std::try_to_lock);
  return Lock && !Lent.isOpen() ? std::move(Lock) : DeviceLock();
}

void Device::abandonLock() {
  // POSIX has a recursive mutex refuse a thread that does not hold it.
  while (pthread_mutex_unlock(Mutex.native_handle()) == 0) {
  }
}

Driver &Device::startedDriver() {
  if (isForked())
    throw Fault("a process made by fork cannot start a device");
  if (!isStarted()) {
    // Its transfers would not wait for the other's regions.
    static std::atomic<int> Started = 0;
    if (Started > 0)
      switchOff("the program uses several devices");
    Announcement Announced(acc_ev_device_init_start, {.On = &Calls});
    profile::Timer Timed(profile::Kind::Start, {});
    try {
      setUpDriver([&] { Calls.start(); });
    } catch (Fault &Failure) {
      Failure.Code = acc_error_device_init;
      // What a helper meets, the first region meets again.
      if (!actsAsHelper())
        stopIfHeard({}, Failure);
      throw;
    }
    IsStarted = true;
    ++Started;
    leaveDevicesAtExit();
  }
  return Calls;
}

void Device::shutDown() {
  if (!isStarted())
    return;
  Announcement Announced(acc_ev_device_shutdown_start, {.On = &Calls});
  finishAll();
  if (Data)
    Data->clear();
  if (isForked())
    return;
  if (Kept)
    Kept->makeRoom(Kept->spareBytes());
  Programs.clear();
  CleanRuns.clear();
  FindsChanges = {};
  Pool.trim();
}

bool Device::giveUp() {
  if ((Data && Data->holdsCopies()) ||
      std::ranges::any_of(busyQueues(), &Queue::hasOwnWork))
    return false;
  IsLost = true;
  return true;
}

void Device::orphan() {
  // Its owner was a thread of the parent.
  std::construct_at(&Mutex);
  Lent.forgetOtherThreads();
  for (const std::unique_ptr<Queue> &Each : Queues)
    if (Each)
      Each->share(false);
}

Queue &Device::queue(int Async) {
  std::unique_ptr<Queue> &Slot = Queues[slotOf(Async)];
  if (!Slot)
    Slot = std::make_unique<Queue>(*this, Async < 0 ? Async : slotOf(Async));
  return *Slot;
}

Queue &Device::laneQueue(int Lane) {
  std::unique_ptr<Queue> &Slot = Lanes.at(Lane);
  if (!Slot)
    Slot = std::make_unique<Queue>(*this, ACCC_ASYNC_SYNC);
  return *Slot;
}

Queue *Device::existingQueue(int Async) const {
  return Queues[slotOf(Async)].get();
}

std::vector<Queue *> Device::busyQueues() const {
  std::vector<Queue *> Busy;
  for (const std::unique_ptr<Queue> &Each : Queues)
    if (Each && Each->isAsync() && Each->isBusy())
      Busy.push_back(Each.get());
  return Busy;
}

void Device::finishAll() {
  if (IsLost)
    return;
  for (const std::unique_ptr<Queue> &Each : Queues)
    if (Each)
      Each->finish();
}

void Device::finishAtExit() {
  DeviceLock Lock(Mutex, std::defer_lock);
  if (!isStoppingAfterFault())
    Lock.lock();
  if (Lock && !Lent.isOpen())
    finishAll();
  if (Kept)
    Kept->leave();
}

} // namespace accc::runtime
