//===- Directives.cpp - The functions that directives become --------------===//

#include "Api/Calls.h"
#include "Api/Version.h"
#include "Managed/HeapBlocks.h"
#include "Region/Region.h"
#include "Region/StrayAddresses.h"
#include "Support/Settings.h"
#include "Trace/Activity.h"

#include <dlfcn.h>

using namespace accc::runtime;

namespace {

/// What is left to do when a construct's statement has ended.
struct Scope {
  virtual ~Scope() = default;
};

/// The data constructs with a deviceptr clause that this thread is in.
thread_local int DevicePointerScopes = 0;

Location locationOf(const accc_directive &Directive,
                    acc_construct_t Construct) {
  return {Directive.file, Directive.function ? Directive.function : "",
          Directive.line, Construct};
}

bool hasClause(const accc_directive &Directive, accc_action Action) {
  return std::ranges::count(
      std::span(Directive.clauses, Directive.clause_count), Action,
      &accc_clause::action);
}

void applyWaits(const accc_directive &Directive, int Async,
                const Location &Where) {
  bool WaitsForAll = Directive.flags & ACCC_WAIT_ALL;
  if ((!Directive.wait_count && !WaitsForAll) || !areDevicesKnown() ||
      InHostFallback)
    return;
  CallerState Kept;
  Device *Owner = Directive.flags & ACCC_WAIT_DEVICE
                      ? findDevice(acc_device_current, Directive.wait_device)
                      : currentDevice();
  if (WaitsForAll)
    waitForQueue(Owner, AllQueues, Async, Where);
  for (int Awaited : std::span(Directive.waits, Directive.wait_count))
    waitForQueue(Owner, Awaited, Async, Where);
}

/// Calls \p Action with the queue and the items of a data directive.
template <typename Function>
void withItems(const accc_directive &Directive, acc_construct_t Construct,
               Function Action) {
  if (Directive.flags & ACCC_DISABLED)
    return;
  Location Where = locationOf(Directive, Construct);
  applyWaits(Directive, Directive.async, Where);
  if (Directive.clause_count == 0)
    return;
  Loan::MayJoin Joining;
  withQueue(activeDevice(), Directive.async, Where, [&](Queue &On) {
    Items Data = itemsOf(Directive, &tableOf(On));
    Action(On, Where, Data);
  });
}

/// The update clauses of a PGI region, for its entry or for its exit.
class UpdateClauses {
public:
  UpdateClauses() = default;
  UpdateClauses(Device *Target, const accc_directive &Directive,
                accc_action Direction, const Location &Where)
      : Target(Target), Async(Directive.async), Where(Where) {
    if (!Target || !hasClause(Directive, Direction))
      return;
    DeviceLock Lock = useDevice(*Target);
    Data = itemsOf(Directive, &tableOf(*Target));
    std::erase_if(Data,
                  [&](const Item &Each) { return Each.Action != Direction; });
  }

