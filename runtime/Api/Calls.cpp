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
    Fault Failure = asFault(Error);
    Failure.Code = acc_error_device_init;
    stopIfHeard(Where, Failure);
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

void noteNullPointer(const Location &Where) {
  CallerState Kept;
  stopIfHeard(Where,
              Fault("an address is null", acc_error_invalid_null_pointer));
}

void startDevices(acc_device_t Type, int Number, const Location &Where) {
  CallerState Kept;
  checkDevice(Type, Number, Where);
  Loan::MayJoin Joining;
  withQueue(findDevice(Type, Number), ACCC_ASYNC_SYNC, Where, [](Queue &On) {
    if (!On.Owner.Info.SharesMemory && !isForked())
      prepareDevice(On);
  });
}

void shutDownDevices(acc_device_t Type, int Number, const Location &Where) {
  CallerState Kept;
  checkDevice(Type, Number, Where);
  if (!areDevicesKnown() || isStoppingAfterFault())
    return;
  for (Device *Each : Number < 0 ? devicesOfType(Type)
                                 : std::vector{findDevice(Type, Number)}) {
    if (!Each)
      continue;
    DeviceLock Lock = Each->lock();
    asGuest([&] {
      try {
        Each->shutDown();
      } catch (const std::exception &Error) {
        // A callback for an error is to go on to its end.
        if (!isStopping())
          stop(Where, explain(Error), acc_error_device_shutdown,
               asFault(Error).Status);
      }
    });
  }
}

int &defaultAsync() {
  thread_local int Async = 0;
  return Async;
}

int resolveAsync(int Async, const Location &Where) {
  if (Async < acc_async_default)
    stop(Where,
         concat(Async, " is no async value: a queue's number is 0 or more"),
         acc_error_invalid_async);
  if (settings().Verify || isForked())
    return acc_async_sync;
  if (Async == acc_async_noval)
    return defaultAsync();
  return Async == acc_async_default ? 0 : Async;
}

} // namespace accc::runtime
