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
  Span Readable = Data.mayBeUnreadable() || Data.IsRowTarget
                      ? Span{}
                      : Data.Read.shifted(-Data.Address);
  Array.read_begin = Readable.Begin;
  Array.read_end = Readable.End;
}

void pointAt(accc_array &Array, const Use &Data) {
  pointAt(Array, Data.At);
  setBounds(Array, Data.At.Buffer ? Data : Use{});
}

void RowLayout::set(char *Table, Int Slot, Int Address, Span Bounds) const {
  for (auto [Offset, Value] : {std::pair(2 * step(), Bounds.End),
                               {step(), Bounds.Begin},
                               {0, Address}})
    std::memcpy(&Table[Slot - Slots.Begin + Offset], &Value, sizeof Value);
}

void RowLayout::describe(accc_array &Array) const {
  Array.readable = {Slots.Begin, Slots.End};
  Array.writable = {0, step()};
}

RowTable makeRowTable(accc_array &Array, std::span<const Use> Rows,
                      bool WithBounds,
                      const std::function<Int(Place)> &AddressOf) {
  RowLayout Layout = {{Rows.front().Slot, Rows.back().Slot + PointerBytes},
                      WithBounds};
  std::string Table(Layout.bytes(), 0);
  for (const Use &Row : Rows) {
    Int Address = AddressOf(Row.At);
    Layout.set(Table.data(), Row.Slot, Address,
               Row.hull().shifted(Address - Row.Address));
  }
  Layout.describe(Array);
  return {std::move(Table), Layout.Slots.Begin};
}

void pointAtRows(accc_array &Array, std::span<const Use> Rows, bool WithBounds,
                 RegionMemory &Memory, Queue &On, const Location &Where) {
  auto [Table, FirstSlot] =
      makeRowTable(Array, Rows, WithBounds,
                   [&](Place At) { return On.Owner.Pool.addressOf(At); });
  pointAt(Array,
          Memory.putUnchanging(Table, {Where, Rows.front().Name}) + -FirstSlot);
}

} // namespace accc::runtime
