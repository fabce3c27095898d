//===- Updates.h - Steps that may be taken in any order ---------*- C++ -*-===//

#ifndef ACCC_ANALYSIS_UPDATES_H
#define ACCC_ANALYSIS_UPDATES_H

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

/// Whether `if (Condition) Old = New` keeps a minimum or a maximum.
std::optional<Update> matchGuarded(const ir::ExprRef &Condition,
                                   const ir::ExprRef &New,
                                   const ir::ExprRef &Old);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_UPDATES_H
