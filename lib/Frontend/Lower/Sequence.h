//===- Sequence.h - The range of a standard algorithm -----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_SEQUENCE_H
#define ACCC_FRONTEND_LOWER_SEQUENCE_H

#include "Frontend/Lower/Value.h"

namespace accc::frontend::lowering {

/// Elements that lie side by side, in either direction.
struct Sequence {
  clang::QualType Iterator, Element;
  bool IsReversed = false;
  /// The pointer inside the first iterator.
  ExprRef Start = nullptr;
  ExprRef Count = nullptr;
  std::string Name = {};

  /// Changes no valid index, but shows analysis its range.
  ExprRef clamped(const ExprRef &Index) const {
    return ir::minOf(ir::maxOf(Index, ir::i64(0)), Count - 1);
  }
  ExprRef pointerAt(const ExprRef &Index, int64_t Size) const {
    return Start + Index * (IsReversed ? -Size : Size);
  }
  Place at(const ExprRef &Index, int64_t Size) const {
    return {Element, pointerAt(Index, Size) - (IsReversed ? Size : 0), Name};
  }
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_SEQUENCE_H
