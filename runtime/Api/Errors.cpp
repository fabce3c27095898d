//===- Errors.cpp - Handing an error to the program's callbacks -----------===//
//
// The directive that has met the error never goes on. So its thread gives up
// what it holds, and a callback may wait for other threads, or call exit.
//
//===----------------------------------------------------------------------===//

#include "Api/Calls.h"
#include "Residency/Keeper.h"
#include "Trace/Callbacks.h"

namespace accc::runtime {

namespace {

void giveUpDevices() {
  if (!areDevicesKnown())
    return;
  for (Device &Each : allDevices()) {
    Keeper::abandonClaim(Each);
    Each.abandonLock();
  }
}

/// The error may have arisen in the handler of a fault, and a callback may
/// touch protected pages.
void unblockFaults() {
  sigset_t Faults;
  sigemptyset(&Faults);
  sigaddset(&Faults, SIGSEGV);
  pthread_sigmask(SIG_UNBLOCK, &Faults, nullptr);
}

void callProgram(const FatalError &Met) {
  if (!hasErrorCallbacks())
    return;
  giveUpDevices();
  becomeOnlyStoppingThread();
  withStack(StackForCompiler, [&] {
    unblockFaults();
    WatchPause Paused;
    // Asking would choose another device, and warn of that.
    bool IsMissing = Met.Code == acc_error_device_unavailable ||
                     Met.Code == acc_error_device_type_unavailable;
    Device *Current =
        areDevicesKnown() && !IsMissing ? currentDevice() : nullptr;
    announce(acc_ev_error, {.On = Current ? &Current->driver() : nullptr,
                            .For = {Met.Where},
                            .Met = &Met});
  });
}

[[gnu::constructor(101)]] void handleErrors() { ErrorHandler = callProgram; }

} // namespace

} // namespace accc::runtime
