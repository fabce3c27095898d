//===- Calls.h - What the runtime's entry points share ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_API_CALLS_H
#define ACCC_RUNTIME_API_CALLS_H

#include "Data/Declarations.h"
#include "Data/Lifetimes.h"
#include "Device/Selection.h"
#include "Guard/Signals.h"
#include "Support/Caller.h"
#include "Watch/HostCopyWatch.h"

namespace accc::runtime {

/// Set while this thread runs a host fallback on the device's values. The
/// directives that it meets then act as they do on the host.
inline thread_local bool InHostFallback = false;

/// The queue that `async` with no value means, on this thread.
int &defaultAsync();
/// ACCC_ASYNC_SYNC, or a queue's number.
int resolveAsync(int Async, const Location &Where);

/// Null for the host.
inline Device *activeDevice() {
  CallerState Kept;
  return InHostFallback ? nullptr : currentDevice();
}

/// Null if the device cannot be started, so that the host must do without it.
Queue *openQueue(Device &Target, int Async, const Location &Where);

/// Calls \p Action with a queue of \p Target, and submits it. Returns false,
/// doing nothing, on the host. A fault stops the program.
template <typename Function>
bool withQueue(Device *Target, int Async, const Location &Where,
               Function Action) {
  return asGuest([&] {
    Async = resolveAsync(Async, Where);
    if (!Target || isCutOffByFork() || !openQueue(*Target, Async, Where))
      return false;
    WatchPause Paused;
    HandlersHeld Quiet;
    DeviceLock Lock = useDevice(*Target);
    orStop(Where, [&] {
      Queue &On = Target->queue(Async);
      Action(On);
      On.submit();
    });
    return true;
  });
}

/// Stands for every async queue.
constexpr int AllQueues = std::numeric_limits<int>::min();

/// Makes queue \p Async of the current device, or the host if that is
/// synchronous, wait for queue \p Awaited of \p Owner.
void waitForQueue(Device *Owner, int Awaited, int Async, const Location &Where);

/// For a null pointer, of which OpenACC makes an error.
void noteNullPointer(const Location &Where);

void startDevices(acc_device_t Type, int Number, const Location &Where);
void shutDownDevices(acc_device_t Type, int Number, const Location &Where);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_API_CALLS_H
