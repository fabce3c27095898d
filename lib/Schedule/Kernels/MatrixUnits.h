//===- MatrixUnits.h - A tile on a GPU's matrix units -----------*- C++ -*-===//
//
// The units fix who holds what. A warp covers 4 x 8 work-items, and multiplies
// blocks of 16 x 8 results by four iterations at a time.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_MATRIXUNITS_H
#define ACCC_SCHEDULE_KERNELS_MATRIXUNITS_H

#include "Schedule/Kernels/GpuTiles.h"

namespace accc::schedule {

/// Its pairs are along x and along y.
class MatrixUnits {
public:
  /// The iterations of one multiplication.
  static constexpr int64_t Depth = 4;
  /// A work-item's points come in runs of so many, which lie so far apart.
  static constexpr std::array<int64_t, 2> Neighbours = {2, 1}, Apart = {8, 8};

  /// Finds the places of work-item \p Item, a U32.
  MatrixUnits(Builder &Out, const TileShape &Shape, const ir::ExprRef &Item);

  /// The steps from the tile's corner to the work-item's first point.
  ir::ExprRef Place[2];

  /// Runs \p Inside for each factor that the work-item loads along one side,
  /// for the iterations from \p First on.
  void forEachFactor(int Along, const ir::ExprRef &First,
                     llvm::function_ref<void(const ir::ExprRef &Number,
                                             const ir::ExprRef &Level,
                                             const ir::ExprRef &Step)>
                         Inside) const;

  /// Adds the products of those factors to the work-item's \p Sums.
  void
  multiply(const ir::Array *Sums,
           llvm::function_ref<ir::ExprRef(int Along, const ir::ExprRef &Number)>
               Factor) const;

private:
  Builder &Out;
  TileShape Shape;
  ir::ExprRef Quarter, FactorColumn;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_MATRIXUNITS_H
