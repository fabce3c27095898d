//===- Attachments.cpp - Attached pointers in a region's arrays -----------===//

#include "Region/Attachments.h"
#include "Data/Pointers.h"
#include "Device/Device.h"

#include <cstring>

namespace accc::runtime {

static bool intersect(const std::vector<Int> &A, const std::vector<Int> &B) {
  for (auto Left = A.begin(), Right = B.begin();
       Left != A.end() && Right != B.end(); *Left < *Right ? ++Left : ++Right)
    if (*Left == *Right)
      return true;
  return false;
}

Hazards findHazards(std::span<const accc_array> Arrays,
                    std::span<const Use> Uses, Device &Owner) {
  Hazards Found;
  struct Followed {
    std::shared_ptr<const Reach> Data;
    bool IsWritten;
  };
  std::vector<Followed> Earlier;
  for (const accc_array &Rows : Arrays) {
    if (!(Rows.flags & ACCC_ROWS))
      continue;
    auto Parent = std::ranges::find(Uses, Rows.parent, &Use::Array);
    if (Parent == Uses.end() || !Parent->Home || Parent->Home->Attached.empty())
      continue;
    Followed Own = {reachOf(Owner.Table, *Parent->Home, Parent->Read),
                    Rows.write_begin < Rows.write_end};
    if (!Owner.Info.SharesMemory &&
        (Own.Data->HasHostPointers ||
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
    for (const Use &Data : Uses)
      if (Data.Home && (Own.IsWritten || !Data.Write.empty()) &&
          std::ranges::binary_search(Own.Data->Serials, Data.Home->Serial))
        Found.SharedWithArray = Rows.name;
    Earlier.push_back(std::move(Own));
  }
  return Found;
}

void HostAddresses::notePointer(const PresentTable &Table, Int Pointer) {
  if (const Mapping *Shown = Table.findOnDevice(Pointer))
    OnDevice.push_back(Shown->Core);
}

bool HostAddresses::needsCopy(const Use &Data, Device &Owner) const {
  if (!(Data.Flags & ACCC_USES_ADDRESSES) || Owner.Info.SharesMemory)
    return false;
  if (Data.Home && Data.Home->InDeviceSpace)
    return Data.Flags & ACCC_STORES_POINTERS && Owner.Table.hasHostMappings();
  auto HasAttachments = [&](const Mapping *Home) {
    if (!Home)
      return false;
    auto Pointers = Home->attachmentsIn(Data.hull());
    return !Pointers.empty() && std::ranges::none_of(OnDevice, [&](Span Named) {
      return std::ranges::all_of(Pointers, [&](const auto &Entry) {
        return Named.contains(Entry.second.DeviceValue);
      });
    });
  };
  return HasAttachments(Data.Home) ||
         std::ranges::any_of(Data.Parts, HasAttachments);
}

void HostAddresses::makeCopy(Use &Data, Temporaries &Memory, Queue &On,
                             const Site &Where) {
  Span Hull = Data.hull();
  std::string Values(Hull.size(), 0);
  Data.Home->read(On, Hull, Values.data(), false, {Where, Data.Name});
  for (const auto &[Slot, Pointer] : Data.Home->attachmentsIn(Hull))
    replacePointer(&Values[Slot - Hull.Begin], Pointer.DeviceValue,
                   Pointer.HostValue);
  Int Skew = Hull.Begin % KeptAlignment;
  Place Start = Memory.allocate(Skew + Hull.size(), Data.Name) + Skew;
  On.put(Start, Values.data(), Hull.size(), {Where, Data.Name});
  Data.At = Start + (Data.Address - Hull.Begin);
  if (!Data.Write.empty())
    Written.push_back({&Data, Values.substr(Data.Write.Begin - Hull.Begin,
                                            Data.Write.size())});
}

/// Memory that the host cannot see is to hold the device's addresses. \p Now is
/// a copy of \p Bytes.
static void translateChanges(Span Bytes, std::string &Now,
                             const std::string &Before, Device &Owner) {
  constexpr Int Size = sizeof(void *);
  for (Int At = alignUp(Bytes.Begin, Size) - Bytes.Begin;
       At + Size <= Bytes.size(); At += Size) {
    Int Pointer = pointerAt(toAddress(&Now[At]));
    if (Pointer == pointerAt(toAddress(&Before[At])))
      continue;
    if (Mapping *Target = Owner.Table.findTarget(Pointer))
      replacePointer(&Now[At], Pointer,
                     Owner.Table.deviceAddressOf(*Target, Pointer, Owner));
  }
}

void HostAddresses::writeBack(Queue &On, const Site &Where) {
  for (const auto &[Data, Before] : Written) {
    Span Bytes = Data->Write;
    std::string Now(Bytes.size(), 0);
    On.fetch(Now.data(), Data->At + (Bytes.Begin - Data->Address), Bytes.size(),
             {Where, Data->Name});
    if (Data->Home->InDeviceSpace)
      translateChanges(Bytes, Now, Before, On.Owner);
    Data->Home->store(On, Bytes, Now.data(), {Where, Data->Name});
  }
}

} // namespace accc::runtime
