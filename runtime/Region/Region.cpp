//===- Region.cpp - One execution of a compute construct ------------------===//

#include "Region/Region.h"
#include "Data/Declarations.h"
#include "Data/Lifetimes.h"
#include "Data/Pointers.h"
#include "Device/DriverSetup.h"
#include "Device/Selection.h"
#include "Region/StrayAddresses.h"
#include "Support/Settings.h"

#include <cstring>
#include <numeric>

namespace accc::runtime {

Region::Region(const accc_directive &Directive, const accc_plan &Plan,
               const Site &Where, int Async, Device *Target, FloatModes Modes)
    : Directive(Directive), Plan(Plan), Where(Where), Async(Async),
      Modes(Modes), Timed(profile::Kind::Region, {Where}),
      Clauses(itemsOf(Directive, nullptr)), Values(Clauses, this->Where) {
  if (Target)
    adopt(*Target);
}

void Region::adopt(Device &Chosen) {
  Target = &Chosen;
  Lock = useDevice(Chosen);
  if (isLent())
    declineFor("another thread's region is running on the host");
  FirstOwnSerial = tableOf(Chosen).nextSerial();
  for (Item &Clause : Clauses) {
    if (Clause.Action == ACCC_PRESENT)
      Clause.setHome(requireHome(tableOf(Chosen), Clause, Where));
    else if (Clause.namesData())
      Clause.setHome(findHome(tableOf(Chosen), Clause, Where));
  }
}

Queue &Region::queue() {
  if (!Target)
    throw Fault("the launcher used the device before accc_map");
  return Target->queue(Async);
}

Queue *Region::startedQueue() {
  return Target && Target->isStarted() ? &queue() : nullptr;
}

Surroundings Region::surroundings() {
  return {Target ? &tableOf(*Target) : nullptr,
          Clauses,
          Uses,
          Where,
          Target && Directive.flags & ACCC_DEFAULT_PRESENT,
          hasMissed()};
}

void Region::runLauncher(const accc_int *Captures) {
  auto *Handle = reinterpret_cast<accc_region *>(this);
  bool Ran = Plan.launcher(Handle, Captures);
  while (std::exchange(Restarts, false)) {
    FoundAttached = Located = ArraysOverlap = false;
    Values.forgetReads();
    Rows.clear();
    Course.clear();
    Shapes = {};
    Ran = Plan.launcher(Handle, Captures);
  }
  // That no pass can find the rows is not the first cause.
  if (!Ran && !Located && !Faulted && !AttachedDoubt.empty())
    Cause = AttachedDoubt.c_str();
  if (!Ran)
    declineFor("a launch test failed");
}

bool Region::run(const accc_int *Captures) {
  if (!Plan.launcher)
    declineFor(Plan.obstacle);
  else if (isExiting())
    decline("the program is exiting");
  else if (isForked())
    decline("the process was made by fork");
  else if (!hasStopped())
    runLauncher(Captures);
  if (Chunks)
    Lost.add(std::exchange(Chunks, nullptr)->abandon());
  attempt([&] { lookForMisses(); });
  attempt([&] { Verified ? putResultsAside() : complete(); });
  if (hasStopped())
    Timed.cancel();
  return !hasStopped();
}

void Region::decline(std::string Why) {
  if (hasStopped())
    return;
  CauseText = std::move(Why);
  Cause = CauseText.c_str();
}

void Region::declineFor(const char *Why) {
  if (!hasStopped())
    Cause = Why ? Why : "it has no kernel";
}

void Region::read(const char *Name, Span Bytes, char *To, unsigned Flags) {
  if (Flags & ACCC_PROBE && !(Target && tableOf(*Target).find(Bytes.Begin)) &&
      probe(Bytes).empty())
    return;
  size_t Tested = Values.uses().size();
  Values.read(startedQueue(), Name, Bytes, To, Flags, !Kernels);
  if (Target && Flags & ACCC_POINTER)
    Addresses.notePointer(tableOf(*Target), To);
  if (Kernels && !Launched && Values.uses().size() > Tested)
    testOverlap();
}

bool Region::isBounded(Int Address) {
  return runtime::isBounded(Address, surroundings());
}

void Region::inspect(accc_array &Array) {
  Array.flags |= ACCC_INSPECTED;
  if (Queue *On = startedQueue())
    On->awaitHostWrites({0, std::numeric_limits<Int>::max()});
}

bool Region::hasCopies() const {
  return Target &&
         (Target->Info.SharesMemory ? tableOf(*Target).hasUserMappings()
                                    : !tableOf(*Target).empty());
}

bool Region::clausesHoldPointers() const {
  return std::ranges::any_of(Clauses, [&](const Item &Clause) {
    auto Holds = [&](const Item &Other) {
      return Other.isBounded() && Other.Core.contains(Clause.Slot);
    };
    return Clause.IsPointerTable ||
           (Clause.attaches() &&
            (std::ranges::any_of(Clauses, Holds) ||
             (Target && tableOf(*Target).findOnHost(Clause.Slot))));
  });
}

void Region::enterClauses() {
  if (ClausesEntered || Clauses.empty())
    return;
  enterData(queue(), Where, Clauses, Lifetime::Structured);
  ClausesEntered = true;
}

bool Region::isAttached(Int Address) {
  if (!Target && clausesHoldPointers())
    if (Device *Chosen = currentDevice())
      adopt(*Chosen);
  if (!Target || isLent() || !AttachedDoubt.empty())
    return false;
  if (clausesHoldPointers())
    enterClauses();
  Mapping *Holder = tableOf(*Target).find(Address);
  if (!Holder)
    Holder = tableOf(*Target).findTarget(Address);
  bool Attached =
      Holder && (Holder->InDeviceSpace || !Holder->Attached.empty());
  FoundAttached |= Attached;
  return Attached;
}

bool Region::runsGpuProgram() const {
  if (!Target)
    return false;
  ScheduleChoice Choice = settings().Schedule;
  return Choice == ScheduleChoice::Auto ? Target->Info.IsGpu
                                        : Choice == ScheduleChoice::Gpu;
}

void Region::scratch(accc_array &Array, Int Bytes) {
  Station Now = station();
  Now.Scratch.point(Array, Bytes, Now.On, Where);
}

void Region::launch(int Kernel, int Line, const accc_grid &Grid,
                    std::span<const accc_arg> Arguments) {
  if (std::ranges::min(Grid.groups) <= 0)
    return;
  if (!Kernels)
    throw Fault("the launcher launched a kernel before accc_map");
  // Drivers write a kernel's output past the C library's buffer.
  if (Kernels->prints())
    std::fflush(stdout);
  Site Loop = Where;
  Loop.Line = Line;
  Station Now = station();
  Tried.Fits = Tried.Fits && Now.Kernels->allows(Kernel, Tried.Items);
  if (!Tried.Fits)
    return;
  Now.Kernels->launch(Kernel, Arguments, Now.On, Grid, Loop);
  if (IsChecked && !Arguments.empty() &&
      Arguments.back().bytes == ACCC_ARG_MISSES)
    MayHaveMissed = &Now.On;
  Launched = true;
}

void Region::fetch(const accc_array &Array, Int Offset, void *To, Int Bytes) {
  lookForMisses();
  if (!mayTouch(Array, Span::at(Offset, Bytes), false))
    return;
  if (const Use *Data = Shapes.streamed(Array))
    queue().fetch(To, Data->At + Offset, Bytes, {Where, Array.name});
  else if (Array.buffer)
    station().On.fetch(To, placeOf(Array, Offset), Bytes, {Where, Array.name});
}

void Region::pointAtEndCounter(accc_array &Array) {
  if (Target->Info.Capability)
    Array.buffer = station().On.endCounter();
}

void Region::put(const accc_array &Array, Int Offset, const void *From,
                 Int Bytes) {
  if (!mayTouch(Array, Span::at(Offset, Bytes), true))
    return;
  if (const Use *Data = Shapes.streamed(Array)) {
    Lost.add({true, Array.name});
    queue().put(Data->At + Offset, From, Bytes, {Where, Array.name});
  } else if (Array.buffer) {
    station().On.put(placeOf(Array, Offset), From, Bytes, {Where, Array.name});
  }
}

void Region::writeFrom(Span Bytes, const accc_array &Array, Int Offset) {
  lookForMisses();
  if (hasStopped())
    return;
  Place From = placeOf(Array, Offset);
  if (!isUndoable() && Values.copyIfResident(queue(), Bytes, From))
    Lost.add({true});
  else
    Values.writeFrom(queue(), Bytes, From);
}

bool Region::isWrittenInPlace(const Use &Data) const {
  return !Data.Write.empty() &&
         (Target->Info.SharesMemory || (Data.Home && !Data.IsStreamed &&
                                        Data.Home->Serial < FirstOwnSerial));
}

Loss Region::lossInPlace() const {
  if (!Launched || followsPointers() || (Missed && Kernels->prints()))
    return {Launched};
  for (const Use &Data : Uses) {
    // The host would write the same again where the region does not read.
    bool IsSpoiled = Missed ? needsOldValues(Data)
                            : ArraysOverlap || Data.Needed.overlaps(Data.Write);
    if (isWrittenInPlace(Data) && !Data.IsSpared && IsSpoiled)
      return {true, Data.Name};
  }
  return {};
}

void Region::noteWrites() {
  if (!Memory)
    return;
  Queue &On = queue();
  for (const Use &Data : Uses) {
    if (Data.Home && Launched && !Data.Write.empty()) {
      Data.Home->noteWrite(On, Data.Write);
      Data.Home->StoreBytes = std::gcd(Data.Home->StoreBytes, Data.StoreBytes);
    } else if (Data.Home) {
      Data.Home->noteUse(On);
    }
    if (Data.Home && Launched && Data.Flags & ACCC_STORES_POINTERS)
      Data.Home->noteHostPointers(On);
    if (Target->Info.SharesMemory)
      On.noteHostWrite(Data.Write);
  }
  if (followsPointers() && Launched) {
    tableOf(*Target).noteBlindWrite(On);
    if (Target->Info.SharesMemory)
      On.noteHostWrite({0, std::numeric_limits<Int>::max()});
  }
}

void Region::complete() {
  if (!Target)
    return decline("it has no kernel");
  Queue &On = queue();
  noteCleanRun();
  noteWrites();
  if (Memory)
    Memory->writeBack();
  Addresses.writeBack(On, Where);
  if (!On.isAsync() && (Values.hasWrites() || ClausesEntered))
    On.finish();
  Lost.add({Values.hasWrites() || ClausesEntered});
  Values.commit(On);
  if (ClausesEntered)
    exitData(On, Where, Clauses, Lifetime::Structured);
  if (Kernels && Kernels->prints())
    On.finish();
  On.submit();
  if (Kernels && !std::exchange(Kernels->HasRun, true)) {
    leaveDevicesAtExit();
    reclaimSignalHandlers();
  }
}

void Region::undo() {
  Queue &On = queue();
  if (MayHaveMissed)
    MayHaveMissed->zero({MayHaveMissed->missBuffer()}, sizeof(std::uint32_t),
                        nullptr);
  if (Launched)
    for (const Backup &Saved : Backups)
      On.copy(Saved.Original, Saved.Copy, Saved.Bytes, Saved.Name);
  noteWrites();
  if (ClausesEntered)
    exitData(On, Where, Clauses, Lifetime::Abandoned);
  try {
    On.finish();
  } catch (const Fault &) {
    // After a kernel has crashed, drivers fail every wait.
    if (!Backups.empty() || !Target->giveUp())
      throw;
  }
}

std::unique_ptr<HostView> Region::leaveToHost(bool HasDevicePointers,
                                              bool SeesDevicePointers) {
  if (Faulted || Missed) {
    Lost.add(lossInPlace());
    Lost.add(Memory ? Memory->loss() : Loss());
    if (Lost.Happened)
      stop(Where,
           concat(CauseText, "; the host no longer has the region's input",
                  Lost.Name ? " in " + quote(Lost.Name) : ""));
    if (Faulted || Trust == Basis::Stated)
      warn(Where, CauseText + "; the host runs the region");
  }
  if (HasTwoNames)
    stopForDeviceAddresses(Where, Cause);
  std::vector<Mapping *> Touched;
  bool NeedsAddresses = false;
  HostView::Reach Scope = {.IsGuess =
                               !Located || mayStrayIntoResident() ||
                               std::ranges::any_of(Uses, &Use::mayStray)};
  if (Queue *On = isLent() ? nullptr : startedQueue()) {
    std::vector<MappingRef> Homes = listHomes();
    undo();
    for (const MappingRef &Home : Homes) {
      HasDevicePointers |= Home->InDeviceSpace;
      if (tableOf(*Target).findOnHost(Home->Core.Begin) == Home.get())
        Touched.push_back(Home.get());
    }
    HasDevicePointers |= SeesDevicePointers && !Located;
    NeedsAddresses = HasDevicePointers && !Target->Info.SharesMemory;
    Scope.ShowsAddresses =
        NeedsAddresses ||
        ((!Located || followsPointers()) &&
         tableOf(*Target).HasGivenAddresses && !Target->Info.SharesMemory);
    if (Scope.IsGuess || followsPointers() || Launched)
      Touched = tableOf(*On).allOnHost();
  }
  for (const Item &Clause : Clauses)
    if (Clause.zeroes() && Clause.Home.expired())
      std::memset(toPointer(Clause.Core.Begin), 0, Clause.Core.size());
  if ((Touched.empty() && !Scope.ShowsAddresses) || Target->IsLost)
    return nullptr;
  auto View =
      std::make_unique<HostView>(queue(), Where, Touched, Clauses, Scope);
  if (NeedsAddresses && !View->showsAllAddresses())
    stopForDeviceAddresses(Where, Cause);
  return View;
}

std::vector<MappingRef> Region::listHomes() const {
  std::vector<MappingRef> Homes;
  auto Add = [&](Mapping *Home) {
    if (Home)
      Homes.push_back(Home->shared_from_this());
  };
  std::ranges::for_each(Values.homes(), Add);
  for (const Use &Data : Uses) {
    Add(Data.Home);
    std::ranges::for_each(Data.Parts, Add);
  }
  std::ranges::sort(Homes);
  Homes.erase(std::ranges::unique(Homes).begin(), Homes.end());
  return Homes;
}

} // namespace accc::runtime
