//===- QueueRoutines.cpp - openacc.h: async queues ------------------------===//

#include "Api/Calls.h"

#include <thread>

using namespace accc::runtime;

/// Before the drivers are loaded, there is no work to wait for.
static Device *usedDevice(int Number, const Location &Where) {
  CallerState Kept;
  if (Number >= 0)
    checkDevice(acc_device_current, Number, Where);
  if (!areDevicesKnown() || InHostFallback)
    return nullptr;
  return Number < 0 ? currentDevice() : findDevice(acc_device_current, Number);
}

static int test(int Async, int Number, const char *Routine = "acc_async_test") {
  Location Where = {.Function = Routine};
  Device *Owner = usedDevice(Number, Where);
  if (Async != AllQueues)
    Async = resolveAsync(Async, Where);
  if (!Owner)
    return 1;
  Loan::MayJoin Joining;
  DeviceLock Lock = Owner->lock();
  return asGuest([&] {
    return orStop(Where, [&] {
      if (Async == AllQueues)
        return std::ranges::all_of(Owner->busyQueues(), &Queue::poll);
      Queue *Tested = Owner->existingQueue(Async);
      return !Tested || Tested->poll();
    });
  });
}

int acc_async_test(int Awaited) { return test(Awaited, -1); }
int acc_async_test_all() { return test(AllQueues, -1); }
int acc_async_test_device(int Awaited, int Number) {
  return test(Awaited, Number);
}
int acc_async_test_all_device(int Number) { return test(AllQueues, Number); }

void acc_wait_device_async(int Awaited, int Async, int Number) {
  Location Where = {.Function = "acc_wait"};
  waitForQueue(usedDevice(Number, Where), Awaited, Async, Where);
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
  if (Count < 0)
    stop({.Function = "acc_wait_any"}, concat(Count, " is no count of queues"),
         acc_error_invalid_argument);
  if (std::count(Awaited, Awaited + Count, acc_async_sync) == Count)
    return -1;
  CallerState Kept;
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(20)))
    for (int I = 0; I < Count; ++I)
      if (Awaited[I] != acc_async_sync &&
          test(Awaited[I], Number, "acc_wait_any"))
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
