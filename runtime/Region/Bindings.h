//===- Bindings.h - Pointing a launcher's arrays at memory ------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_BINDINGS_H
#define ACCC_RUNTIME_REGION_BINDINGS_H

#include "Region/RegionMemory.h"
#include "Region/Uses.h"

namespace accc::runtime {

inline Place placeOf(const accc_array &Array, Int Offset) {
  return {static_cast<driver::Buffer>(Array.buffer), Array.offset + Offset};
}

/// With no buffer, kernels do not touch the array.
inline void pointAt(accc_array &Array, Place At) {
  Array.buffer = At.Buffer;
  Array.offset = At.Buffer ? At.Offset : 0;
}

/// The same, with the bounds that kernels check.
void pointAt(accc_array &Array, const Use &Data);

/// For the rows of one array: makes a table of their addresses, laid out as in
/// their parent. \p WithBounds adds two more, of where they begin and end.
void pointAtRows(accc_array &Array, std::span<const Use> Rows, bool WithBounds,
                 RegionMemory &Memory, Queue &On, const Location &Where);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_BINDINGS_H
