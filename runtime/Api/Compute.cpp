//===- Compute.cpp - What compute constructs become -----------------------===//

#include "Api/CaptureScope.h"
#include "Api/SplitScope.h"
#include "Api/Version.h"
#include "Data/ForeignMemory.h"
#include "Device/Exit.h"
#include "Guard/Guard.h"
#include "Region/DeviceChoice.h"
#include "Region/Region.h"
#include "Region/StrayAddresses.h"
#include "Support/Settings.h"
#include "Trace/Activity.h"
#include "Trace/Ranges.h"

using namespace accc::runtime;

namespace {

/// What follows the host's run of a compute construct, in this order.
struct Epilogue {
  /// It goes last.
  std::optional<ForeignMemory> Others;
  std::unique_ptr<Comparison> Verified;
  std::unique_ptr<HostView> View;
  UpdateClauses Updates;
  std::unique_ptr<StrayAddressTrap> Trap;
  /// Of another thread's view.
  Loan::Share Share;
  /// The host runs the region only for the message that it should stop with.
  bool LacksInput = false;
  bool IsSplit = false;

  bool seesDeviceData() const { return Verified || View || Share; }
  bool empty() const {
    return !seesDeviceData() && Updates.empty() && !Trap && !LacksInput;
  }
};

/// Set while the outermost fallback on a device's values is a split region.
thread_local bool InSplitFallback = false;

class HostScope : public Scope {
public:
  HostScope(const Location &Where, const char *Cause, Epilogue Steps)
      : Where(Where), Then(std::move(Steps)),
        Timed(profile::Kind::HostFallback, {Where, Cause}) {
    if (!InHostFallback)
      InSplitFallback = Then.IsSplit && Then.View;
    InHostFallback |= Then.seesDeviceData();
  }
  ~HostScope() override {
    InHostFallback = WasInFallback;
    InSplitFallback &= WasInFallback;
    if (Then.Verified)
      Then.Verified->check();
    if (Then.View) {
      HandlersHeld Quiet;
      orStop(Where, [&] { Then.View->close(); });
    }
    if (Then.LacksInput)
      stop(Where,
           "an error branch is taken, and what kernels have written "
           "through attached pointers cannot be undone",
           acc_error_execution);
    Loan::MayJoin Joining;
    Then.Updates.run();
  }

