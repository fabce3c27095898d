//===- RegionMap.cpp - From a region's arrays to a ready device -----------===//

#include "Device/Selection.h"
#include "Region/Region.h"
#include "Support/Settings.h"

namespace accc::runtime {

void Region::map(std::span<accc_array> Arrays, const accc_cost &Cost) {
  if (mayChoose() && (!Target || Target->Table.empty()) && isTrivial(Cost))
    return declineFor("the work would not repay a launch");
  for (accc_array &Array : Arrays) {
    Array.buffer = nullptr;
    Array.offset = 0;
  }
  if (!locateAll(Arrays) || !testOverlap() || !chooseDevice(Cost) ||
      !buildKernels())
    return;
  auto Zeroes = [](const Item &Clause) { return Clause.Flags & ACCC_ZERO; };
  if (!ClausesEntered && (std::ranges::any_of(Clauses, Zeroes) ||
                          (followsPointers() && clausesHoldPointers()))) {
    enterClauses();
    locateAll(Arrays);
  }
  if (followsPointers() && Target->Table.LacksAddresses)
    return declineFor("some pointers could not be attached");
  for (const Use &Data : Uses)
    if (Data.Home && !Data.Home->At.Buffer && !Target->Info.SharesMemory)
      return decline("the device had no room for " + quote(Data.Name));
  if (settings().Verify)
    startVerifying(Arrays);
  bindArrays(Arrays);
}

bool Region::mayChoose() const {
  return settings().Offload == OffloadPolicy::Auto &&
         Directive.flags & ACCC_KERNELS;
}

bool Region::locateAll(std::span<const accc_array> Arrays) {
  Uses = listUses(Arrays, Rows);
  Surroundings Around = surroundings();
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
  if (!Found.Other.empty())
    decline(Found.Other);
  else if (ArraysOverlap && !hasFlag(ACCC_MAY_OVERLAP))
    decline(Found.OfArrays);
  return !hasStopped();
}

bool Region::isResident() const {
  return !Values.homes().empty() ||
         std::ranges::any_of(Uses, [](const Use &Data) {
           return Data.Home || !Data.Parts.empty();
         });
}

bool Region::chooseDevice(const accc_cost &Cost) {
  Workload Work = {Cost};
  for (const Use &Data : Uses) {
    Work.Bytes += Data.hull().size();
    Work.MovedBytes +=
        Data.Needed.hull(Data.Preserved).size() + Data.Returned.size();
  }
  Timed.setWork(Work.Bytes, Cost.parallel_work + Cost.serial_work);

  bool Resident = isResident();
  if (hasFlag(ACCC_SEQUENTIAL) &&
      (!Resident || (mayChoose() && Target->Info.SharesMemory)))
    decline("no loop is parallel");
  bool Weighs = mayChoose() && !Resident;
  ConstructState &State = stateOf(Plan);
  if (!hasStopped() && !Target) {
    if (Weighs && !mayRepayLoading(Work, State))
      decline("the work would not repay starting a device");
    else if (Device *Chosen = currentDevice())
      adopt(*Chosen);
    else
      decline("there is no device");
  }
  if (!hasStopped() && Weighs) {
    bool IsBuilt = Target->Programs.contains({&State, ArraysOverlap});
    if (const char *Why = whyNotWorthwhile(Work, State, *Target, IsBuilt))
      decline(Why);
  }
  return !hasStopped();
}

bool Region::buildKernels() {
  const DeviceInfo &Info = Target->Info;
  const char *Lacking = nullptr;
  if (hasFlag(ACCC_NEEDS_FP64) && !Info.HasFp64)
    Lacking = "double precision (fp64)";
  else if (hasFlag(ACCC_NEEDS_ATOMICS64) && !Info.HasAtomics64)
    Lacking = "64-bit atomics";
  if (Lacking) {
    warn({}, concat(Info.Name, " lacks ", Lacking,
                    "; regions that need it run on the host"));
    decline(concat("the device lacks ", Lacking));
    return false;
  }
  Program &Built =
      Target->Programs
          .try_emplace({&stateOf(Plan), ArraysOverlap}, *Target,
                       runsGpuProgram() ? Plan.gpu : Plan.cpu, ArraysOverlap)
          .first->second;
  if (!Built.failure().empty())
    throw Fault(Built.failure());
  if (!Built.HasRun && !canLoadKernels(*Target)) {
    declineFor("a library is being loaded or unloaded");
    return false;
  }
  Kernels = &Built;
  return true;
}

void Region::bindArrays(std::span<accc_array> Arrays) {
  Queue &On = queue();
  if (!Memory)
    Memory.emplace(On, Where);
  for (const Use &Data : Uses) {
    if (!isUndoable() || !Data.At.Buffer || Data.Write.empty())
      continue;
    Int Bytes = Data.Write.size();
    Backup Saved = {Data.At + (Data.Write.Begin - Data.Address),
                    Memory->allocate(Bytes, Data.Name), Bytes, Data.Name};
    On.copy(Saved.Copy, Saved.Original, Bytes, Data.Name);
    Backups.push_back(Saved);
  }
  Memory->bind(Uses, isUndoable());
  // The rows of an array are together, in the order of their slots.
  for (auto First = Uses.begin(); First != Uses.end();) {
    auto Last = std::find_if(First, Uses.end(), [&](const Use &Data) {
      return Data.Array != First->Array;
    });
    Place At = First->isRow() ? Memory->bindRowTable({First, Last}) : First->At;
    Arrays[First->Array].buffer = At.Buffer;
    Arrays[First->Array].offset = At.Buffer ? At.Offset : 0;
    First = Last;
  }
  // With no rows touched, the parent's own pointers are device addresses.
  for (accc_array &Array : Arrays)
    if (Array.flags & ACCC_ROWS && !Array.buffer) {
      Array.buffer = Arrays[Array.parent].buffer;
      Array.offset = Arrays[Array.parent].offset;
    }
}

} // namespace accc::runtime
