//===- Pointers.cpp - Attaching and detaching pointers --------------------===//

#include "Data/Pointers.h"
#include "Data/Environment.h"

#include <cstring>

namespace accc::runtime {

void replacePointer(char *Slot, Int Old, Int New) {
  if (std::memcmp(Slot, &Old, sizeof Old) == 0)
    std::memcpy(Slot, &New, sizeof New);
}

void PointerChanges::attach(Int Slot, Mapping *Target) {
  PresentTable &Table = tableOf(On);
  Mapping *Holder = Table.findHolder(Slot);
  if (!Holder || !Holder->whole().contains(Span::at(Slot, PointerBytes)))
    return;
  Int HostValue = pointerAt(Slot);
  if (!Target)
    Target = Table.findTarget(HostValue);
  if (!Target)
    return;
  Int DeviceValue = HostValue;
  try {
    if (!Table.LacksAddresses)
      DeviceValue = Table.deviceAddressOf(*Target, HostValue, On.Owner);
  } catch (const std::exception &Error) {
    warn(Where,
         explain(Error) + "; regions that follow pointers run on the host");
    Table.LacksAddresses = true;
  }
  // A kernel could not follow a pointer to data that had no room, either.
  Table.LacksAddresses |= Target->isOnHost() && !On.Owner.Info.SharesMemory;
  Attachment &Pointer = Holder->Attached[Slot];
  if (Pointer.HostValue == HostValue && Pointer.DeviceValue == DeviceValue) {
    ++Pointer.Count;
    return;
  }
  Pointer = {HostValue, DeviceValue, 1};
  ++Table.PointerVersion;
  Holder->Unattached.clear();
  if (!Holder->isOnHost())
    NewValues[Slot] = DeviceValue;
}

void PointerChanges::detach(Int Slot, bool Finalize) {
  Mapping *Holder = tableOf(On).findHolder(Slot);
  if (!Holder)
    return;
  auto Pointer = Holder->Attached.find(Slot);
  if (Pointer == Holder->Attached.end() ||
      (--Pointer->second.Count > 0 && !Finalize))
    return;
  Holder->Attached.erase(Pointer);
  Holder->Unattached.clear();
  ++tableOf(On).PointerVersion;
  if (!Holder->isOnHost())
    NewValues[Slot] = pointerAt(Slot);
}

void PointerChanges::send() {
  for (auto Next = NewValues.begin(); Next != NewValues.end();) {
    Mapping &Holder = *tableOf(On).findHolder(Next->first);
    Span Run = Span::at(Next->first, 0);
    std::vector<Int> Values;
    for (; Next != NewValues.end() && Next->first == Run.End &&
           tableOf(On).findHolder(Run.End) == &Holder;
         ++Next, Run.End += PointerBytes)
      Values.push_back(Next->second);
    Holder.write(On, Run, reinterpret_cast<const char *>(Values.data()),
                 {Where, Holder.Name.c_str()});
  }
  NewValues.clear();
}

} // namespace accc::runtime
