//===- Exit.cpp - Leaving the devices when the program ends ---------------===//

#include "Device/Exit.h"
#include "Device/Drivers.h"
#include "Device/Fork.h"
#include "Guard/Signals.h"
#include "Support/Caller.h"
#include "Trace/Callbacks.h"
#include "Trace/Profile.h"

#include <unistd.h>

namespace accc::runtime {

namespace {

std::atomic<bool> Exiting = false;
/// The first thread has called exit, but no handler has run yet.
std::atomic<bool> MainExits = false;
thread_local bool HasCalledExit = false;

void finishDevices() {
  HandlersHeld Meanwhile;
  for (Device &Each : allDevices())
    orStop({}, [&] { Each.finishAtExit(); });
}

/// Drivers' exit handlers free what a build or a kernel of another thread is
/// using. The destructors of thread_local objects run before any of them.
struct ExitOfThread {
  ~ExitOfThread() {
    HasCalledExit = true;
    if (gettid() != getpid())
      return;
    yieldToStoppingThread();
    MainExits = true;
    if (areDriversOpened() && !isForked())
      asGuest(finishDevices);
  }
};

[[gnu::constructor]] void awaitExitOfMain() {
  if (gettid() == getpid())
    watchForExit();
}

} // namespace

void watchForExit() { [[maybe_unused]] thread_local ExitOfThread Watch; }

bool hasCalledExit() { return HasCalledExit; }

void leaveDevicesAtExit() {
  std::atexit([] {
    if (isForked() || Exiting.exchange(true))
      return;
    asGuest([] {
      finishDevices();
      if (!isStoppingAfterFault())
        profile::collectEvents();
      announce(acc_ev_runtime_shutdown, {});
    });
  });
}

bool isExiting() { return Exiting || (MainExits && gettid() != getpid()); }

} // namespace accc::runtime