  bool empty() const { return Data.empty(); }
  /// Data that is absent moves by its footprint anyway.
  void run() const {
    if (!Data.empty())
      withQueue(Target, Async, Where,
                [&](Queue &On) { updateData(On, Where, Data, true); });
  }

private:
  Device *Target = nullptr;
  int Async = ACCC_ASYNC_SYNC;
  Location Where;
  Items Data;
};

class DataScope : public Scope {
public:
  DataScope(Queue &On, const Location &Where, Items Entered,
            const accc_directive &Directive)
      : On(On), Where(Where), Entered(std::move(Entered)),
        AtExit(&On.Owner, Directive, ACCC_UPDATE_HOST, Where),
        HasDevicePointers(hasClause(Directive, ACCC_DEVICEPTR)) {
    DevicePointerScopes += HasDevicePointers;
  }
  ~DataScope() override {
    DevicePointerScopes -= HasDevicePointers;
    Loan::MayJoin Joining;
    AtExit.run();
    withQueue(&On.Owner, On.Number, Where, [&](Queue &) {
      exitData(On, Where, Entered, Lifetime::Structured);
    });
  }

private:
  Queue &On;
  Location Where;
  Items Entered;
  UpdateClauses AtExit;
  bool HasDevicePointers;
};

/// What follows the host's run of a compute construct, in this order.
struct Aftermath {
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
  HostScope(const Location &Where, const char *Cause, Aftermath Steps)
      : Where(Where), Then(std::move(Steps)),
        Timed(profile::Kind::HostRun, {Where, Cause}) {
    InHostFallback = Then.seesDeviceData();
  }
  ~HostScope() override {
    InHostFallback = false;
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
  Aftermath Then;
  WatchPause Paused;
  profile::Timer Timed;
};

/// Returns whether the device ran the construct.
bool compute(accc_scope &Rest, const accc_directive &Directive,
             const accc_plan &Plan, const accc_int *Captures,
             const Location &Where, FloatModes Modes) {
  auto RunOnHost = [&](const char *Cause, Aftermath Then = {}) {
    notifyHostRun(Where, Cause);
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
  if (isHostSelected())
    return RunOnHost("the host is the current device");
  // Until the drivers are loaded nothing is resident, and they may never be.
  bool NeedsDevice = areDevicesKnown() || hasDeclaredData() ||
                     hasClause(Directive, ACCC_PRESENT) ||
                     Directive.flags & ACCC_DEFAULT_PRESENT;
  Device *Target = NeedsDevice ? currentDevice() : nullptr;
  if (NeedsDevice && !Target)
    return RunOnHost("there is no device");
  if (Target && Target->IsLost)
    return RunOnHost("the device has failed");
  // Another thread's view may lack the device's addresses.
  Loan::MayJoin Joining(!hasClause(Directive, ACCC_DEVICEPTR));
  int Async = resolveAsync(Directive.async, Where);
  applyWaits(Directive, Async, Where);
  loadTools();
  WatchPause Paused;
  Announcement Announced(
      acc_ev_compute_construct_start,
      {Target ? &Target->driver() : nullptr, {Where}, Async});
  UpdateClauses(Target, Directive, ACCC_UPDATE_DEVICE, Where).run();
  UpdateClauses AtExit(Target, Directive, ACCC_UPDATE_HOST, Where);
  Region Construct(Directive, Plan, Where, Async, Target, Modes);
  if (Construct.run(Captures)) {
    AtExit.run();
    return true;
  }
  std::unique_ptr<HostView> View = Construct.leaveToHost(
      hasClause(Directive, ACCC_DEVICEPTR), DevicePointerScopes > 0);
  std::unique_ptr<StrayAddressTrap> Trap;
  if (Target && !Target->Info.SharesMemory &&
      tableOf(*Target).hasDeviceAddresses() &&
      !(View && View->showsAllAddresses()))
    Trap = std::make_unique<StrayAddressTrap>(
        tableOf(*Target), Where, Construct.part<Execution>().cause());
  return RunOnHost(Construct.part<Execution>().cause(),
                   {Construct.part<Verification>().takeComparison(),
                    std::move(View), std::move(AtExit), std::move(Trap),
                    Construct.joinLoan(), Construct.hasSpoiledRows()});
}

/// A word that names no device of ours selects nothing, as for another vendor.
std::optional<acc_device_t> typeOf(const char *Word) {
  if (!Word || std::string_view(Word) == "*")
    return acc_device_current;
  return parseDeviceType(Word);
}

} // namespace

// The parameters are named in the style of the C header.
// NOLINTBEGIN(readability-identifier-naming)

void accc_data(accc_scope *scope, const accc_directive *directive) {
  requireVersion(directive);
  withItems(
      *directive, acc_construct_data,
      [&](Queue &On, const Location &Where, Items &Data) {
        enterData(On, Where, Data, Lifetime::Structured);
        UpdateClauses(&On.Owner, *directive, ACCC_UPDATE_DEVICE, Where).run();
        scope->state = static_cast<Scope *>(
            new DataScope(On, Where, std::move(Data), *directive));
      });
}

int accc_compute(accc_scope *scope, const accc_directive *directive,
                 const accc_plan *plan, const accc_int *captures) {
  requireVersion(directive);
  Location Where = locationOf(*directive, directive->flags & ACCC_KERNELS
                                              ? acc_construct_kernels
                                              : acc_construct_parallel);
  if (InHostFallback) {
    CallerState Kept;
    notifyHostRun(Where, "it is inside a region that runs on the host");
    return 0;
  }
  FloatModes Modes = FloatModes::current();
  return asGuest([&] {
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

void accc_scope_end(accc_scope *scope) {
  if (auto *Rest = static_cast<Scope *>(std::exchange(scope->state, nullptr)))
    asGuest([&] { delete Rest; });
}

void accc_enter_data(const accc_directive *directive) {
  requireVersion(directive);
  withItems(*directive, acc_construct_enter_data,
            [](Queue &On, const Location &Where, Items &Data) {
              enterData(On, Where, Data, Lifetime::Dynamic);
            });
}

void accc_exit_data(const accc_directive *directive) {
  requireVersion(directive);
  Lifetime Kind = directive->flags & ACCC_FINALIZE ? Lifetime::AllDynamic
                                                   : Lifetime::Dynamic;
  withItems(*directive, acc_construct_exit_data,
            [&](Queue &On, const Location &Where, Items &Data) {
              exitData(On, Where, Data, Kind);
            });
}

void accc_update(const accc_directive *directive) {
  requireVersion(directive);
  withItems(*directive, acc_construct_update,
            [&](Queue &On, const Location &Where, Items &Data) {
              updateData(On, Where, Data, directive->flags & ACCC_IF_PRESENT);
            });
}

void accc_wait(const accc_directive *directive) {
  requireVersion(directive);
  accc_directive Wait = *directive;
  if (Wait.wait_count == 0)
    Wait.flags |= ACCC_WAIT_ALL;
  if (!(Wait.flags & ACCC_DISABLED))
    applyWaits(Wait, Wait.async, locationOf(Wait, acc_construct_wait));
}

void accc_declare(const accc_directive *directive) {
  requireVersion(directive);
  CallerState Kept;
  // The data stays mapped for good, so its library must outlast a dlclose.
  if (Dl_info Owner; dladdr(directive->file, &Owner))
    dlopen(Owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  declareData(locationOf(*directive, acc_construct_declare),
              itemsOf(*directive, nullptr));
}

void *accc_use_device(const accc_directive *directive, const char *name,
                      const volatile void *host) {
  requireVersion(directive);
  Int Address = toAddress(host);
  if (!host || directive->flags & ACCC_DISABLED)
    return toPointer(Address);
  Location Where = locationOf(*directive, acc_construct_host_data);
  withQueue(activeDevice(), ACCC_ASYNC_SYNC, Where, [&](Queue &On) {
    PresentTable &Table = tableOf(On);
    Table.HasGivenAddresses = true;
    if (Mapping *Home = Table.findTarget(Address))
      Address = Table.deviceAddressOf(*Home, Address, On.Owner);
    else if (!(directive->flags & ACCC_IF_PRESENT) &&
             !Table.findOnDevice(Address) &&
             !Table.EmptyRanges.contains(Address) &&
             findHeapBlock(Address).empty())
      stopAbsent(name, Span::at(Address, 1), Where);
  });
  return toPointer(Address);
}

void accc_init(const char *type, int number) {
  if (std::optional<acc_device_t> Type = typeOf(type))
    startDevices(*Type, number, {.Function = "acc init"});
}

void accc_shutdown(const char *type, int number) {
  if (std::optional<acc_device_t> Type = typeOf(type))
    shutDownDevices(*Type, number, {.Function = "acc shutdown"});
}

void accc_set_device(const char *type, int number) {
  CallerState Kept;
  if (std::optional<acc_device_t> Type = typeOf(type))
    selectDevice(*Type, number);
}

void accc_set_default_async(int async) { acc_set_default_async(async); }

void accc_configure(unsigned flags) {
  CallerState Kept;
  if (flags & ACCC_PROFILE_ON)
    settings().Profile = true;
  if (flags & ACCC_MANAGED && !accc_heap_block)
    warn({},
         "the heap is not tracked; give the `managed` flag when linking too");
}

// NOLINTEND(readability-identifier-naming)
