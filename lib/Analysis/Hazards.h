//===- Hazards.h - Where order shows in more than rounding ------*- C++ -*-===//
//
// A floating reduction gives the source's result in any order, rounding apart,
// unless it meets one of a few rare values. These say which, for one reduction.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_HAZARDS_H
#define ACCC_ANALYSIS_HAZARDS_H

#include "Analysis/Reductions.h"

namespace accc::analysis {

struct Hazards {
  /// Huge terms of both signs may overflow in one order and not in another.
  bool HugeTerms = false;
  /// The terms have one sign, so only a huge start could keep the source from
  /// an overflow of theirs.
  bool HugeStart = false;
  /// A product may leave the range of its type, and come back.
  bool Range = false;
  /// As in `s = s > v ? s : v`, a NaN makes an extreme start afresh.
  bool NaN = false;
  /// Of equal extremes, an operand may be the zero that is negative.
  bool NegativeZero = false;
  /// A zero may replace a start that is the negative one.
  bool LaterZero = false;

  bool inOperands() const { return HugeTerms || Range || NaN || NegativeZero; }
  bool any() const { return inOperands() || HugeStart || LaterZero; }
};

/// A statement that changes a running value.
struct UpdateSite {
  /// The variable or the element.
  ir::ExprRef Old;
  /// The new value, or the test that guards it.
  ir::ExprRef Step;
};

/// What \p S itself does to \p Variable, or else to an element of \p Memory.
std::optional<UpdateSite> updateIn(const ir::Stmt &S, const ir::Var *Variable,
                                   const ir::Array *Memory);

/// Those of the updates by \p Step that \p List makes to one of the two.
Hazards hazardsOf(ir::Stmts List, Update Step, const ir::Var *Variable,
                  const ir::Array *Memory = nullptr);
/// None where riders make the order known.
Hazards hazardsOf(ir::Stmts List, const Reduction &R);

/// Joins by \p Join what \p Measure makes of each operand that \p Site
/// evaluates; \p Neutral if there is none.
ir::ExprRef foldOperands(const UpdateSite &Site, ir::Op Join,
                         const ir::ExprRef &Neutral, ir::ExprRewriter Measure);

/// The step of \p Site with other operands. \p Change is told whether one is
/// always evaluated.
ir::ExprRef rewriteOperands(
    const UpdateSite &Site,
    llvm::function_ref<ir::ExprRef(const ir::ExprRef &, bool)> Change);

/// A term is huge from 2 to this power on. Adding a smaller one leaves the
/// largest number as it is.
inline int hugeExponent(ir::Type Ty) { return Ty == ir::Type::F32 ? 103 : 970; }

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_HAZARDS_H
