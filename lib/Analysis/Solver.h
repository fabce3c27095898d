//===- Solver.h - Questions about integer conditions ------------*- C++ -*-===//
//
// The one place that speaks to isl, for what the search of Cases.h leaves open.
// Every variable, and every subexpression that is not quasi-affine, is an
// unknown integer; equal expressions are the same unknown. A question that
// exhausts its quota of operations gets the cautious answer, and so does each
// mayHold once the region's budget is spent.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_SOLVER_H
#define ACCC_ANALYSIS_SOLVER_H

#include "IR/Walk.h"

#include "llvm/ADT/StringMap.h"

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
  void charge(size_t Unknowns);

  isl_ctx *Context;
  /// What mayHold has answered, by the form of the question.
  llvm::StringMap<bool> Answers;
  unsigned long Spent = 0;
  bool OutOfQuota = false;
};

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_SOLVER_H
