//===- Multiplication.h - Variables that multiply as one number -*- C++ -*-===//
//
// The rule is read off the statements, and taken if it is associative and the
// length of a product is the product of the lengths. Another order then changes
// only the rounding. That holds of complex numbers and of quaternions. It does
// not of matrices, whose partial products may cancel where the whole does not.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_TRANSFORMATIONS_MULTIPLICATION_H
#define ACCC_SCHEDULE_TRANSFORMATIONS_MULTIPLICATION_H

#include "IR/Walk.h"

#include "llvm/ADT/SmallBitVector.h"

#include <optional>

namespace accc::schedule {

using Tuple = llvm::ArrayRef<const ir::Var *>;

/// How two tuples multiply: part r of `z * f` is the sum over c of
/// `z[c] * f[r ^ c]`, each with a sign.
struct Multiplication {
  /// For each r, the terms that are subtracted.
  std::vector<llvm::SmallBitVector> Minus;

  bool operator==(const Multiplication &) const = default;
  ir::ExprRef partOf(size_t Part, Tuple Z,
                     llvm::ArrayRef<ir::ExprRef> Factor) const;
};

/// The multiplication, if that is all that \p List does to \p Z, and nothing
/// else in it depends on \p Z. Drops C's repair of a NaN from \p List.
std::optional<Multiplication> findMultiplication(ir::Body &List, Tuple Z);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_TRANSFORMATIONS_MULTIPLICATION_H
