//===- Pointers.h - Attaching and detaching pointers ------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_POINTERS_H
#define ACCC_RUNTIME_DATA_POINTERS_H

#include "Data/PresentTable.h"

#include <cstring>

namespace accc::runtime {

constexpr Int PointerBytes = sizeof(void *);

/// The aligned pointers that \p Bytes has room for.
inline Span slotsIn(Span Bytes) {
  return {alignUp(Bytes.Begin, PointerBytes),
          alignDown(Bytes.End, PointerBytes)};
}

/// The pointer in the host's memory at \p Slot.
inline Int pointerAt(Int Slot) {
  Int Value = 0;
  std::memcpy(&Value, toPointer(Slot), sizeof Value);
  return Value;
}
/// Does nothing unless \p Slot holds \p Old.
void replacePointer(char *Slot, Int Old, Int New);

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
