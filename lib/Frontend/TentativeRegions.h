//===- TentativeRegions.h - Loops that could take a directive ---*- C++ -*-===//

#ifndef ACCC_FRONTEND_TENTATIVEREGIONS_H
#define ACCC_FRONTEND_TENTATIVEREGIONS_H

#include "Frontend/Unit.h"

namespace accc::frontend {

/// Statements of the user's, as if they had `acc region` above them.
struct TentativeRegion {
  Site Where;
  /// No data construct stands around it.
  bool MovesData;
  /// For several statements in a row: the start of the line after the last.
  std::optional<ir::Location> End = {};
};

/// Calls \p Try for each loop and standard algorithm outside compute
/// constructs. Where that returns false, goes on to inner loops. Where it took
/// several loops of a block, calls it once more, for the row that they span.
void forEachTentativeRegion(
    const Unit &U, llvm::function_ref<bool(const TentativeRegion &)> Try);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_TENTATIVEREGIONS_H
