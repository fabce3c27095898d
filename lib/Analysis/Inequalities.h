//===- Inequalities.h - Integer points under linear constraints -*- C++ -*-===//
//
// Pugh's Omega test without its exhaustive last step, in machine words. It
// settles nearly all that loops ask, and gives up on the rest.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_INEQUALITIES_H
#define ACCC_ANALYSIS_INEQUALITIES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <vector>

namespace accc::analysis::linear {

/// Thrown if a number overflows, the work runs out, or the test cannot tell.
struct TooHard {};

/// Counts the work on one question, in about the units of isl's operations.
class Effort {
public:
  explicit Effort(unsigned long Limit) : Limit(Limit) {}
  void spend(unsigned long Work) {
    Spent += Work;
    if (Spent > Limit)
      throw TooHard();
  }
  unsigned long spent() const { return Spent; }

private:
  unsigned long Limit, Spent = 0;
};

/// The value of each unknown.
using Point = std::vector<int64_t>;

/// Multiples of unknowns, and a constant.
struct Sum {
  struct Term {
    unsigned Unknown;
    int64_t Factor;
    bool operator==(const Term &) const = default;
  };
  /// By rising unknown. No factor is 0.
  llvm::SmallVector<Term, 4> Terms = {};
  int64_t Constant = 0;

  Sum times(int64_t Factor) const;
  /// This and \p Factor times \p Other.
  Sum plus(const Sum &Other, int64_t Factor = 1) const;
  Sum plus(int64_t Value) const;
  int64_t factorOf(unsigned Unknown) const;
  int64_t at(const Point &Values) const;
};

/// Values for \p Unknowns unknowns at which none of \p Sums is negative, if
/// there are any.
std::optional<Point> findPoint(llvm::ArrayRef<const Sum *> Sums,
                               unsigned Unknowns, Effort &Work);

} // namespace accc::analysis::linear

#endif // ACCC_ANALYSIS_INEQUALITIES_H
