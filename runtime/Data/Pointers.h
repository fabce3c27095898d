//===- Pointers.h - Attaching and detaching pointers ------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_POINTERS_H
#define ACCC_RUNTIME_DATA_POINTERS_H

#include "Data/PresentTable.h"

namespace accc::runtime {

constexpr Int PointerBytes = sizeof(void *);

/// The aligned pointers that \p Bytes has room for.
inline Span slotsIn(Span Bytes) {
  return {alignUp(Bytes.Begin, PointerBytes),
          alignDown(Bytes.End, PointerBytes)};
}

/// The pointer in the host's memory at \p Slot.
Int pointerAt(Int Slot);
/// Does nothing unless \p Slot holds \p Old.
void replacePointer(char *Slot, Int Old, Int New);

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

/// Gathers changes to the device's copies of pointers, so that neighbours go in
/// one transfer. A pointer that is not itself present is left alone.
class PointerChanges {
public:
  PointerChanges(Queue &On, const Location &Where) : On(On), Where(Where) {}

  /// \p Target may be null, to look it up.
  void attach(Int Slot, Mapping *Target);
  void detach(Int Slot, bool Finalize);
  void send();

private:
  Queue &On;
  const Location &Where;
  std::map<Int, Int> NewValues;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_POINTERS_H
