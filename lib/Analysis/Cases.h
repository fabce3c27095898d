//===- Cases.h - Conditions that are decided case by case -------*- C++ -*-===//
//
// isl works out every piece of a set. To learn that a set is not empty, one
// point is enough: these classes keep a condition as it was written, and look
// into an alternative only if the point at hand needs it.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_CASES_H
#define ACCC_ANALYSIS_CASES_H

#include "Analysis/Inequalities.h"

#include <deque>

namespace accc::analysis::linear {

class Problem;

struct Formula {
  enum { NotNegative, Both, Either } Kind;
  Sum Value = {};
  const Formula *Left = nullptr, *Right = nullptr;
};

// The members have the names and meanings of those of isl::set and isl::pw_aff,
// so that Translator.h serves for both.
// NOLINTBEGIN(readability-identifier-naming)

struct Number;

struct Set {
  Problem *Owner;
  const Formula *Holds;

  Set intersect(const Set &Other) const;
  Set unite(const Set &Other) const;
  Set subtract(const Set &Other) const { return intersect(Other.complement()); }
  Set complement() const;
  Set coalesce() const { return *this; }
  Number indicator_function() const;
};

struct Number {
  Problem *Owner;
  Sum Value;

  Number add(const Number &Other) const;
  Number add_constant(int64_t Other) const;
  Number sub(const Number &Other) const;
  Number neg() const { return scale(-1); }
  Number scale(int64_t Factor) const;
  Number max(const Number &Other) const;
  /// These take a constant, which for a division is positive.
  Number mul(const Number &Other) const { return scale(Other.Value.Constant); }
  Number tdiv_q(const Number &Other) const;
  Number tdiv_r(const Number &Other) const;
  Number mod(int64_t Divisor) const;

  Set le_set(const Number &Other) const;
  Set lt_set(const Number &Other) const {
    return add_constant(1).le_set(Other);
  }
  Set ge_set(const Number &Other) const { return Other.le_set(*this); }
  Set eq_set(const Number &Other) const;
  Set ne_set(const Number &Other) const { return eq_set(Other).complement(); }
};

// NOLINTEND(readability-identifier-naming)

/// Owns the unknowns and the formulas of one question. Any of its functions, or
/// those of its sets and numbers, may throw TooHard.
class Problem {
public:
  using Set = linear::Set;
  using Number = linear::Number;

  explicit Problem(Effort &Work) : Work(Work) {}
  Problem(const Problem &) = delete;

  Set all() { return make({Formula::NotNegative}); }
  Number number(int64_t Value) { return {this, Sum().plus(Value)}; }
  /// They are first asked for in the order of their indices.
  Number unknown(size_t Index);
  Number choose(const Set &When, const Number &Then, const Number &Else);
  /// Rounded down.
  Number quotient(const Number &Whole, int64_t Divisor);

  Set make(Formula New);
  std::optional<Point> pointOf(const Set &Points);

private:
  Number fresh() { return {this, {{{Count++, 1}}}}; }

  Effort &Work;
  std::deque<Formula> Formulas;
  std::vector<Number> Named;
  /// They give each choice and each quotient its one value.
  std::vector<const Formula *> Definitions;
  unsigned Count = 0;
};

} // namespace accc::analysis::linear

#endif // ACCC_ANALYSIS_CASES_H
