//===- Bindings.h - Pointing a launcher's arrays at memory ------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_BINDINGS_H
#define ACCC_RUNTIME_REGION_BINDINGS_H

#include "Region/RegionMemory.h"
#include "Region/Uses.h"

#include <functional>

namespace accc::runtime {

inline Place placeOf(const accc_array &Array, Int Offset) {
  return {static_cast<driver::Buffer>(Array.buffer), Array.offset + Offset};
}

/// With no buffer, kernels do not touch the array.
inline void pointAt(accc_array &Array, Place At) {
  Array.buffer = At.Buffer;
  Array.offset = At.Buffer ? At.Offset : 0;
}

/// Makes its range of reads all that kernels are sure to be able to read.
void setSureReads(accc_array &Array, const Use &Data);
/// Those that kernels check.
void setBounds(accc_array &Array, const Use &Data);
/// Points it at its place, with those bounds.
void pointAt(accc_array &Array, const Use &Data);

/// The addresses of an array's rows, laid out as in their parent. Two more such
/// tables may follow, of where the rows begin and end.
struct RowLayout {
  /// Offsets in the parent.
  Span Slots;
  bool HasBounds;

  Int step() const { return HasBounds ? Slots.size() : 0; }
  Int bytes() const { return Slots.size() + 2 * step(); }
  void set(char *Table, Int Slot, Int Address, Span Bounds) const;
  /// Sets the bounds that kernels check.
  void describe(accc_array &Array) const;
};

struct RowTable {
  std::string Bytes;
  Int FirstSlot;
};

/// Sets the bounds of \p Array too.
RowTable makeRowTable(accc_array &Array, std::span<const Use> Rows,
                      bool WithBounds,
                      const std::function<Int(Place)> &AddressOf);
/// Puts such a table on a device.
void pointAtRows(accc_array &Array, std::span<const Use> Rows, bool WithBounds,
                 RegionMemory &Memory, Queue &On, const Location &Where);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_BINDINGS_H
