//===- Requirements.h - Facts to prove, or to test at launch ----*- C++ -*-===//

#ifndef ACCC_NORMALIZE_REQUIREMENTS_H
#define ACCC_NORMALIZE_REQUIREMENTS_H

#include "Normalize/Context.h"

namespace accc::norm {

/// The ends of an integer type's range. U64 counts as far as I64 does.
int64_t lowestOf(Type Ty);
int64_t highestOf(Type Ty);

/// The values of a loop's counter, as I64 and with both ends included.
struct CounterRange {
  explicit CounterRange(const For &Loop)
      : Counter(Loop.Counter), First(cast(Type::I64, Loop.Begin)),
        Last(cast(Type::I64, Loop.End) - 1) {}

  const Var *Counter;
  ExprRef First, Last;
};

/// Collects what a transformation at one place needs to be true.
class Requirements {
public:
  Requirements(Context &C, llvm::ArrayRef<CounterRange> Enclosing,
               Location Where)
      : C(C), Enclosing(Enclosing), Where(std::move(Where)) {}

  /// Whether the I64 \p Value is at least \p Limit in every iteration of the
  /// enclosing loops, or the launch can test that it is.
  bool atLeast(const ExprRef &Value, int64_t Limit) {
    return require(Value, Limit, false);
  }
  bool atMost(const ExprRef &Value, int64_t Limit) {
    return require(Value, Limit, true);
  }
  /// Whether \p Ty holds all from \p Low to \p High. If not, no test is left.
  bool fits(const ExprRef &Low, const ExprRef &High, Type Ty);
  /// Whether `A - B`, in their signed type, stays below its top, or else above
  /// its bottom.
  bool canSubtract(const ExprRef &A, const ExprRef &B, bool AtTop);

  bool hasTests() const { return !Tests.empty(); }
  /// Hands the tests to the region, once the transformation is certain.
  void commit();

private:
  enum class Terms {
    Numbers,        ///< What is not known has the range of its type.
    Inputs,         ///< The region's inputs stand for themselves.
    InputsAndTypes, ///< Both.
    SmallSizes      ///< What is not known is taken for a small size.
  };

  static bool hasInputs(Terms Allowed) {
    return Allowed == Terms::Inputs || Allowed == Terms::InputsAndTypes;
  }
  bool require(const ExprRef &Value, int64_t Limit, bool IsUpper);
  /// The highest or lowest value of \p E, in such terms; or null.
  ExprRef extreme(const ExprRef &E, bool Highest, Terms Allowed) const;
  ExprRef extremeOfAtom(const ExprRef &Atom, bool Highest, Terms Allowed) const;
  ExprRef extremeOfOperation(const ExprRef &E, bool Highest,
                             Terms Allowed) const;

  Context &C;
  llvm::ArrayRef<CounterRange> Enclosing;
  Location Where;
  std::vector<ExprRef> Tests;
};

} // namespace accc::norm

#endif // ACCC_NORMALIZE_REQUIREMENTS_H
