//===- QueueRoutines.cpp - openacc.h: async queues ------------------------===//

#include "Api/Calls.h"

#include <thread>

using namespace accc::runtime;

/// Before the drivers are loaded, there is no work to wait for.
static Device *usedDevice(int Number = -1) {
  if (!areDevicesKnown() || InHostFallback)
    return nullptr;
  CallerState Kept;
  return Number < 0 ? currentDevice() : findDevice(acc_device_current, Number);
}

static int test(Device *Owner, int Async) {
  Location Where = {.Function = "acc_async_test"};
  if (!Owner)
    return 1;
  Loan::MayJoin Joining;
  DeviceLock Lock = Owner->lock();
  return asGuest([&] {
    return orStop(Where, [&] {
      if (Async == AllQueues)
        return std::ranges::all_of(Owner->busyQueues(), &Queue::poll);
      Queue *Tested = Owner->existingQueue(resolveAsync(Async, Where));
      return !Tested || Tested->poll();
    });
  });
}

int acc_async_test(int Awaited) { return test(usedDevice(), Awaited); }
int acc_async_test_all() { return test(usedDevice(), AllQueues); }
int acc_async_test_device(int Awaited, int Number) {
  return test(usedDevice(Number), Awaited);
}
int acc_async_test_all_device(int Number) {
  return test(usedDevice(Number), AllQueues);
}

void acc_wait_device_async(int Awaited, int Async, int Number) {
  waitForQueue(usedDevice(Number), Awaited, Async, {.Function = "acc_wait"});
}
void acc_wait_device(int Awaited, int Number) {
  acc_wait_device_async(Awaited, acc_async_sync, Number);
}
void acc_wait_async(int Awaited, int Async) {
  acc_wait_device_async(Awaited, Async, -1);
}
void acc_wait(int Awaited) { acc_wait_async(Awaited, acc_async_sync); }
void acc_wait_all() { acc_wait(AllQueues); }
void acc_wait_all_device(int Number) { acc_wait_device(AllQueues, Number); }
void acc_wait_all_async(int Async) { acc_wait_async(AllQueues, Async); }
void acc_wait_all_device_async(int Async, int Number) {
  acc_wait_device_async(AllQueues, Async, Number);
}
void acc_async_wait(int Awaited) { acc_wait(Awaited); }
void acc_async_wait_all() { acc_wait_all(); }

int acc_wait_any_device(int Count, int Awaited[], int Number) {
  if (std::count(Awaited, Awaited + Count, acc_async_sync) == Count)
    return -1;
  CallerState Kept;
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(20)))
    for (int I = 0; I < Count; ++I)
      if (Awaited[I] != acc_async_sync && test(usedDevice(Number), Awaited[I]))
        return I;
}
int acc_wait_any(int Count, int Awaited[]) {
  return acc_wait_any_device(Count, Awaited, -1);
}

int acc_get_default_async() { return defaultAsync(); }
void acc_set_default_async(int Async) {
  CallerState Kept;
  defaultAsync() = resolveAsync(Async, {.Function = __func__});
}
