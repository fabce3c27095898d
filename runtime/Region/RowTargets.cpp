//===- RowTargets.cpp - Tables of pointers, with no inspector -------------===//

#include "Region/RowTargets.h"
#include "Data/Pointers.h"
#include "Region/Bindings.h"
#include "Residency/Allocations.h"
#include "Residency/Keeper.h"
#include "Support/Settings.h"
#include "Threads/Workers.h"

#include <numeric>

namespace accc::runtime {

struct ScannedTable {
  /// The addresses of the first slot, and of the end of the last.
  Span Slots;
  Int Stride;
  bool IsWritten;

  /// While it stays the same, so do the pointers. Empty if nothing tells.
  std::vector<Int> Stamp = {};
  std::vector<Int> Pointers = {};
  /// In order, and apart.
  std::vector<Span> Targets = {};
  /// The table that kernels get, and the targets' addresses in it.
  Block OnDevice = nullptr;
  std::vector<Int> Addresses = {};
};

namespace {

/// Each costs every run about as much as an array.
constexpr size_t MostTargets = 64;

std::shared_ptr<ScannedTable> tableFor(Device *Owner, ScannedTable Wanted) {
  constexpr size_t MostTables = 32;
  if (!Owner)
    return std::make_shared<ScannedTable>(std::move(Wanted));
  auto &Known = Environment::of(*Owner).Tables;
  auto Found = std::ranges::find_if(Known, [&](const auto &Each) {
    return Each->Slots == Wanted.Slots && Each->Stride == Wanted.Stride &&
           Each->IsWritten == Wanted.IsWritten;
  });
  if (Found != Known.end())
    Known.splice(Known.begin(), Known, Found);
  else
    Known.push_front(std::make_shared<ScannedTable>(std::move(Wanted)));
  // Queues are idle between the regions that use these.
  Known.resize(std::min(Known.size(), MostTables));
  return Known.front();
}

std::vector<Int> stampOf(const Use &Table, Span Slots, const Execution &Run) {
  if (!Run.Target)
    return {};
  if (Table.Home && !Table.Home->isOnHost()) {
    if (Run.table()->IsSharedWithUser)
      return {};
    return {Table.Home->Serial, Table.Home->Version,
            Run.table()->blindWrites()};
  }
  std::vector<Int> Stamp = Keeper::stampOf(*Run.Target, pagesWithin(Slots));
  if (Stamp.empty())
    return {};
  for (Span End :
       {Slots.below(pagesWithin(Slots)), Slots.above(pagesWithin(Slots))})
    for (Span Word : piecesOf(End, PointerBytes))
      if (Word.size() == PointerBytes)
        Stamp.push_back(pointerAt(Word.Begin));
  return Stamp;
}

/// Returns whether they differ from what it had.
bool readPointers(ScannedTable &Known, const Use &Table, Execution &Run) {
  Int First = Known.Slots.Begin;
  std::string Copy;
  if (Table.Home && !Table.Home->isOnHost()) {
    Copy.resize(Known.Slots.size());
    Table.Home->read(Run.queue(), Known.Slots, Copy.data(), false,
                     {Run.Where, Table.Name});
    First = toAddress(Copy.data());
  } else if (Queue *On = Run.startedQueue()) {
    On->awaitHostWrites(Known.Slots);
    openForHost(Known.Slots, false, &Run.Where);
  }
  std::atomic<bool> Differs = Known.Pointers.empty();
  Known.Pointers.resize((Known.Slots.size() - PointerBytes) / Known.Stride + 1);
  shareOut({0, std::ssize(Known.Pointers)}, RowsPerThread, [&](Span Rows) {
    bool HasChanged = false;
    for (Int Row = Rows.Begin; Row < Rows.End; ++Row) {
      Int Now = pointerAt(First + Row * Known.Stride);
      HasChanged |= std::exchange(Known.Pointers[Row], Now) != Now;
    }
    if (HasChanged)
      Differs = true;
  });
  return Differs;
}

/// The mapping or the allocation that holds \p Pointer; or an empty one.
Span holderOf(Int Pointer, const PresentTable *Table) {
  if (const Mapping *Home = Table ? Table->find(Pointer) : nullptr)
    return Home->InDeviceSpace ? Span{} : Home->Core;
  Span Block = findAllocation(Pointer);
  return Table && !Block.empty() && !Table->overlappingOnHost(Block).empty()
             ? Span{}
             : Block;
}

bool findTargets(ScannedTable &Known, const PresentTable *Table) {
  std::vector<Span> Holders;
  for (Int Pointer : Known.Pointers) {
    if (!Pointer || (!Holders.empty() && Holders.back().contains(Pointer)))
      continue;
    // An empty row may lie at the end.
    if (Span Holder = holderOf(Pointer, Table); !Holder.empty())
      Holders.push_back(Holder);
    else if (Holders.empty() || Pointer != Holders.back().End)
      return false;
  }
  Known.Targets = joinAllocations(std::move(Holders));
  auto Overlap = [](Span First, Span Next) { return First.End > Next.Begin; };
  return Known.Targets.size() <= MostTargets &&
         std::ranges::adjacent_find(Known.Targets, Overlap) ==
             Known.Targets.end();
}

/// For each row, the next greater pointer. Of rows that start at one place, all
/// but the last are empty.
std::vector<Int> findEnds(const std::vector<Int> &Pointers) {
  std::vector<size_t> Order(Pointers.size());
  std::iota(Order.begin(), Order.end(), 0);
  if (!std::ranges::is_sorted(Pointers))
    std::ranges::stable_sort(Order, {},
                             [&](size_t Row) { return Pointers[Row]; });
  std::vector<Int> Ends(Pointers.size());
  for (Int Next = AllAddresses.End; size_t Row : Order | std::views::reverse)
    Ends[Row] = std::exchange(Next, Pointers[Row]);
  return Ends;
}

/// The targets lie at \p Addresses on the device.
void fillTable(char *Table, const RowLayout &Layout, const ScannedTable &Known,
               const std::vector<Int> &Addresses) {
  std::vector<Int> Ends;
  if (Known.IsWritten)
    Ends = findEnds(Known.Pointers);
  shareOut({0, std::ssize(Known.Pointers)}, RowsPerThread, [&](Span Rows) {
    for (Int Row = Rows.Begin; Row < Rows.End; ++Row) {
      Int Pointer = Known.Pointers[Row];
      Int Slot = Layout.Slots.Begin + Row * Known.Stride;
      if (!Pointer) {
        Layout.set(Table, Slot, 0, {});
        continue;
      }
      auto Target = std::prev(
          std::ranges::upper_bound(Known.Targets, Pointer, {}, &Span::Begin));
      Int Shift = Addresses[Target - Known.Targets.begin()] - Target->Begin;
      Span Bounds =
          Known.IsWritten ? Target->clip({Pointer, Ends[Row]}) : *Target;
      Layout.set(Table, Slot, Pointer + Shift, Bounds.shifted(Shift));
    }
  });
}

} // namespace

bool RowTargets::mayServe(bool MayKeep) const {
  return Run.Async == ACCC_ASYNC_SYNC && !Run.hasMissedBefore() &&
         !Run.construct().NeedsRowPass && !settings().Verify &&
         !(Run.Plan.gpu.effects & ACCC_PRINTS) &&
         (MayKeep || (Run.Target && (Run.Target->Info.SharesMemory ||
                                     !Run.table()->empty())));
}

bool RowTargets::find(std::span<const accc_array> Arrays, int Index,
                      const Use &Table, std::vector<Use> &Found) {
  const accc_array &Rows = Arrays[Index];
  Int Stride = Rows.slot_stride;
  bool IsWritten = areWrittenRows(Rows);
  // On a CPU device, keeping their input would cost more than the inspector.
  if (!canScan(Rows, Table) || !Table.Parts.empty() ||
      (Table.Home && Table.Home->InDeviceSpace) ||
      (IsWritten && Run.Target && Run.Target->Info.SharesMemory))
    return false;
  Span Slots = slotsOf(Rows, Table);
  std::shared_ptr<ScannedTable> Known =
      tableFor(Run.Target, {Slots, Stride, IsWritten});
  std::vector<Int> Stamp = stampOf(Table, Slots, Run);
  bool HasChanged = (Stamp.empty() || Stamp != Known->Stamp) &&
                    readPointers(*Known, Table, Run);
  Known->Stamp = std::move(Stamp);
  auto IsGone = [&](Span Target) {
    return holderOf(Target.Begin, Run.table()) != Target;
  };
  if (HasChanged || std::ranges::any_of(Known->Targets, IsGone)) {
    Known->Addresses.clear();
    if (!findTargets(*Known, Run.table())) {
      *Known = {Slots, Stride, IsWritten};
      return false;
    }
  }
  if (Known->Targets.empty())
    return false;
  for (Span Target : Known->Targets)
    Found.push_back(rowTargetOf(Rows, Index, Target));
  Tables[Index] = std::move(Known);
  return true;
}

void RowTargets::bind(std::span<accc_array> Arrays,
                      std::span<const Use> Targets) {
  accc_array &Rows = Arrays[Targets.front().Array];
  ScannedTable &Known = *Tables.at(Targets.front().Array);
  Queue &On = Run.queue();
  std::vector<Int> Addresses;
  for (const Use &Target : Targets)
    Addresses.push_back(On.Owner.Pool.addressOf(Target.At));
  Int FirstSlot = Known.Slots.Begin - Arrays[Rows.parent].address;
  RowLayout Layout = {Span::at(FirstSlot, Known.Slots.size()), true};
  if (Addresses != Known.Addresses) {
    Known.Addresses.clear();
    if (!Known.OnDevice)
      Known.OnDevice = On.Owner.Pool.allocate(Layout.bytes(), Rows.name);
    auto Table = std::make_unique_for_overwrite<char[]>(Layout.bytes());
    fillTable(Table.get(), Layout, Known, Addresses);
    On.put(*Known.OnDevice, Table.get(), Layout.bytes(),
           {Run.Where, Rows.name});
    Known.Addresses = std::move(Addresses);
  }
  Layout.describe(Rows);
  pointAt(Rows, *Known.OnDevice + -FirstSlot);
}

} // namespace accc::runtime
