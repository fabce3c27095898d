//===- Formula.h - Sizes as a user would write them -------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_FORMULA_H
#define ACCC_SCHEDULE_FORMULA_H

#include "IR/Expr.h"

#include <map>
#include <optional>

namespace accc::schedule {

/// A sum of products of the user's names. It outlives its region.
class Formula {
public:
  /// Sorted.
  using Product = std::vector<std::string>;

  Formula() = default;
  /// Fails if \p E rests on addresses, or is too long to be of help.
  static std::optional<Formula> of(const ir::ExprRef &E);

  /// `n*n-2*n+1`
  std::string text() const;
  std::vector<std::string> names() const;
  /// Its value if every name stands for \p Size.
  double at(double Size) const;
  Formula plus(int64_t Amount) const;
  Formula minus(const Formula &Other) const;
  /// The rows of `Scale * Length` elements that hold this many, if what is left
  /// over is no more than a row.
  Formula inRows(int64_t Scale, const Product &Length) const;

private:
  void add(const Product &Factors, int64_t Coefficient);

  std::map<Product, int64_t> Terms;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_FORMULA_H
