//===- Attachments.cpp - The launch test for attached pointers ------------===//

#include "Region/Attachments.h"
#include "Data/Environment.h"
#include "Data/Pointers.h"
#include "Data/Reach.h"

namespace accc::runtime {

static bool intersect(const std::vector<Int> &A, const std::vector<Int> &B) {
  for (auto Left = A.begin(), Right = B.begin();
       Left != A.end() && Right != B.end(); *Left < *Right ? ++Left : ++Right)
    if (*Left == *Right)
      return true;
  return false;
}

/// Whether \p Table holds a host address where kernels find \p Rows.
static bool hasUnattached(const Use &Table, const accc_array &Rows, Queue &On,
                          const Location &Where) {
  constexpr size_t MostKept = 64;
  Mapping &Holder = *Table.Home;
  Int Stride = Rows.slot_stride;
  if (Stride < PointerBytes || Holder.InDeviceSpace)
    return false;
  Span Slots = slotsOf(Rows, Table);
  if (Holder.Unattached.size() > MostKept)
    Holder.Unattached.clear();
  auto [Entry, IsNew] =
      Holder.Unattached.try_emplace({Slots.Begin, Slots.End, Stride});
  if (IsNew)
    for (Int Slot = Slots.Begin; Slot < Slots.End; Slot += Stride)
      if (!Holder.Attached.contains(Slot))
        Entry->second.push_back(Slot);
  return std::ranges::any_of(Entry->second, [&](Int Slot) {
    Int Pointer = 0;
    Holder.read(On, Span::at(Slot, PointerBytes),
                reinterpret_cast<char *>(&Pointer), true, {Where, Table.Name});
    return Pointer && !tableOf(On).findOnDevice(Pointer);
  });
}

Hazards findHazards(std::span<const accc_array> Arrays,
                    std::span<const Use> Uses,
                    std::span<const ScalarUse> Scalars, bool ReadsTables,
                    Queue &On, const Location &Where) {
  Device &Owner = On.Owner;
  Hazards Found;
  struct Followed {
    std::shared_ptr<const Reach> Data;
    bool IsWritten;
  };
  std::vector<Followed> Earlier;
  std::map<int, std::shared_ptr<const Reach>> ByTable;
  for (const accc_array &Rows : Arrays) {
    if (!(Rows.flags & ACCC_ROWS))
      continue;
    auto Parent = std::ranges::find(Uses, Rows.parent, &Use::Array);
    if (Parent == Uses.end())
      continue;
    auto HasAttached = [](const Mapping *Part) {
      return !Part->Attached.empty();
    };
    if (std::ranges::any_of(Parent->Parts, HasAttached) &&
        !Owner.Info.SharesMemory)
      Found.WrongAddresses = Rows.name;
    if (!Parent->Home)
      continue;
    bool IsOwnTable = Parent->Home->InDeviceSpace;
    if (IsOwnTable ? !ReadsTables : Parent->Home->Attached.empty())
      continue;
    auto Depth = std::ranges::count_if(Arrays, [&](const accc_array &Each) {
      return Each.flags & ACCC_HOLDS_ROWS && Each.parent == Rows.parent;
    });
    std::shared_ptr<const Reach> &Reached = ByTable[Rows.parent];
    if (!Reached)
      Reached = IsOwnTable
                    ? readReach(*Parent->Home, Parent->Read, int(Depth), On,
                                {Where, Parent->Name})
                    : reachOf(tableOf(Owner), *Parent->Home, Parent->Read);
    Followed Own = {Reached, areWrittenRows(Rows)};
    if (!Owner.Info.SharesMemory &&
        (Own.Data->HasHostPointers || hasUnattached(*Parent, Rows, On, Where) ||
         (Own.Data->IsNested && Rows.flags & ACCC_USES_ADDRESSES)))
      Found.WrongAddresses = Rows.name;
    // Two members of one table share data only if some target repeats.
    auto Shares = [&](const Followed &Other) {
      return (Own.IsWritten || Other.IsWritten) && Other.Data != Own.Data &&
             intersect(Own.Data->Serials, Other.Data->Serials);
    };
    if ((Own.IsWritten && Own.Data->Repeats) ||
        std::ranges::any_of(Earlier, Shares))
      Found.SharedByRows = Rows.name;
    auto Meets = [&](const Mapping *Home, bool IsWritten) {
      return Home && (Own.IsWritten || IsWritten) &&
             std::ranges::binary_search(Own.Data->Serials, serialOf(*Home));
    };
    for (const Use &Data : Uses)
      if (Meets(Data.Home, !Data.Write.empty()) ||
          std::ranges::any_of(Data.Parts, [&](const Mapping *Part) {
            return Meets(Part, !Data.Write.empty());
          }))
        (Data.Home ? Found.SharedWithArray : Found.SharedWithCopy) = Rows.name;
    for (const ScalarUse &Scalar : Scalars)
      if (Meets(tableOf(Owner).find(Scalar.Bytes.Begin),
                Scalar.Flags & ACCC_WRITTEN))
        Found.SharedWithCopy = Rows.name;
    Earlier.push_back(std::move(Own));
  }
  return Found;
}

} // namespace accc::runtime
