//===- Compute.cpp - What compute constructs become -----------------------===//

#include "Api/Constructs.h"
#include "Api/Version.h"
#include "Guard/Guard.h"
#include "Region/DeviceChoice.h"
#include "Region/Region.h"
#include "Region/StrayAddresses.h"
#include "Support/Settings.h"
#include "Trace/Activity.h"

#include <cstring>

using namespace accc::runtime;

namespace {

/// What follows the host's run of a compute construct, in this order.
struct Epilogue {
  std::unique_ptr<Comparison> Verified;
  std::unique_ptr<HostView> View;
  UpdateClauses Updates;
  std::unique_ptr<StrayAddressTrap> Trap;
  /// Of another thread's view.
  Loan::Share Share;
  /// The host runs the region only for the message that it should stop with.
  bool LacksInput = false;

  bool seesDeviceData() const { return Verified || View || Share; }
  bool empty() const {
    return !seesDeviceData() && Updates.empty() && !Trap && !LacksInput;
  }
};

class HostScope : public Scope {
public:
  HostScope(const Location &Where, const char *Cause, Epilogue Steps)
      : Where(Where), Then(std::move(Steps)),
        Timed(profile::Kind::HostFallback, {Where, Cause}) {
    InHostFallback |= Then.seesDeviceData();
  }
  ~HostScope() override {
    InHostFallback = WasInFallback;
    if (Then.Verified)
      Then.Verified->check();
    if (Then.View)
      orStop(Where, [&] { Then.View->close(); });
    if (Then.LacksInput)
      stop(Where, "an error branch is taken, and what kernels have written "
                  "through attached pointers cannot be undone");
    Loan::MayJoin Joining;
    Then.Updates.run();
  }

