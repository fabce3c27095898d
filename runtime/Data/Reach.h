//===- Reach.h - The data that a table of pointers leads to -----*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_REACH_H
#define ACCC_RUNTIME_DATA_REACH_H

#include "Data/PresentTable.h"

namespace accc::runtime {

/// The same for both names of some memory.
inline Int serialOf(const Mapping &Data) {
  return (Data.Original ? *Data.Original : Data).Serial;
}

/// The data that some attached pointers lead to, directly or through others.
struct Reach {
  Span Slots;
  Int PointerVersion = 0;
  /// Of the mappings, rising.
  std::vector<Int> Serials = {};
  /// Two pointers lead to one mapping.
  bool Repeats = false;
  /// Some of the data has attached pointers too.
  bool IsNested = false;
  /// The holder, or some of the data, has pointers that kernels cannot follow.
  bool HasHostPointers = false;

  bool isFor(Span Asked, Int Version) const {
    return Slots == Asked && PointerVersion == Version;
  }
};

std::shared_ptr<const Reach> reachOf(const PresentTable &Table, Mapping &Holder,
                                     Span Slots);
/// The same for a table that the program has filled with device addresses
/// itself, through \p Depth more tables.
std::shared_ptr<const Reach> readReach(Mapping &Holder, Span Slots, int Depth,
                                       Queue &On, const Origin &For);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_REACH_H
