//===- Polynomial.h - Integer expressions as sums of products ---*- C++ -*-===//
//
// An expression can be read into a polynomial in two ways. Whatever a reading
// does not open is one factor.
//
//   linear     In the expression's own type, and equal to it whatever wraps.
//              Opens sums, products by constants, and conversions from I32 to
//              I64. For changing the user's code.
//   expanded   An I64. Also multiplies out products of sums, and takes all
//              64-bit arithmetic for exact, signed or not. For offsets and
//              bounds, which are small.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SYMBOLIC_POLYNOMIAL_H
#define ACCC_SYMBOLIC_POLYNOMIAL_H

#include "IR/Walk.h"

#include "llvm/ADT/STLExtras.h"

#include <optional>

namespace accc::sym {

/// Expressions of their polynomial's type, in no order.
using Factors = llvm::SmallVector<ir::ExprRef, 2>;

bool sameFactors(const Factors &A, const Factors &B);
/// \p A without \p B, if it holds all of it.
std::optional<Factors> divideFactors(Factors A, const Factors &B);

struct Term {
  int64_t Coefficient;
  /// Empty for the constant term.
  Factors Product;

  /// The only factor of a linear term.
  const ir::ExprRef &atom() const { return Product.front(); }
  ir::ExprRef toExpr(ir::Type Ty = ir::Type::I64) const;
};

class Polynomial {
public:
  Polynomial() = default;
  /// The expanded form of \p E. Sums that are among \p Whole stay single
  /// factors.
  explicit Polynomial(const ir::ExprRef &E,
                      llvm::ArrayRef<ir::ExprRef> Whole = {});
  /// The linear form of \p E.
  static Polynomial linear(const ir::ExprRef &E);

  ir::Type type() const { return Ty; }
  llvm::ArrayRef<Term> terms() const { return Terms; }
  /// All but the constant.
  auto variableTerms() const {
    return llvm::make_filter_range(
        Terms, [](const Term &T) { return !T.Product.empty(); });
  }
  int64_t constantTerm() const { return coefficientOf({}); }
  std::optional<int64_t> asConstant() const;
  /// The coefficient of the term with just these factors.
  int64_t coefficientOf(const Factors &Product) const;
  /// The greatest common divisor of the variable terms' coefficients; 0 if
  /// there are none.
  int64_t stride() const;
  /// How much it grows with each step of \p V, if that is the same for all.
  std::optional<Polynomial> slope(const ir::Var *V) const;

  void add(const Term &T);
  /// Removes the term with just these factors.
  void remove(const Factors &Product);
  /// Removes the one term that mentions \p V, if it is a multiple of \p V or of
  /// a conversion of it, and returns its coefficient. Otherwise returns 0.
  int64_t extract(const ir::Var *V);
  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const;
  Polynomial operator*(const Term &By) const;
  /// Divides exactly, if \p Divisor is positive and divides every coefficient.
  std::optional<Polynomial> dividedBy(int64_t Divisor) const;

  /// Positive terms come first.
  ir::ExprRef toExpr() const;

private:
  void addLinear(const ir::ExprRef &E, int64_t Scale);

  ir::Type Ty = ir::Type::I64;
  std::vector<Term> Terms;
};

/// The expanded form of \p E, as an expression.
ir::ExprRef expanded(const ir::ExprRef &E);
/// `A - B` in expanded form, if it is a constant.
std::optional<int64_t> distance(const ir::ExprRef &A, const ir::ExprRef &B);
/// The same in linear form, for signed integers of a word or more. It holds
/// even where parts of \p A and \p B wrap.
std::optional<int64_t> signedDistance(const ir::ExprRef &A,
                                      const ir::ExprRef &B);
/// The slope of \p E in \p V, if it is a constant.
std::optional<int64_t> constantSlope(const ir::ExprRef &E, const ir::Var *V);
/// `A <= B` in expanded form, decided now if the two differ by a constant.
ir::ExprRef atMost(const ir::ExprRef &A, const ir::ExprRef &B);
/// The largest constant by which the sum \p E multiplies an unknown.
double gainOf(const ir::ExprRef &E);

} // namespace accc::sym

#endif // ACCC_SYMBOLIC_POLYNOMIAL_H
