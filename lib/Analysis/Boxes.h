//===- Boxes.h - Ranges from the bounds that are stated ---------*- C++ -*-===//
//
//   if (0 <= z && z < nz) ... a[x + nx * z]
//
// However z is computed, the guard gives its range. That may be wider than the
// exact one, but takes no solver, and is as short as the guard.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_BOXES_H
#define ACCC_ANALYSIS_BOXES_H

#include "Analysis/Solver.h"
#include "Symbolic/Polynomial.h"

namespace accc::analysis {

/// The fixed bounds that some conditions put on single values that vary.
class Box {
public:
  /// \p Fixed must outlive it.
  Box(const Conditions &Given, IsFixed Fixed);

  /// Bounds on the sum \p P, if each term that varies has some. They are not
  /// exact.
  std::optional<Interval> rangeOf(const sym::Polynomial &P) const;

private:
  struct Side {
    ir::ExprRef Value;
    /// Both included; null if there is none.
    ir::ExprRef Min = nullptr, Max = nullptr;
  };
  void noteBound(const ir::ExprRef &Test);

  IsFixed Fixed;
  std::vector<Side> Sides;
  ir::ExprRef Reached;
};

/// Whether choices cut the points that \p Given admits into so many pieces that
/// exact bounds would be slow to find, and long.
bool hasManyPieces(const Conditions &Given, IsFixed Fixed);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_BOXES_H
