//===- Region.cpp - One execution of a compute construct ------------------===//

#include "Region/Region.h"
#include "Data/Lifetimes.h"
#include "Device/DriverSetup.h"
#include "Device/Exit.h"
#include "Device/Fork.h"
#include "Region/DeviceChoice.h"
#include "Region/StrayAddresses.h"
#include "Support/Settings.h"

#include <cstring>

namespace accc::runtime {

static bool buildKernels(Execution &Run, Variant Kind) {
  const DeviceInfo &Info = Run.Target->Info;
  const accc_program &Wanted =
      Run.runsGpuProgram() ? Run.Plan.gpu : Run.Plan.cpu;
  std::string Lacking;
  if (Run.hasFlag(ACCC_NEEDS_FP64) && !Info.HasFp64)
    Lacking = "double precision (fp64)";
  else if (Run.hasFlag(ACCC_NEEDS_ATOMICS64) && !Info.HasAtomics64)
    Lacking = "64-bit atomics";
  else if (!Info.fits(Wanted.group_size, Wanted.local_bytes))
    Lacking = concat("work-groups of ", Wanted.group_size, " with ",
                     Wanted.local_bytes, " bytes of local memory");
  if (!Lacking.empty()) {
    warn({}, concat(Info.Name, " lacks ", Lacking,
                    "; regions that need it run on the host"));
    Run.decline(concat("the device lacks ", Lacking));
    return false;
  }
  Program &Built = Run.programOn(*Run.Target, Kind);
  if (!Built.failure().empty())
    throw Fault(Built.failure());
  if (!Built.HasRun && !Run.Target->driver().canLoadKernels()) {
    Run.declineFor("a library is being loaded or unloaded");
    return false;
  }
  Run.Kernels = &Built;
  return true;
}

Region::Region(const accc_directive &Directive, const accc_plan &Plan,
               const Location &Where, int Async, Device *Target,
               FloatModes Modes)
    : Timed(profile::Kind::Region, {Where}),
      Run(Directive, Plan, Where, Async, Target, Modes) {}

void Region::runLauncher(const accc_int *Captures) {
  auto *Handle = reinterpret_cast<accc_region *>(this);
  for (;;) {
    if (!Run.Plan.launcher(Handle, Captures))
      Run.declineFor("a launch test failed");
    if (!Run.restart())
      break;
    Placed.forget();
    Checked.forget();
    OnThreads.Apart.Rooms.forget();
    Chunks.Shapes = {};
  }
  // If no inspector could find the rows, what called for one is the cause.
  if (Run.outcome() == Outcome::Declined && !Run.isLocated() &&
      !Placed.attachedDoubt().empty())
    Run.declineInstead(Placed.attachedDoubt().c_str());
}

bool Region::run(const accc_int *Captures) {
  if (!Run.isOnThreads() && Run.Plan.launcher)
    Run.construct().noteRun();
  if (!Run.Plan.launcher)
    Run.declineFor(Run.Plan.obstacle);
  else if (isExiting() && !Run.isOnThreads())
    Run.decline("the program is exiting");
  else if (isForked() && !Run.isOnThreads())
    Run.decline("the process was made by fork");
  else if (!Run.hasStopped())
    runLauncher(Captures);
  Input.noteLoss(Chunks.endStream());
  Run.attempt([&] { Checked.lookForMisses(); });
  Run.attempt([&] {
    Verifier.isComparing() ? Verifier.putResultsAside() : complete();
  });
  if (Run.hasStopped())
    Timed.cancel();
  return !Run.hasStopped();
}

void Region::mayRepay(const accc_cost &Cost) {
  weighEarly(Run, Placed, OnThreads.Work.correct(Cost));
  Inspectors.expect(Cost);
  // What was asked so far was only for the estimate.
  Placed.Likely.forget();
}

bool Region::isBounded(Int Address) {
  bool IsBounded = Run.isOnThreads() ? OnThreads.Apart.isBounded(Address)
                                     : Placed.isBounded(Address);
  if (!IsBounded)
    Placed.Likely.noteSought(Address);
  return IsBounded;
}

void Region::beginRows(int Array, Int Table) {
  if (Run.isOnThreads())
    OnThreads.Apart.beginRows(Array, Table);
}

void Region::sharePass(accc_pass &Pass, const accc_task &Task) {
  // Rows are listed by one thread.
  Inspectors.run(Pass, Task,
                 Pass.range_count > 0 || OnThreads.Apart.Rooms.areChecking());
}

bool Region::isAttached(Int Address) {
  return Run.isOnThreads() ? OnThreads.Apart.isAttached()
                           : Placed.isAttached(Address);
}

bool Region::hasMissed() {
  return Run.isOnThreads() ? OnThreads.Apart.hasMissed()
                           : Run.hasMissedBefore();
}

int Region::computeUnits() const {
  return Run.Target ? Run.Target->Info.ComputeUnits : OnThreads.computeUnits();
}

void Region::scratch(accc_array &Array, Int Bytes) {
  Stacks.noteScratch(Bytes);
  Run.isOnThreads() ? OnThreads.scratch(Array, Bytes)
                    : Chunks.scratch(Array, Bytes);
}

void Region::map(std::span<accc_array> Arrays, accc_cost Cost) {
  Cost = Inspectors.settle(OnThreads.Work.correct(Cost));
  Run.isOnThreads() ? OnThreads.map(Arrays, Cost) : mapToDevice(Arrays, Cost);
}

void Region::mapToDevice(std::span<accc_array> Arrays, const accc_cost &Cost) {
  if (!testWork(Run, Cost))
    return;
  for (accc_array &Array : Arrays)
    pointAt(Array, Place{});
  if (!Placed.locateAll(Arrays))
    return;
  for (const Use &Data : Placed.Uses)
    if (!Data.isRow() && !Data.IsRowTarget)
      Timed.noteArray(Arrays[Data.Array], Data.hull().shifted(-Data.Address),
                      !Data.Write.empty());
  if (!Placed.testOverlap() || !testFloatModes(Run))
    return;
  Placed.rememberRanges();
  if (!chooseDevice(Run, Placed, Arrays, Cost))
    return;
  Placed.enterClausesIfNeeded(Arrays);
  if (!Placed.testAttachments(Arrays) || !Linked.prepare(Arrays) ||
      !Kept.claim() || !Checked.choose() || !Chunks.plan(Arrays, Cost, Checked))
    return;
  Variant Kind = {Placed.arraysOverlap(), Checked.areOn()};
  if (!buildKernels(Run, Kind) || !Placed.testReachable())
    return;
  if (settings().Verify)
    Verifier.start(Arrays);
  if (!Input.chooseBackups(Verifier.isComparing(), Chunks.isCut()))
    return;
  Placed.Copies.emplace(Run.queue(), Run.Where);
  Input.save();
  Placed.bindArrays(Arrays, Checked.areOn());
  Chunks.startStream(Kind);
}

bool Region::nextChunk() {
  if (Chunks.isStreaming())
    Checked.lookForMisses();
  return !Run.hasStopped() && Chunks.nextChunk();
}

void Region::launch(int Kernel, int Line, const accc_grid &Grid,
                    std::span<const accc_arg> Arguments) {
  if (std::ranges::min(Grid.groups) <= 0)
    return;
  Location Loop = Run.Where;
  Loop.Line = Line;
  if (Run.isOnThreads() ? !OnThreads.isMapped() : !Run.Kernels)
    throw Fault("the launcher launched a kernel before accc_map");
  if (Run.isOnThreads())
    return OnThreads.launch(Kernel, Loop, Grid, Arguments);
  // Drivers write a kernel's output past the C library's buffer.
  if (Run.Kernels->prints())
    std::fflush(stdout);
  LaunchContext Now = Chunks.context();
  if (!Choice.admits(*Now.Kernels, Kernel))
    return;
  Now.Kernels->launch(Kernel, Arguments, Now.On, Grid, Loop);
  Checked.noteLaunch(Now.On, Arguments);
  Run.advanceTo(Phase::Launched);
}

void Region::fetch(const accc_array &Array, Int Offset, void *To, Int Bytes) {
  if (Linked.isBound(Array)) {
    Checked.lookForMisses();
    std::optional<Place> From = Linked.placeOf(Span::at(Offset, Bytes), false);
    if (From && Run.isOnThreads())
      std::memcpy(To, toPointer(From->Offset), Bytes);
    else if (From)
      Run.queue().fetch(To, *From, Bytes, {Run.Where});
    return;
  }
  if (Run.isOnThreads()) {
    if (char *From = OnThreads.reach(Array, Span::at(Offset, Bytes), false))
      std::memcpy(To, From, Bytes);
    return;
  }
  Checked.lookForMisses();
  const Use *Streamed = Chunks.Shapes.streamed(Array);
  if (!Checked.mayTouch(Array, Streamed, Span::at(Offset, Bytes), false))
    return;
  if (Streamed)
    Run.queue().fetch(To, Streamed->At + Offset, Bytes,
                      {Run.Where, Array.name});
  else if (Array.buffer)
    Chunks.context().On.fetch(To, placeOf(Array, Offset), Bytes,
                              {Run.Where, Array.name});
}

bool Region::groupsMeet() const {
  return Run.Target && Run.Target->Info.Capability;
}

void Region::pointAtEndCounter(accc_array &Array) {
  if (groupsMeet())
    Array.buffer = Chunks.context().On.endCounter();
}

void Region::put(const accc_array &Array, Int Offset, const void *From,
                 Int Bytes) {
  if (Linked.isBound(Array)) {
    std::optional<Place> To = Linked.placeOf(Span::at(Offset, Bytes), true);
    if (To && Run.isOnThreads())
      std::memcpy(toPointer(To->Offset), From, Bytes);
    else if (To)
      Run.queue().put(*To, From, Bytes, {Run.Where});
    return;
  }
  if (Run.isOnThreads()) {
    if (char *To = OnThreads.reach(Array, Span::at(Offset, Bytes), true))
      std::memcpy(To, From, Bytes);
    return;
  }
  const Use *Streamed = Chunks.Shapes.streamed(Array);
  if (!Checked.mayTouch(Array, Streamed, Span::at(Offset, Bytes), true))
    return;
  if (Streamed) {
    Input.noteLoss({true, Array.name});
    Run.queue().put(Streamed->At + Offset, From, Bytes,
                    {Run.Where, Array.name});
  } else if (Array.buffer) {
    Chunks.context().On.put(placeOf(Array, Offset), From, Bytes,
                            {Run.Where, Array.name});
  }
}

void Region::writeFrom(Span Bytes, const accc_array &Array, Int Offset) {
  if (Run.isOnThreads())
    return Run.Values.write(Bytes, toPointer(Array.offset + Offset));
  Checked.lookForMisses();
  if (Run.hasStopped())
    return;
  Place From = placeOf(Array, Offset);
  if (!Input.isNeeded() && Run.Values.copyIfResident(Run.queue(), Bytes, From))
    Input.noteLoss({true});
  else
    Run.Values.writeFrom(Run.queue(), Bytes, placeOf(Array, 0),
                         Array.readable.end, Offset);
}

void Region::complete() {
  if (Run.isOnThreads())
    return OnThreads.complete();
  if (!Run.Target)
    return Run.decline("it has no kernel");
  Queue &On = Run.queue();
  Checked.noteCleanRun();
  Placed.noteWrites();
  Kept.fetchFringes();
  Linked.fetchChanges();
  if (Placed.Copies)
    Placed.Copies->Results.run();
  Placed.Addresses.writeBack(On, Run.Where);
  Input.noteLoss({Kept.commit()});
  if (!On.isAsync() && (Run.Values.hasWrites() || Placed.ClausesEntered))
    On.finish();
  Input.noteLoss({Run.Values.hasWrites() || Placed.ClausesEntered});
  Run.Values.commit(&On);
  if (Placed.ClausesEntered)
    exitData(On, Run.Where, Run.Clauses, Lifetime::Structured);
  if (Run.hasFlag(ACCC_WRITES_LINKED) || (Run.Kernels && Run.Kernels->prints()))
    On.finish();
  Linked.storeChanges();
  On.submit();
  noteKernelsHaveRun();
}

/// A driver may finish its build only when the kernels run.
void Region::noteKernelsHaveRun() {
  if (Run.Kernels && !std::exchange(Run.Kernels->HasRun, true)) {
    leaveDevicesAtExit();
    reclaimSignalHandlers();
  }
}

void Region::rollBackOnDevice() {
  Input.rollBack();
  Kept.abandon();
  if (Run.hasLaunched())
    noteKernelsHaveRun();
}

void Region::rollBack() {
  Run.isOnThreads() ? OnThreads.rollBack() : Input.requireInput();
  if (Run.startedQueue())
    rollBackOnDevice();
}

bool Region::mayRetry(int Attempt) {
  constexpr int MostAttempts = 16;
  return Attempt < MostAttempts && Run.outcome() == Outcome::Declined &&
         (OnThreads.Work.hasOverrun() || Stacks.grow() ||
          Linked.reachFurther(Attempt));
}

std::unique_ptr<HostView> Region::leaveToHost(bool HasDevicePointers,
                                              bool SeesDevicePointers) {
  Run.isOnThreads() ? OnThreads.rollBack() : Input.requireInput();
  if (Placed.hasTwoNames())
    stopForDeviceAddresses(Run.Where, Run.cause());
  std::vector<Mapping *> Touched;
  bool NeedsAddresses = false;
  HostView::Coverage Scope = {
      .IsGuess = !Run.isLocated() || Run.mayStrayIntoResident() ||
                 std::ranges::any_of(Placed.Uses, &Use::mayStray)};
  if (Queue *On = Run.isLent() ? nullptr : Run.startedQueue()) {
    std::vector<MappingRef> Homes = Placed.listHomes();
    rollBackOnDevice();
    for (const MappingRef &Home : Homes) {
      HasDevicePointers |= Home->InDeviceSpace;
      if (tableOf(*Run.Target).findOnHost(Home->Core.Begin) == Home.get())
        Touched.push_back(Home.get());
    }
    bool MayGoAnywhere = !Run.isLocated() || Run.hasFlag(ACCC_FOLLOWS_LINKS);
    HasDevicePointers |= SeesDevicePointers && MayGoAnywhere;
    NeedsAddresses = HasDevicePointers && !Run.Target->Info.SharesMemory;
    Scope.ShowsAddresses =
        NeedsAddresses || ((MayGoAnywhere || Placed.followsPointers()) &&
                           tableOf(*Run.Target).HasGivenAddresses &&
                           !Run.Target->Info.SharesMemory);
    if (Scope.IsGuess || Placed.followsPointers() || Run.hasLaunched())
      Touched = tableOf(*On).allOnHost();
  }
  zeroAbsent(Run.Clauses);
  if ((Touched.empty() && !Scope.ShowsAddresses) || Run.Target->IsLost)
    return nullptr;
  auto View = std::make_unique<HostView>(Run.queue(), Run.Where, Touched,
                                         Run.Clauses, Scope);
  if (NeedsAddresses && !View->showsAllAddresses())
    stopForDeviceAddresses(Run.Where, Run.cause());
  return View;
}

} // namespace accc::runtime
