//===- Bindings.cpp - Pointing a launcher's arrays at memory --------------===//

#include "Region/Bindings.h"
#include "Data/Pointers.h"
#include "Device/Device.h"

#include <cstring>

namespace accc::runtime {

void pointAt(accc_array &Array, const Use &Data) {
  pointAt(Array, Data.At);
  auto Offsets = [&](Span Bytes) {
    return Bytes.empty() || !Data.At.Buffer
               ? accc_span{}
               : accc_span{Bytes.Begin - Data.Address,
                           Bytes.End - Data.Address};
  };
  Array.readable = Offsets(Data.hull());
  Array.writable = Offsets(Data.Write);
}

void pointAtRows(accc_array &Array, std::span<const Use> Rows, bool WithBounds,
                 RegionMemory &Memory, Queue &On, const Location &Where) {
  Span Slots = {Rows.front().Slot, Rows.back().Slot + PointerBytes};
  Int Step = WithBounds ? Slots.size() : 0;
  std::string Table(Slots.size() + 2 * Step, 0);
  for (const Use &Row : Rows) {
    Int Address = On.Owner.Pool.addressOf(Row.At);
    Span Bounds = Row.hull().shifted(Address - Row.Address);
    for (auto [Offset, Value] :
         {std::pair(2 * Step, Bounds.End), {Step, Bounds.Begin}, {0, Address}})
      std::memcpy(&Table[Row.Slot - Slots.Begin + Offset], &Value,
                  sizeof Value);
  }
  const char *Name = Rows.front().Name;
  Place Start = Memory.allocate(std::ssize(Table), Name);
  On.put(Start, Table.data(), std::ssize(Table), {Where, Name});
  pointAt(Array, Start + -Slots.Begin);
  Array.readable = {Slots.Begin, Slots.End};
  Array.writable = {0, Step};
}

} // namespace accc::runtime
