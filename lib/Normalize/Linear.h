//===- Linear.h - Integer expressions as sums of terms ----------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_LINEAR_H
#define ACCC_NORMALIZE_LINEAR_H

#include "Normalize/Context.h"

namespace accc::norm {

/// `Constant + Factor * Atom + ...`, in the arithmetic of one type.
class Linear {
public:
  struct Term {
    ExprRef Atom;
    int64_t Factor;
  };

  /// Sees through conversions from I32 to I64, since neither overflows.
  explicit Linear(const ExprRef &E) : Ty(E->Ty) { add(E, 1); }

  ExprRef toExpr() const;
  /// The largest number that divides every factor; 0 if there are no terms.
  int64_t stride() const;
  /// Removes the one term that mentions \p V, if its atom is \p V or a
  /// conversion of it, and returns its factor. Otherwise returns 0.
  int64_t extract(const Var *V);
  /// Divides by \p Divisor if nothing remains.
  bool divide(int64_t Divisor);

  Type Ty;
  llvm::SmallVector<Term, 4> Terms;
  int64_t Constant = 0;

private:
  void add(const ExprRef &E, int64_t Factor);
  int64_t multiplyAdd(int64_t A, int64_t B, int64_t Addend) const;
};

/// \p E as an I64. Sums and products of U64 become signed, which suits offsets
/// and bounds: they are small, whatever the type that they were computed in.
ExprRef asOffset(const ExprRef &E);

/// Whether only sums, products and conversions lead from \p E to \p V.
bool isTermOf(const ExprRef &E, const Var *V);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_LINEAR_H
