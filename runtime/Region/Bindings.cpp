//===- Bindings.cpp - Pointing a launcher's arrays at memory --------------===//

#include "Region/Bindings.h"
#include "Data/Pointers.h"
#include "Device/Device.h"

#include <cstring>

namespace accc::runtime {

void setBounds(accc_array &Array, const Use &Data) {
  auto Offsets = [&](Span Bytes) {
    return Bytes.empty() ? accc_span{}
                         : accc_span{Bytes.Begin - Data.Address,
                                     Bytes.End - Data.Address};
  };
  Array.readable = Offsets(Data.hull());
  Array.writable = Offsets(Data.Write);
}

void setSureReads(accc_array &Array, const Use &Data) {
  Span Readable =
      Data.mayBeUnreadable() ? Span{} : Data.Read.shifted(-Data.Address);
  Array.read_begin = Readable.Begin;
  Array.read_end = Readable.End;
}

void pointAt(accc_array &Array, const Use &Data) {
  pointAt(Array, Data.At);
  setBounds(Array, Data.At.Buffer ? Data : Use{});
}

RowTable makeRowTable(accc_array &Array, std::span<const Use> Rows,
                      bool WithBounds,
                      const std::function<Int(Place)> &AddressOf) {
  Span Slots = {Rows.front().Slot, Rows.back().Slot + PointerBytes};
  Int Step = WithBounds ? Slots.size() : 0;
  std::string Table(Slots.size() + 2 * Step, 0);
  for (const Use &Row : Rows) {
    Int Address = AddressOf(Row.At);
    Span Bounds = Row.hull().shifted(Address - Row.Address);
    for (auto [Offset, Value] :
         {std::pair(2 * Step, Bounds.End), {Step, Bounds.Begin}, {0, Address}})
      std::memcpy(&Table[Row.Slot - Slots.Begin + Offset], &Value,
                  sizeof Value);
  }
  Array.readable = {Slots.Begin, Slots.End};
  Array.writable = {0, Step};
  return {std::move(Table), Slots.Begin};
}

void pointAtRows(accc_array &Array, std::span<const Use> Rows, bool WithBounds,
                 RegionMemory &Memory, Queue &On, const Location &Where) {
  auto [Table, FirstSlot] =
      makeRowTable(Array, Rows, WithBounds,
                   [&](Place At) { return On.Owner.Pool.addressOf(At); });
  const char *Name = Rows.front().Name;
  Place Start = Memory.allocate(std::ssize(Table), Name);
  On.put(Start, Table.data(), std::ssize(Table), {Where, Name});
  pointAt(Array, Start + -FirstSlot);
}

} // namespace accc::runtime
