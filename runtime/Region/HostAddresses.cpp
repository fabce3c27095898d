//===- HostAddresses.cpp - The host's addresses, for kernels --------------===//

#include "Region/HostAddresses.h"
#include "Data/Environment.h"
#include "Data/Pointers.h"

namespace accc::runtime {

void HostAddresses::notePointer(const PresentTable &Table, char *Value) {
  Int Pointer = pointerAt(toAddress(Value));
  const Mapping *Entry = Table.findOnDevice(Pointer);
  if (!Entry)
    return;
  if (Translates && Entry->Original)
    replacePointer(Value, Pointer,
                   Entry->Original->Core.Begin + (Pointer - Entry->Core.Begin));
  else
    OnDevice.push_back(Entry->Core);
}

bool HostAddresses::startTranslating(std::span<const Use> Uses) {
  auto IsNamed = [&](const auto &Entry) {
    return std::ranges::any_of(OnDevice, [&](Span Named) {
      return Named.contains(Entry.second.DeviceValue);
    });
  };
  auto Meets = [&](const Use &Data) {
    return Data.Flags & ACCC_USES_ADDRESSES && Data.Home &&
           !Data.Home->isOnHost() &&
           std::ranges::any_of(Data.Home->attachmentsIn(Data.hull()), IsNamed);
  };
  auto MayHoldDeviceAddresses = [](const Use &Data) {
    return Data.Flags & ACCC_USES_ADDRESSES && Data.Home &&
           Data.Home->InDeviceSpace && !Data.Read.empty() &&
           Data.ElementBytes >= PointerBytes;
  };
  if (Translates || OnDevice.empty() || std::ranges::none_of(Uses, Meets) ||
      std::ranges::any_of(Uses, MayHoldDeviceAddresses))
    return false;
  OnDevice.clear();
  return Translates = true;
}

bool HostAddresses::needsCopy(const Use &Data, Device &Owner) const {
  if (!(Data.Flags & ACCC_USES_ADDRESSES) || Owner.Info.SharesMemory)
    return false;
  if (Data.Home && Data.Home->InDeviceSpace)
    return Data.Flags & ACCC_STORES_POINTERS &&
           tableOf(Owner).hasHostMappings();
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

void HostAddresses::makeCopy(Use &Data, RegionMemory &Memory, Queue &On,
                             const Location &Where) {
  Span Hull = Data.hull();
  std::string Values(Hull.size(), 0);
  Data.Home->read(On, Hull, Values.data(), false, {Where, Data.Name});
  Data.Home->useHostPointers(Hull, Values.data());
  Data.At =
      Memory.putLike(Hull, Values.data(), {Where, Data.Name}) + Data.Address;
  if (!Data.Write.empty())
    Written.push_back({&Data, Values.substr(Data.Write.Begin - Hull.Begin,
                                            Data.Write.size())});
}

/// Memory that the host cannot see is to hold the device's addresses. \p Now is
/// a copy of \p Bytes.
static void translateChanges(Span Bytes, std::string &Now,
                             const std::string &Before, Device &Owner) {
  for (Span Slot : piecesOf(slotsIn(Bytes), PointerBytes)) {
    Int At = Slot.Begin - Bytes.Begin;
    Int Pointer = pointerAt(toAddress(&Now[At]));
    if (Pointer == pointerAt(toAddress(&Before[At])))
      continue;
    if (Mapping *Target = tableOf(Owner).findTarget(Pointer))
      replacePointer(&Now[At], Pointer,
                     tableOf(Owner).deviceAddressOf(*Target, Pointer, Owner));
  }
}

void HostAddresses::writeBack(Queue &On, const Location &Where) {
  for (const auto &[Data, Before] : Written) {
    Span Bytes = Data->Write;
    std::string Now(Bytes.size(), 0);
    On.fetch(Now.data(), Data->placeOf(Bytes.Begin), Bytes.size(),
             {Where, Data->Name});
    if (Data->Home->InDeviceSpace)
      translateChanges(Bytes, Now, Before, On.Owner);
    Data->Home->store(On, Bytes, Now.data(), {Where, Data->Name});
  }
}

} // namespace accc::runtime