  void showDeviceData() override {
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
          .LacksInput = Construct.hasSpoiledRows(),
          .IsSplit = bool(Run.Directive.flags & ACCC_SPLIT)};
}

/// Whether kernels may run a construct that a host fallback has met.
bool mayLeaveFallback(const accc_directive &Directive) {
  // ACCC_VERIFY compares with a run that is all the host's.
  if (settings().Verify)
    return false;
  return Directive.flags & ACCC_IMPLIED ||
         (InSplitFallback && !(Directive.flags & ACCC_SPLIT) &&
          !hasClause(Directive, ACCC_DEVICEPTR) && DevicePointerScopes == 0);
}

/// In a host fallback, data has one copy, and there is no queue.
accc_directive withoutDataOrQueues(accc_directive Directive) {
  Directive.flags &= ~(ACCC_DEFAULT_PRESENT | ACCC_WAIT_ALL);
  Directive.async = ACCC_ASYNC_SYNC;
  Directive.clause_count = Directive.wait_count = 0;
  return Directive;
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
  // A split region that calls exit is never left, but the exit handlers are no
  // part of it.
  if (Directive.flags & ACCC_IMPLIED && hasCalledExit())
    return RunOnHost("the program is exiting");
  if (isHostSelected())
    return RunOnHost("the host is the current device");
  // Until the drivers are loaded nothing is resident, and they may never be.
  bool NeedsDevice = areDevicesKnown() || hasDeclaredData() ||
                     hasClause(Directive, ACCC_PRESENT) ||
                     (hasClause(Directive, ACCC_DEVICEPTR) && prefersCuda()) ||
                     Directive.flags & ACCC_DEFAULT_PRESENT;
  Device *Target = NeedsDevice ? currentDevice() : nullptr;
  const char *WhyThreads = areThreadsSelected()       ? "they were asked for"
                           : NeedsDevice && !Target   ? NoDevice
                           : Target && Target->IsLost ? "the device has failed"
                                                      : nullptr;
  // Another thread's view may lack the device's addresses.
  Loan::MayJoin Joining(!hasClause(Directive, ACCC_DEVICEPTR));
  std::optional<HiddenData> AmongHostStatements;
  if (Directive.flags & ACCC_IMPLIED || InHostFallback)
    AmongHostStatements.emplace();
  if (WhyThreads)
    Target = nullptr;
  int Async = resolveAsync(Directive.async, Where);
  applyWaits(Directive, Async, Where);
  loadTools();
  WatchPause Paused;
  ToolRange Marked(Where);
  ForeignMemory Others(Target, Directive);
  Announcement Announced(
      acc_ev_compute_construct_start,
      {Target ? &Target->driver() : nullptr, {Where}, Async});
  UpdateClauses(Target, Directive, ACCC_UPDATE_DEVICE, Where).run();
  UpdateClauses AtExit(Target, Directive, ACCC_UPDATE_HOST, Where);
  std::string DevicesCause;
  const accc_plan *Tried = &Plan;
  // A retry stays where the run before it was.
  int Retries = 0;
  const char *WhyChosen = nullptr;
  bool StaysOnDevice = false;
  Backoff *Failing = Plan.flags & ACCC_UNDOABLE && Execution::weighs()
                         ? &stateOf(Plan).ErrorBranches
                         : nullptr;
  bool Rests = Failing && Failing->takeRest();
  for (bool HasNewRanges = false;;) {
    Region Construct(Directive, *Tried, Where, Async, Target, Modes);
    Execution &Run = Construct.part<Execution>();
    if (WhyThreads)
      Run.useThreads(WhyThreads);
    else if (WhyChosen)
      Run.moveToThreads(WhyChosen);
    else if (StaysOnDevice)
      Run.insistOnDevice();
    if (Rests)
      Run.declineFor("its last runs took an error branch, so kernels are not "
                     "tried for a while");
    if (Construct.run(Captures)) {
      if (Failing)
        Failing->noteSuccess();
      AtExit.run();
      return true;
    }
    if (Construct.mayRetry(Retries)) {
      Construct.rollBack();
      ++Retries;
      StaysOnDevice = !Run.isOnThreads();
      WhyChosen =
          StaysOnDevice || Construct.hasOverrun() ? nullptr : Run.whyThreads();
      Target = Run.Target;
      continue;
    }
    if (Construct.suitsOtherPlan()) {
      Construct.rollBack();
      Tried = Tried->otherwise;
      continue;
    }
    if (Failing && Run.outcome() == Outcome::ErrorBranch)
      Failing->noteFailure();
    Epilogue Then = prepareFallback(Construct);
    if (Construct.mayNeedNewRanges() && Then.empty() &&
        !std::exchange(HasNewRanges, true))
      continue;
    if (!Construct.suitsThreads() || !Then.empty()) {
      Then.Updates = std::move(AtExit);
      Then.Others.emplace(std::move(Others));
      return RunOnHost(Run.cause(), std::move(Then));
    }
    WhyThreads = (DevicesCause = Run.cause()).c_str();
    Target = nullptr;
    Tried = &Plan;
  }
}

bool start(accc_scope &Rest, const accc_directive &Directive,
           const accc_plan &Plan, const accc_int *Captures,
           const Location &Where) {
  if (InHostFallback && !mayLeaveFallback(Directive)) {
    CallerState Kept;
    notifyHostFallback(Where, "it is inside a region that runs on the host");
    return false;
  }
  FloatModes Modes = FloatModes::current();
  return asGuest([&] {
    // Such a stack may lie in a heap block, and a fault in it cannot be served.
    if (!ownStack().contains(toAddress(&Rest)))
      switchOff("a region runs on a stack that the program has made");
    return orStop(Where, [&] {
      return compute(
          Rest, InHostFallback ? withoutDataOrQueues(Directive) : Directive,
          Plan, Captures, Where, Modes);
    });
  });
}

} // namespace

// The parameters are named in the style of the C header.
// NOLINTBEGIN(readability-identifier-naming)

int accc_compute(accc_scope *scope, const accc_directive *directive,
                 const accc_plan *plan, const accc_int *captures) {
  requireVersion(directive);
  void *Room = std::exchange(scope->state, nullptr);
  if (directive->flags & ACCC_IMPLIED && !SplitScope::holdsThisCode())
    return 0;
  Location Where = locationOf(
      *directive, directive->flags & ACCC_KERNELS  ? acc_construct_kernels
                  : directive->flags & ACCC_SERIAL ? acc_construct_serial
                                                   : acc_construct_parallel);
  auto Captured = CaptureScope::begin(*directive, Where);
  bool HasRun = start(*scope, *directive, *plan, captures, Where);
  if (!HasRun && directive->flags & ACCC_SPLIT)
    SplitScope::enter(*scope);
  if (Captured && !HasRun)
    CaptureScope::enter(*scope, std::move(Captured));
  if (Room)
    Scope::endOnJump(*scope, Room);
  return HasRun;
}

void accc_fall_back(accc_scope *scope) {
  asGuest([&] { static_cast<Scope *>(scope->state)->showDeviceData(); });
}

// NOLINTEND(readability-identifier-naming)
