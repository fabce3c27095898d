//===- Sequence.h - The range of a standard algorithm -----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_SEQUENCE_H
#define ACCC_FRONTEND_LOWER_LIBRARY_SEQUENCE_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// Elements that lie side by side, in either direction.
struct Sequence {
  QualType Iterator, Element;
  bool IsReversed = false;
  /// The pointer inside the first iterator.
  ExprRef Start = nullptr;
  ExprRef Count = nullptr;
  std::string Name = {};

  ExprRef clamped(const ExprRef &Index) const {
    return ir::clampedIndex(Index, Count);
  }
  ExprRef pointerAt(const ExprRef &Index, int64_t Size) const {
    return Start + Index * (IsReversed ? -Size : Size);
  }
  Place at(const ExprRef &Index, int64_t Size) const {
    return {Element, pointerAt(Index, Size) - (IsReversed ? Size : 0), Name};
  }
};

/// The range between the first two arguments of the call that is being inlined.
std::optional<Sequence> argumentRange(Lowering &L);
/// Leaves an iterator to \p Index as the result of that call.
void returnIterator(Lowering &L, const Sequence &Range, const ExprRef &Index);
/// Whether copying the bytes of an \p Element is all that the call would do to
/// move it.
bool movesAsBytes(Lowering &L, QualType Element);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_SEQUENCE_H
