//===- Reductions.h - Scalars that iterations can share ---------*- C++ -*-===//

#ifndef ACCC_ANALYSIS_REDUCTIONS_H
#define ACCC_ANALYSIS_REDUCTIONS_H

#include "IR/Walk.h"

#include <optional>

namespace accc::analysis {

/// An associative and commutative step: `old = old op something`.
struct Update {
  ir::ReductionOp Operator;
  /// By fmin or fmax, which skip a NaN.
  bool SkipsNaN = false;

  bool operator==(const Update &) const = default;
  /// Whether another order rounds differently.
  bool rounds(ir::Type Ty) const;
  ir::ExprRef apply(const ir::ExprRef &A, const ir::ExprRef &B) const;
  /// Null for an idempotent operator, whose partial results may all start from
  /// the initial value.
  ir::ExprRef identity(ir::Type Ty) const;
  /// "Sum", "Max".
  const char *name() const;
};

/// The bits of \p E. Unlike floats, they tell the two zeros apart, and equal
/// themselves for a NaN.
ir::ExprRef bitsOf(const ir::ExprRef &E);

/// Whether \p Old is \p E or a part of it.
bool holds(const ir::ExprRef &E, const ir::ExprRef &Old);

/// What \p Value does to \p Old, if it is an update of it.
std::optional<Update> matchUpdate(const ir::ExprRef &Value,
                                  const ir::ExprRef &Old);

/// The variable or element that \p S updates by an operator that may test it:
/// a minimum, a maximum or a logical one. Else null.
ir::ExprRef runningValueOf(const ir::Stmt &S);
/// Whether a test of that value guards a division in \p S that could fault.
bool shieldsDivision(const ir::Stmt &S);
/// The arrays that such values may keep \p List from reading.
ir::ArraySet arraysShielded(ir::Stmts List);

/// Variables whose values the iterations of a loop make together.
struct Reduction {
  /// Null for last values.
  const ir::Var *Variable;
  Update Step;
  /// They take the values of one iteration: the one that set the minimum or
  /// maximum, or with no Variable the last that set them.
  std::vector<const ir::Var *> Riders = {};
  /// Of iterations with equal extremes, the last sets the riders.
  bool LastWins = true;
};

struct LoopScalars {
  std::vector<Reduction> Reductions;
  /// Updated like reductions, but other statements read their running values.
  std::vector<Reduction> Scans;
  /// Their values flow from one iteration to the next in some other way.
  std::vector<const ir::Var *> Carried;

  bool needsOrder() const;
};

/// Classifies the scalars that \p Loop assigns.
/// All that is not listed is private.
LoopScalars scalarsOf(const ir::For &Loop, const ir::VarSet &LiveAfter,
                      bool ReorderFloats);

/// Whether each parallel part of \p Loop may get a copy of \p V. A test of that
/// copy may then pass where the sequential loop's test would fail.
bool startsAfresh(const ir::For &Loop, const ir::Var *V);

/// The update that is all that \p List does to \p Memory, if there is one.
/// With \p Reads, it may also read places that no store names, which go there.
std::optional<Update> onlyUpdates(ir::Stmts List, const ir::Array *Memory,
                                  std::vector<ir::ExprRef> *Reads = nullptr);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_REDUCTIONS_H
