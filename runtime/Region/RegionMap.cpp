//===- RegionMap.cpp - From a region's arrays to a ready device -----------===//

#include "Data/Tails.h"
#include "Device/Selection.h"
#include "Region/Region.h"
#include "Support/Settings.h"

namespace accc::runtime {

static double workOf(const accc_cost &Cost) {
  return Cost.parallel_work + Cost.serial_work;
}

/// The same work is taken to move the same bytes as last time, and the first to
/// move none.
void Region::weighEarly(accc_cost Cost) {
  if (!mayChoose() || (Target && !tableOf(*Target).empty()))
    return;
  if (isTrivial(Cost))
    return declineFor("the work would not repay a launch");
  ConstructState &State = stateOf(Plan);
  Cost.search_work = State.LastSearchWork;
  double Never = 0;
  if (State.LastWork.compare_exchange_strong(Never, -1) ||
      State.LastWork == workOf(Cost))
    weigh({Cost, State.LastBytes, State.LastMovedBytes}, true);
}

void Region::map(std::span<accc_array> Arrays, const accc_cost &Cost) {
  if (mayChoose() && (!Target || tableOf(*Target).empty()) && isTrivial(Cost))
    return declineFor("the work would not repay a launch");
  for (accc_array &Array : Arrays)
    pointAt(Array, Place{});
  if (!locateAll(Arrays))
    return;
  for (const Use &Data : Uses)
    if (!Data.isRow())
      Timed.noteArray(Arrays[Data.Array], Data.hull().shifted(-Data.Address),
                      !Data.Write.empty());
  if (!testOverlap() || !testFloatModes() || !chooseDevice(Cost))
    return;
  if (!ClausesEntered && (std::ranges::any_of(Clauses, &Item::zeroes) ||
                          (followsPointers() && clausesHoldPointers()))) {
    enterClauses();
    locateAll(Arrays);
  }
  if (!testAttachments(Arrays) || !chooseChecks() ||
      !planChunks(Arrays, Cost) || !buildKernels())
    return;
  if (followsPointers() && tableOf(*Target).LacksAddresses)
    return declineFor("some pointers could not be attached");
  for (const Use &Data : Uses)
    if (Data.Home && !Data.Home->At.Buffer && !Data.IsStreamed &&
        !Target->Info.SharesMemory)
      return decline("the device had no room for " + quote(Data.Name));
  if (settings().Verify)
    startVerifying(Arrays);
  if (!chooseSpared())
    return;
  bindArrays(Arrays);
  if (IsCut && !hasStopped())
    Chunks = std::make_unique<Stream>(Shapes, station(), findHelpers(), Where);
}

bool Region::mayChoose() const {
  return settings().Offload == OffloadPolicy::Auto &&
         Directive.flags & ACCC_KERNELS;
}

bool Region::locateAll(std::span<const accc_array> Arrays) {
  Uses = listUses(Arrays, Rows);
  Surroundings Around = surroundings();
  if (hasCopies())
    for (const Use &Data : Uses)
      shareTail(queue(),
                Data.Flags & ACCC_UNKNOWN
                    ? Span{Data.Address, std::numeric_limits<Int>::max()}
                    : Data.hull(),
                Data.Address, !Data.Write.empty(), Where);
  for (Use &Data : Uses)
    if (!locate(Data, Around)) {
      decline("the extent of " + quote(Data.Name) +
              " is unknown; name its range in a data clause");
      return false;
    }
  Located = true;
  return true;
}

bool Region::testOverlap() {
  Overlaps Found = findOverlaps(Uses, Values.uses());
  ArraysOverlap = !Found.OfArrays.empty();
  HasTwoNames = Found.HasTwoNames;
  if (!Found.Other.empty())
    decline(Found.Other);
  else if (ArraysOverlap && !hasFlag(ACCC_MAY_OVERLAP))
    decline(Found.OfArrays);
  return !hasStopped();
}

bool Region::testFloatModes() {
  if (Modes.isDefault() || !hasFlag(ACCC_COMPUTES_FLOATS))
    return true;
  if (Modes.Rounds)
    declineFor("the program has set a rounding mode");
  else if (Modes.Traps)
    declineFor("the program has enabled floating traps");
  else if (!hasFlag(ACCC_FAST_MATH))
    declineFor("the program flushes denormal numbers to zero");
  return !hasStopped();
}

bool Region::testAttachments(std::span<const accc_array> Arrays) {
  Restarts = !ArraysOverlap && AttachedDoubt.empty() &&
             Addresses.startTranslating(Uses);
  if (Restarts)
    return false;
  WritesRows = std::ranges::any_of(Arrays, areWrittenRows);
  for (const Use &Data : Uses)
    if (Addresses.needsCopy(Data, *Target) && (!Data.Home || ArraysOverlap)) {
      decline("kernels would see device addresses in " + quote(Data.Name));
      return false;
    }
  if (!FoundAttached)
    return true;
  Hazards Found =
      findHazards(Arrays, Uses, Directive.flags & ACCC_KERNELS, queue(), Where);
  const char *Shared = Found.SharedWithArray;
  if (hasFlag(ACCC_MAY_OVERLAP))
    ArraysOverlap |= std::exchange(Shared, nullptr) != nullptr;
  else if (!Shared && Directive.flags & ACCC_KERNELS)
    Shared = Found.SharedByRows;
  if (Found.WrongAddresses)
    AttachedDoubt = "the pointers to " + quote(Found.WrongAddresses) +
                    " mix the host's addresses with the device's";
  else if (Shared)
    AttachedDoubt =
        "the attached rows of " + quote(Shared) + " may overlap other data";
  Restarts = !AttachedDoubt.empty();
  return !Restarts;
}

bool Region::isResident() const {
  return !Values.homes().empty() ||
         std::ranges::any_of(Uses, [](const Use &Data) {
           return Data.Home || !Data.Parts.empty();
         });
}

Workload Region::workload(const accc_cost &Cost) const {
  Workload Work = {Cost};
  for (const Use &Data : Uses) {
    Work.Bytes += Data.hull().size();
    Work.MovedBytes +=
        Data.Needed.hull(Data.Preserved).size() + Data.Returned.size();
  }
  return Work;
}

bool Region::chooseDevice(const accc_cost &Cost) {
  Workload Work = workload(Cost);
  bool Resident = isResident() || mayStrayIntoResident();
  if (hasFlag(ACCC_SEQUENTIAL) &&
      (!Resident || (mayChoose() && Target->Info.SharesMemory))) {
    declineFor("no loop is parallel");
    return false;
  }
  if (!Resident) {
    ConstructState &State = stateOf(Plan);
    State.LastWork = workOf(Cost);
    State.LastSearchWork = Cost.search_work;
    State.LastBytes = Work.Bytes;
    State.LastMovedBytes = Work.MovedBytes;
  }
  weigh(Work, mayChoose() && !Resident);
  return !hasStopped();
}

void Region::weigh(const Workload &Work, bool MayStay) {
  ConstructState &State = stateOf(Plan);
  if (!Target) {
    if (MayStay && !mayRepayLoading(Work, State))
      return declineFor("the work would not repay starting a device");
    Device *Chosen = currentDevice();
    if (!Chosen)
      return declineFor("there is no device");
    adopt(*Chosen);
  }
  if (!MayStay)
    return;
  bool IsBuilt = Target->Programs.contains({&State, {ArraysOverlap, false}}) ||
                 Target->Programs.contains({&State, {ArraysOverlap, true}});
  if (const char *Why = whyNotWorthwhile(Work, State, *Target, IsBuilt))
    declineFor(Why);
}

Program &Region::programOn(Device &Chosen) {
  return Chosen.Programs
      .try_emplace({&stateOf(Plan), variant()}, Chosen,
                   runsGpuProgram() ? Plan.gpu : Plan.cpu, variant())
      .first->second;
}

bool Region::buildKernels() {
  const DeviceInfo &Info = Target->Info;
  const accc_program &Wanted = runsGpuProgram() ? Plan.gpu : Plan.cpu;
  std::string Lacking;
  if (hasFlag(ACCC_NEEDS_FP64) && !Info.HasFp64)
    Lacking = "double precision (fp64)";
  else if (hasFlag(ACCC_NEEDS_ATOMICS64) && !Info.HasAtomics64)
    Lacking = "64-bit atomics";
  else if (!Info.fits(Wanted.group_size, Wanted.local_bytes))
    Lacking = concat("work-groups of ", Wanted.group_size, " with ",
                     Wanted.local_bytes, " bytes of local memory");
  if (!Lacking.empty()) {
    warn({}, concat(Info.Name, " lacks ", Lacking,
                    "; regions that need it run on the host"));
    decline(concat("the device lacks ", Lacking));
    return false;
  }
  Program &Built = programOn(*Target);
  if (!Built.failure().empty())
    throw Fault(Built.failure());
  if (!Built.HasRun && !Target->driver().canLoadKernels()) {
    declineFor("a library is being loaded or unloaded");
    return false;
  }
  Kernels = &Built;
  return true;
}

void Region::bindArrays(std::span<accc_array> Arrays) {
  Queue &On = queue();
  Memory.emplace(On, Where);
  for (const Use &Data : Uses) {
    if (!Data.IsSpared || !Data.At.Buffer)
      continue;
    // Restoring it must not undo another queue's work.
    if (Data.Home)
      Data.Home->awaitOtherUsers(On);
    Int Bytes = Data.Write.size();
    Backup Saved = {Data.At + (Data.Write.Begin - Data.Address),
                    Memory->allocate(Bytes, Data.Name), Bytes, Data.Name};
    On.copy(Saved.Copy, Saved.Original, Bytes, Data.Name);
    Backups.push_back(Saved);
  }
  Memory->bind(Uses);
  // With no rows touched, the parent's own pointers are device addresses.
  for (Use &Data : Uses) {
    for (accc_array &Array : Data.IsTable ? Arrays : std::span<accc_array>())
      if (areRowsOf(Array, Data)) {
        pointAt(Array, Data);
        Array.writable = {};
      }
    if (Addresses.needsCopy(Data, *Target))
      Addresses.makeCopy(Data, *Memory, On, Where);
  }
  // The rows of an array are together, in the order of their slots.
  for (auto First = Uses.begin(); First != Uses.end();) {
    auto Last = std::find_if(First, Uses.end(), [&](const Use &Data) {
      return Data.Array != First->Array;
    });
    if (First->isRow())
      Memory->bindRowTable(Arrays[First->Array], {First, Last}, IsChecked);
    else
      pointAt(Arrays[First->Array], *First);
    Span Readable = First->isUnsure() && !First->IsReadable
                        ? Span{}
                        : First->Read.shifted(-First->Address);
    Arrays[First->Array].read_begin = Readable.Begin;
    Arrays[First->Array].read_end = Readable.End;
    First = Last;
  }
}

} // namespace accc::runtime
