//===- Calls.cpp - What the runtime's entry points share ------------------===//

#include "Api/Calls.h"
#include "Device/Builds.h"
#include "Support/Settings.h"
#include "Trace/Callbacks.h"

namespace accc::runtime {

Queue *openQueue(Device &Target, int Async, const Location &Where) {
  if (Target.IsLost)
    return nullptr;
  DeviceLock Lock = Target.lock();
  if (Target.isStarted())
    return orStop(Where, [&] { return &Target.queue(Async); });
  try {
    return &Target.queue(Async);
  } catch (const std::exception &Error) {
    warn({}, explain(Error) + "; the data stays on the host");
    return nullptr;
  }
}

void waitForQueue(Device *Owner, int Awaited, int Async,
                  const Location &Where) {
  asGuest([&] {
    Async = resolveAsync(Async, Where);
    if (Awaited != AllQueues)
      Awaited = resolveAsync(Awaited, Where);
    if (!Owner || Owner->IsLost)
      return;
    // An event cannot be waited for in another device's context.
    bool OnHost = Async == ACCC_ASYNC_SYNC || Owner != currentDevice();
    Loan::MayJoin Joining;
    HandlersHeld Quiet;
    DeviceLock Lock = Owner->lock();
    Announcement Announced(acc_ev_wait_start,
                           {&Owner->driver(), {Where}, Async});
    std::vector<Queue *> Queues =
        Awaited == AllQueues ? Owner->busyQueues()
                             : std::vector{Owner->existingQueue(Awaited)};
    std::erase(Queues, nullptr);
    orStop(Where, [&] {
      for (Queue *Each : Queues) {
        if (OnHost) {
          Each->finish(Lock);
        } else {
          Owner->queue(Async).waitFor(*Each);
          Owner->queue(Async).submit();
        }
      }
    });
  });
}

void startDevices(acc_device_t Type, int Number, const Location &Where) {
  CallerState Kept;
  Loan::MayJoin Joining;
  withQueue(findDevice(Type, Number), ACCC_ASYNC_SYNC, Where, [](Queue &On) {
    if (!On.Owner.Info.SharesMemory && !isForked())
      prepareDevice(On);
  });
}

void shutDownDevices(acc_device_t Type, int Number, const Location &Where) {
  if (!areDevicesKnown())
    return;
  CallerState Kept;
  for (Device *Each : Number < 0 ? devicesOfType(Type)
                                 : std::vector{findDevice(Type, Number)}) {
    if (!Each)
      continue;
    DeviceLock Lock = Each->lock();
    asGuest([&] { orStop(Where, [&] { Each->shutDown(); }); });
  }
}

int &defaultAsync() {
  thread_local int Async = 0;
  return Async;
}

int resolveAsync(int Async, const Location &Where) {
  if (settings().Verify || isForked())
    return acc_async_sync;
  if (Async == acc_async_noval)
    return defaultAsync();
  if (Async == acc_async_default)
    return 0;
  if (Async < 0 && Async != acc_async_sync)
    stop(Where,
         concat(Async, " is no async value: a queue's number is 0 or more"));
  return Async;
}

} // namespace accc::runtime
