//===- Simplify.h - Algebra on expressions ----------------------*- C++ -*-===//

#ifndef ACCC_SYMBOLIC_SIMPLIFY_H
#define ACCC_SYMBOLIC_SIMPLIFY_H

#include "IR/Walk.h"

namespace accc::sym {

/// The same value, in the same type. Sums keep the user's spelling unless terms
/// cancel.
ir::ExprRef simplified(const ir::ExprRef &E);
/// The same for the top of \p E alone.
ir::ExprRef simplifyNode(const ir::ExprRef &E);

/// The entry of a constant table at a known \p Offset, or null.
ir::ExprRef tableEntry(ir::Type Ty, const ir::Array *Table, int64_t Offset);

/// Whether a sum stays below the top of its type, or else above the bottom.
using RangeTest = llvm::function_ref<bool(const ir::ExprRef &Sum, bool AtTop)>;

/// `a < b ? a : b` and its kin as a minimum or maximum of integers, or null.
/// That computes both arms, so \p Fits is asked of one that may overflow.
ir::ExprRef asExtremum(const ir::ExprRef &Test, const ir::ExprRef &Then,
                       const ir::ExprRef &Else, RangeTest Fits = nullptr);

} // namespace accc::sym

#endif // ACCC_SYMBOLIC_SIMPLIFY_H
