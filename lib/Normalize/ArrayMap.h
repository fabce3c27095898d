//===- ArrayMap.h - The array that holds each byte --------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_ARRAYMAP_H
#define ACCC_NORMALIZE_ARRAYMAP_H

#include "Normalize/PointsTo.h"

namespace accc::norm {

/// Gives each cluster of accesses an array, which is made when first asked for.
class ArrayMap {
public:
  struct Home {
    const Array *Memory = nullptr;
    /// The offset in the root at which the array begins.
    int64_t Origin = 0;
  };

  ArrayMap(Context &C, PointsTo &Pointers);
  /// Has no Memory if the region never touches \p Byte of \p Object.
  Home find(const Root *Object, int64_t Byte);

private:
  const Cluster *clusterAt(const Root *Object, int64_t Byte) const;
  Array *makeArray(const Cluster &Place, Storage Kind);
  Home makeHostArray(const Cluster &Place);
  Home makeRows(const Cluster &Place);

  Context &C;
  std::vector<Cluster> Clusters;
  llvm::DenseMap<const Root *, std::vector<const Cluster *>> ByRoot;
  llvm::DenseMap<const Cluster *, Home> Homes;
  std::map<std::pair<const Array *, int64_t>, const Array *> RowsByField;
};

} // namespace accc::norm

#endif // ACCC_NORMALIZE_ARRAYMAP_H
