//===- Integers.h - Integer types, and byte offsets -------------*- C++ -*-===//

#ifndef ACCC_SYMBOLIC_INTEGERS_H
#define ACCC_SYMBOLIC_INTEGERS_H

#include "IR/Expr.h"

namespace accc::sym {

inline bool isInteger(ir::Type Ty) {
  return !isFloat(Ty) && Ty != ir::Type::Bool && Ty != ir::Type::Ptr;
}

/// The ends of an integer type's range. U64 counts as far as I64 does.
int64_t lowestOf(ir::Type Ty);
int64_t highestOf(ir::Type Ty);

/// \p E as an I64. Sums and products of U64 become signed, which suits offsets
/// and bounds: they are small, whatever the type that they were computed in.
ir::ExprRef asOffset(const ir::ExprRef &E);

/// Whether two runs of bytes may overlap, if the second starts \p Gap after the
/// first, give or take any multiple of \p Stride. That may be 0.
bool mayOverlap(int64_t FirstBytes, int64_t SecondBytes, int64_t Gap,
                int64_t Stride);

} // namespace accc::sym

#endif // ACCC_SYMBOLIC_INTEGERS_H
