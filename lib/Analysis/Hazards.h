//===- Hazards.h - Where order shows in more than rounding ------*- C++ -*-===//
//
// A floating reduction gives the source's result in any order, rounding apart,
// unless it meets one of a few rare values. Its hazards say which.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_HAZARDS_H
#define ACCC_ANALYSIS_HAZARDS_H

#include "Analysis/Reductions.h"

namespace accc::analysis {

struct Hazards {
  /// Huge terms of both signs may overflow in one order and not in another.
  bool HugeTerms = false;
  /// The terms have one sign. Partial sums may then overflow where the
  /// sequential sum does not only if it starts from a huge value.
  bool HugeStart = false;
  /// A product may leave the range of its type, and come back.
  bool Range = false;
  /// As in `s = s > v ? s : v`, a NaN makes an extreme start afresh.
  bool NaN = false;
  /// An operand may be -0.0, which ties with 0.0, so order picks the extreme.
  bool NegativeZero = false;
  /// A later 0.0 may replace a starting value of -0.0.
  bool LaterZero = false;

  bool inOperands() const { return HugeTerms || Range || NaN || NegativeZero; }
  bool any() const { return inOperands() || HugeStart || LaterZero; }
};

/// A statement that changes a running value.
struct RunningUpdate {
  /// The variable or the element.
  ir::ExprRef Old;
  /// The new value, or the test that guards it.
  ir::ExprRef Step;
};

/// What \p S itself does to \p Variable, or else to an element of \p Memory.
std::optional<RunningUpdate>
updateIn(const ir::Stmt &S, const ir::Var *Variable, const ir::Array *Memory);

/// The hazards of the updates by \p Step that \p List makes to \p Variable, or
/// else to \p Memory.
Hazards hazardsOf(ir::Stmts List, Update Step, const ir::Var *Variable,
                  const ir::Array *Memory = nullptr);
/// None if \p R has riders, since its ties are then broken in order.
Hazards hazardsOf(ir::Stmts List, const Reduction &R);

/// Joins by \p Join what \p Measure makes of each operand that \p Running
/// evaluates; \p Neutral if there is none.
ir::ExprRef foldOperands(const RunningUpdate &Running, ir::Op Join,
                         const ir::ExprRef &Neutral, ir::ExprRewriter Measure);

/// The step of \p Running with other operands. \p Change is told whether one is
/// always evaluated.
ir::ExprRef rewriteOperands(
    const RunningUpdate &Running,
    llvm::function_ref<ir::ExprRef(const ir::ExprRef &, bool)> Change);

/// A term is huge from 2 to this power on. Adding a smaller one leaves the
/// largest number as it is.
inline int hugeExponent(ir::Type Ty) { return Ty == ir::Type::F32 ? 103 : 970; }

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_HAZARDS_H
