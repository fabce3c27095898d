//===- SubBlock.h - Rows with gaps between them -----------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_SUBBLOCK_H
#define ACCC_RUNTIME_DATA_SUBBLOCK_H

#include "Support/Span.h"

namespace accc::runtime {

/// The shape of a range such as a[1:8][1:8] in an array of ten by ten.
class SubBlock {
public:
  /// The outermost comes first.
  void addDimension(Int Count, Int Stride) {
    if (!Dimensions.empty() && Dimensions.back().Stride == Count * Stride)
      Dimensions.back() = {Dimensions.back().Count * Count, Stride};
    else
      Dimensions.push_back({Count, Stride});
  }

  /// Calls \p Visit with each row of the block at \p Begin, in order.
  template <typename Function>
  void forEachRow(Int Begin, const Function &Visit, size_t Depth = 0) const {
    auto [Count, Stride] = Dimensions[Depth];
    if (Depth + 1 == Dimensions.size())
      return Visit(Span::at(Begin, Count * Stride));
    for (Int Index = 0; Index < Count; ++Index)
      forEachRow(Begin + Index * Stride, Visit, Depth + 1);
  }

private:
  struct Dimension {
    Int Count, Stride;
  };

  std::vector<Dimension> Dimensions;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_SUBBLOCK_H
