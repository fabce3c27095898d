//===- Polynomial.h - Integer expressions as sums of products ---*- C++ -*-===//

#ifndef ACCC_ANALYSIS_POLYNOMIAL_H
#define ACCC_ANALYSIS_POLYNOMIAL_H

#include "IR/Walk.h"

#include <optional>

namespace accc::analysis {

/// I64 expressions, in no order.
using Factors = llvm::SmallVector<ir::ExprRef, 2>;

bool sameFactors(const Factors &A, const Factors &B);
/// \p A without \p B, if it holds all of it.
std::optional<Factors> divideFactors(Factors A, const Factors &B);

struct Term {
  int64_t Coefficient;
  Factors Product;

  ir::ExprRef toExpr() const;
};

/// Only arithmetic that cannot wrap is opened; all else is one factor.
class Polynomial {
public:
  Polynomial() = default;
  /// Sums that are among \p Whole stay single factors.
  explicit Polynomial(const ir::ExprRef &E,
                      llvm::ArrayRef<ir::ExprRef> Whole = {});

  llvm::ArrayRef<Term> terms() const { return Terms; }
  void add(const Term &T);
  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const;
  Polynomial operator*(const Term &By) const;

  std::optional<int64_t> asConstant() const;
  /// The coefficient of the term with just these factors.
  int64_t coefficientOf(const Factors &Product) const;
  /// How much it grows with each step of \p V, if that is the same for all.
  std::optional<Polynomial> slope(const ir::Var *V) const;
  /// Divides exactly, if \p Divisor divides every coefficient.
  std::optional<Polynomial> dividedBy(int64_t Divisor) const;
  /// An I64.
  ir::ExprRef toExpr() const;

private:
  std::vector<Term> Terms;
};

/// \p E as an I64, with like terms collected.
ir::ExprRef simplified(const ir::ExprRef &E);
/// `A - B`, if it is a constant.
std::optional<int64_t> distance(const ir::ExprRef &A, const ir::ExprRef &B);
/// The slope of \p E in \p V, if it is a constant.
std::optional<int64_t> constantSlope(const ir::ExprRef &E, const ir::Var *V);
/// The most that the constants of the sum \p E scale an unknown by.
double gainOf(const ir::ExprRef &E);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_POLYNOMIAL_H
