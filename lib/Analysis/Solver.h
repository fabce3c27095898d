//===- Solver.h - Questions about integer conditions ------------*- C++ -*-===//
//
// The one place that speaks to isl. Every variable, and every subexpression
// that is not quasi-affine, is an unknown integer; equal expressions are the
// same unknown. A question that exhausts isl's quota gets the cautious answer.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_SOLVER_H
#define ACCC_ANALYSIS_SOLVER_H

#include "IR/Walk.h"

#include <optional>

struct isl_ctx;

namespace accc::analysis {

/// All of them hold.
using Conditions = llvm::SmallVector<ir::ExprRef, 8>;
/// Whether an unknown keeps one value, and may appear in an answer.
using IsFixed = llvm::function_ref<bool(const ir::ExprRef &)>;

struct Interval {
  /// I64s, both included. They mean nothing unless Reached holds.
  ir::ExprRef Min;
  ir::ExprRef Max;
  ir::ExprRef Reached;
  /// Both ends are really taken.
  bool Exact = true;
};

class Solver {
public:
  Solver();
  ~Solver();
  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;

  bool mayHold(const Conditions &Given);
  /// The values that \p Value takes, if they are bounded.
  std::optional<Interval> rangeOf(const ir::ExprRef &Value,
                                  const Conditions &Given, IsFixed Fixed);
  /// Whether, where \p Given holds, one of \p Options holds for some values of
  /// its unknowns that are not fixed.
  bool impliesAny(const Conditions &Given, llvm::ArrayRef<Conditions> Options,
                  IsFixed Fixed);

  bool ranOutOfQuota() const { return OutOfQuota; }
  /// Names the integer library too.
  static std::string version();

private:
  template <typename T> T ask(T Cautious, llvm::function_ref<T()> Question);

  isl_ctx *Context;
  bool OutOfQuota = false;
};

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_SOLVER_H