  void showDeviceData() {
    if (Then.View)
      orStop(Where, [&] { Then.View->show(); });
  }

private:
  Location Where;
  Epilogue Then;
  bool WasInFallback = InHostFallback;
  WatchPause Paused;
  profile::Timer Timed;
};

Epilogue prepareFallback(Region &Construct) {
  const Execution &Run = Construct.part<Execution>();
  std::unique_ptr<HostView> View = Construct.leaveToHost(
      hasClause(Run.Directive, ACCC_DEVICEPTR), DevicePointerScopes > 0);
  std::unique_ptr<StrayAddressTrap> Trap;
  if (Device *Target = Run.Target; Target && !Target->Info.SharesMemory &&
                                   tableOf(*Target).hasDeviceAddresses() &&
                                   !(View && View->showsAllAddresses()))
    Trap = std::make_unique<StrayAddressTrap>(tableOf(*Target), Run.Where,
                                              Run.cause());
  return {.Verified = Construct.part<Verification>().takeComparison(),
          .View = std::move(View),
          .Trap = std::move(Trap),
          .Share = Construct.joinLoan(),
          .LacksInput = Construct.hasSpoiledRows()};
}

/// A split region that calls exit is never left, but the exit handlers are no
/// part of it. The destructors of thread_local objects run before any of them.
thread_local bool HasCalledExit = false;

void watchForExit() {
  struct Watch {
    ~Watch() { HasCalledExit = true; }
  };
  [[maybe_unused]] thread_local Watch OfThisThread;
}

/// A signal's handler is no part of the region that it interrupts, and may not
/// enter the runtime. It runs with more signals blocked.
bool hasOtherMaskThanSplit(bool IsSplit) {
  thread_local sigset_t AtSplit;
  sigset_t Now = {};
  pthread_sigmask(SIG_BLOCK, nullptr, &Now);
  if (IsSplit)
    AtSplit = Now;
  return std::memcmp(&Now, &AtSplit, sizeof Now) != 0;
}

/// Whether \p Target would use other copies than the host's for some data.
bool holdsDataOfDirectives(Device &Target) {
  if (InHostFallback || hasDeclaredData())
    return true;
  DeviceLock Lock = Target.lock();
  return tableOf(Target).holdsCopies();
}

/// Returns whether kernels ran the construct.
bool compute(accc_scope &Rest, const accc_directive &Directive,
             const accc_plan &Plan, const accc_int *Captures,
             const Location &Where, FloatModes Modes) {
  auto RunOnHost = [&](const char *Cause, Epilogue Then = {}) {
    notifyHostFallback(Where, Cause);
    if (!Then.empty() || settings().Profile)
      Rest.state =
          static_cast<Scope *>(new HostScope(Where, Cause, std::move(Then)));
    if (Rest.state && !(Directive.flags & ACCC_COPIES_FIRST))
      accc_fall_back(&Rest);
    return false;
  };
  if (Directive.flags & ACCC_DISABLED) {
    applyWaits(Directive, ACCC_ASYNC_SYNC, Where);
    // It keeps its place in its queue.
    if (Directive.async != ACCC_ASYNC_SYNC && areDevicesKnown())
      waitForQueue(currentDevice(), Directive.async, ACCC_ASYNC_SYNC, Where);
    return RunOnHost("an if or self clause chose the host");
  }
  if (Directive.flags & ACCC_SPLIT)
    watchForExit();
  if (Directive.flags & ACCC_IMPLIED && HasCalledExit)
    return RunOnHost("the program is exiting");
  if (isHostSelected())
    return RunOnHost("the host is the current device");
  // Until the drivers are loaded nothing is resident, and they may never be.
  bool NeedsDevice = areDevicesKnown() || hasDeclaredData() ||
                     hasClause(Directive, ACCC_PRESENT) ||
                     Directive.flags & ACCC_DEFAULT_PRESENT;
  Device *Target = NeedsDevice ? currentDevice() : nullptr;
  const char *WhyThreads = areThreadsSelected()       ? "they were asked for"
                           : NeedsDevice && !Target   ? NoDevice
                           : Target && Target->IsLost ? "the device has failed"
                                                      : nullptr;
  // Another thread's view may lack the device's addresses.
  Loan::MayJoin Joining(!hasClause(Directive, ACCC_DEVICEPTR));
  if (!WhyThreads && Target && Directive.flags & ACCC_IMPLIED &&
      holdsDataOfDirectives(*Target))
    WhyThreads = "it stands among host statements, and directives keep data on "
                 "the device";
  if (WhyThreads)
    Target = nullptr;
  int Async = resolveAsync(Directive.async, Where);
  applyWaits(Directive, Async, Where);
  loadTools();
  WatchPause Paused;
  Announcement Announced(
      acc_ev_compute_construct_start,
      {Target ? &Target->driver() : nullptr, {Where}, Async});
  UpdateClauses(Target, Directive, ACCC_UPDATE_DEVICE, Where).run();
  UpdateClauses AtExit(Target, Directive, ACCC_UPDATE_HOST, Where);
  std::string DevicesCause;
  for (;;) {
    Region Construct(Directive, Plan, Where, Async, Target, Modes);
    Execution &Run = Construct.part<Execution>();
    if (WhyThreads)
      Run.useThreads(WhyThreads);
    if (Construct.run(Captures)) {
      AtExit.run();
      return true;
    }
    Epilogue Then = prepareFallback(Construct);
    if (!Construct.suitsThreads() || !Then.empty()) {
      Then.Updates = std::move(AtExit);
      return RunOnHost(Run.cause(), std::move(Then));
    }
    WhyThreads = (DevicesCause = Run.cause()).c_str();
    Target = nullptr;
  }
}

} // namespace

// The parameters are named in the style of the C header.
// NOLINTBEGIN(readability-identifier-naming)

int accc_compute(accc_scope *scope, const accc_directive *directive,
                 const accc_plan *plan, const accc_int *captures) {
  requireVersion(directive);
  Location Where = locationOf(*directive, directive->flags & ACCC_KERNELS
                                              ? acc_construct_kernels
                                              : acc_construct_parallel);
  if (directive->flags & (ACCC_SPLIT | ACCC_IMPLIED) &&
      hasOtherMaskThanSplit(directive->flags & ACCC_SPLIT))
    return 0;
  // ACCC_VERIFY compares with a run that is all the host's.
  if (InHostFallback &&
      (!(directive->flags & ACCC_IMPLIED) || settings().Verify)) {
    CallerState Kept;
    notifyHostFallback(Where, "it is inside a region that runs on the host");
    return 0;
  }
  FloatModes Modes = FloatModes::current();
  return asGuest([&] {
    // Such a stack may lie in a heap block, and a fault in it cannot be served.
    if (!ownStack().contains(toAddress(scope)))
      switchOff("a region runs on a stack that the program has made");
    return orStop(Where, [&] {
      return compute(*scope, *directive, *plan, captures, Where, Modes);
    });
  });
}

void accc_fall_back(accc_scope *scope) {
  asGuest([&] {
    static_cast<HostScope *>(static_cast<Scope *>(scope->state))
        ->showDeviceData();
  });
}

// NOLINTEND(readability-identifier-naming)
