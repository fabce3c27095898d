//===- PresentTable.cpp - A device's mappings, by address -----------------===//

#include "Data/PresentTable.h"
#include "Data/Environment.h"

namespace accc::runtime {

/// The value with the greatest key up to \p Address, or null.
template <typename Map>
static Mapping *atOrBefore(const Map &Entries, Int Address) {
  auto After = Entries.upper_bound(Address);
  return After == Entries.begin() ? nullptr : &*std::prev(After)->second;
}

Mapping *PresentTable::findIn(const Space &Mappings, Int Address) {
  Mapping *Found = atOrBefore(Mappings, Address);
  return Found && Found->Core.contains(Address) ? Found : nullptr;
}

Mapping *PresentTable::findOnDevice(Int Address) const {
  return findIn(DeviceSpace, Address);
}

Mapping *PresentTable::find(Int Address) const {
  Mapping *Found = findOnDevice(Address);
  return Found ? Found : findOnHost(Address);
}

Mapping *PresentTable::findHolder(Int Address) const {
  Mapping *Found = atOrBefore(HostSpace, Address);
  return Found && Found->whole().contains(Address) ? Found : nullptr;
}

Mapping *PresentTable::findTail(Int Address) const {
  Mapping *Found = findHolder(Address);
  return Found && !Found->Core.contains(Address) ? Found : nullptr;
}

Mapping *PresentTable::findTarget(Int Pointer) const {
  auto Based = ByBase.lower_bound({Pointer, 0});
  Mapping *Holder = findOnHost(Pointer);
  if (Based == ByBase.end() || Based->second->Base != Pointer ||
      (Holder && Holder->Base == Pointer))
    return Holder;
  return Based->second;
}

std::vector<Mapping *> PresentTable::withBase(Int Base) const {
  std::vector<Mapping *> Found;
  for (auto Each = ByBase.lower_bound({Base, 0});
       Each != ByBase.end() && Each->second->Base == Base; ++Each)
    Found.push_back(Each->second);
  return Found;
}

static std::vector<Mapping *> overlappingIn(const auto &Mappings, Span Bytes) {
  std::vector<Mapping *> Found;
  if (Bytes.empty())
    return Found;
  if (Mapping *First = atOrBefore(Mappings, Bytes.Begin);
      First && First->Core.contains(Bytes.Begin))
    Found.push_back(First);
  for (auto Next = Mappings.upper_bound(Bytes.Begin);
       Next != Mappings.end() && Next->first < Bytes.End; ++Next)
    Found.push_back(Next->second.get());
  return Found;
}

std::vector<Mapping *> PresentTable::overlapping(Span Bytes) const {
  std::vector<Mapping *> Found = overlappingIn(DeviceSpace, Bytes);
  return Found.empty() ? overlappingOnHost(Bytes) : Found;
}

std::vector<Mapping *> PresentTable::overlappingOnHost(Span Bytes) const {
  return overlappingIn(HostSpace, Bytes);
}

Span PresentTable::gapAround(Int Address) const {
  Span Gap = AllAddresses;
  for (const Space *Mappings : {&HostSpace, &DeviceSpace}) {
    auto After = Mappings->upper_bound(Address);
    if (After != Mappings->end())
      Gap.End = std::min(Gap.End, After->first);
    if (After != Mappings->begin())
      Gap.Begin = std::max(Gap.Begin, std::prev(After)->second->End);
  }
  return Gap.contains(Address) ? Gap : Span{};
}

std::vector<Mapping *> PresentTable::allOnHost() const {
  std::vector<Mapping *> All;
  for (const auto &Entry : HostSpace)
    All.push_back(Entry.second.get());
  return All;
}

std::vector<Mapping *> PresentTable::all() const {
  std::vector<Mapping *> All = allOnHost();
  for (const auto &Entry : DeviceSpace)
    All.push_back(Entry.second.get());
  return All;
}

Int PresentTable::hostAddressOf(Int Address) const {
  Mapping *Data = atOrBefore(UserMappings, Address);
  if (!Data || Address - Data->DeviceAddress >= Data->whole().size()) {
    Mapping *Entry = findOnDevice(Address);
    Data = Entry ? Entry->Original : nullptr;
  }
  if (Data)
    return Data->Core.Begin + (Address - Data->DeviceAddress);
  Data = findOnHost(Address);
  return Data && Data->isOnHost() ? Address : 0;
}

Mapping &PresentTable::insert(MappingRef New) {
  Mapping &Data = *New;
  Data.Serial = ++Serial;
  if (Data.UserMapped)
    UserMappings[Data.DeviceAddress] = &Data;
  if (!Data.InDeviceSpace)
    ByBase.emplace(std::pair(Data.Base, Data.Serial), &Data);
  (Data.InDeviceSpace ? DeviceSpace : HostSpace)[Data.Core.Begin] =
      std::move(New);
  return Data;
}

void PresentTable::erase(Mapping &Old, Queue &On) {
  for (Queue *Other : Old.otherUsers(On))
    Other->hold(Old.Storage, Old.whole().size());
  On.hold(Old.Storage, Old.whole().size());
  if (Old.UserMapped)
    UserMappings.erase(Old.DeviceAddress);
  else if (Old.DeviceAddress)
    DeviceSpace.erase(Old.DeviceAddress);
  ByBase.erase({Old.Base, Old.Serial});
  Int Key = Old.Core.Begin;
  (Old.InDeviceSpace ? DeviceSpace : HostSpace).erase(Key);
}

Int PresentTable::deviceAddressOf(Mapping &Data, Int Address, Device &Owner) {
  if (Data.isOnHost())
    return Address;
  if (!Data.DeviceAddress) {
    Data.DeviceAddress = Owner.Pool.addressOf(Data.At);
    auto Entry = std::make_shared<Mapping>();
    Entry->Name = Data.Name;
    Entry->Core = Span::at(Data.DeviceAddress, Data.whole().size());
    Entry->End = Entry->Core.End;
    Entry->At = Data.At;
    Entry->InDeviceSpace = true;
    Entry->Original = &Data;
    Entry->Writers = Data.Writers;
    Data.DeviceEntry = &insert(std::move(Entry));
  }
  return Data.DeviceAddress + (Address - Data.Core.Begin);
}

void PresentTable::noteGivenAddress(const Device &Owner) {
  HasGivenAddresses = true;
  IsSharedWithUser |= Owner.driver().sharesAddresses();
}

bool PresentTable::holdsCopies() const {
  auto IsCopy = [](const auto &Entry) { return !Entry.second->isOnHost(); };
  return std::ranges::any_of(HostSpace, IsCopy) ||
         std::ranges::any_of(DeviceSpace, IsCopy);
}

} // namespace accc::runtime
