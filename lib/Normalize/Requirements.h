//===- Requirements.h - Facts to prove, or to test at launch ----*- C++ -*-===//

#ifndef ACCC_NORMALIZE_REQUIREMENTS_H
#define ACCC_NORMALIZE_REQUIREMENTS_H

#include "Normalize/Context.h"

namespace accc::norm {

/// Collects what a transformation at one place needs to be true.
class Requirements {
public:
  Requirements(Context &C, llvm::ArrayRef<LoopRange> Enclosing, Location Where)
      : C(C), Enclosing(Enclosing), Where(std::move(Where)) {}

  /// Whether the I64 \p Value is at least \p Limit in every iteration of the
  /// enclosing loops, or the launch can test that it is.
  bool atLeast(const ExprRef &Value, int64_t Limit) {
    return require(Value, Limit, false);
  }
  bool atMost(const ExprRef &Value, int64_t Limit) {
    return require(Value, Limit, true);
  }
  /// Whether the least that \p Value can be is at most \p Limit.
  bool startsAtMost(const ExprRef &Value, int64_t Limit);
  /// Whether \p Ty holds all from \p Low to \p High. If not, no test is left.
  bool fits(const ExprRef &Low, const ExprRef &High, Type Ty);
  /// Whether `A - B`, in their signed type, stays below its top, or else above
  /// its bottom.
  bool canSubtract(const ExprRef &A, const ExprRef &B, bool AtTop);

  bool hasTests() const { return !Tests.empty(); }
  /// Hands the tests to the region, once the transformation is certain.
  void commit();

private:
  ExprRef bound(const ExprRef &E, bool Upper, Intervals::Leaves Allowed) const;
  bool require(const ExprRef &Value, int64_t Limit, bool IsUpper);

  Context &C;
  llvm::ArrayRef<LoopRange> Enclosing;
  Location Where;
  std::vector<ExprRef> Tests;
};

} // namespace accc::norm

#endif // ACCC_NORMALIZE_REQUIREMENTS_H
