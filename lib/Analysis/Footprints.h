//===- Footprints.h - The bytes that a region touches -----------*- C++ -*-===//

#ifndef ACCC_ANALYSIS_FOOTPRINTS_H
#define ACCC_ANALYSIS_FOOTPRINTS_H

#include "Analysis/Knowledge.h"

namespace accc::analysis {

/// A half-open range of byte offsets, in fixed terms.
struct ByteRange {
  ir::ExprRef Begin;
  ir::ExprRef End;
  /// Unless this holds, nothing is touched and the ends mean nothing.
  ir::ExprRef Reached;
};

/// A write that leaves no gap in its range where Dense holds.
struct Fill {
  ByteRange Range;
  ir::ExprRef Dense;
};

struct Footprint {
  std::vector<ByteRange> Reads;
  std::vector<ByteRange> Writes;
  /// Accesses that no range covers, since they depend on data.
  std::vector<Access> Unbounded;
  std::vector<Fill> Fills;
  /// There are fills, and every read finds a value that the region has written.
  bool WritesFirst = false;
  /// The ends of every range are really touched.
  bool Exact = true;
  /// The ranges whose ends are really touched.
  std::vector<ByteRange> ExactReads, ExactWrites;

  /// Whether some write, or some read, is among Unbounded.
  bool isUnbounded(bool OfWrites) const {
    return llvm::any_of(Unbounded,
                        [&](auto &A) { return A.Writes == OfWrites; });
  }
};

/// Without \p BoundData, a subscript that is read from memory counts as
/// unbounded even where its type or a `%` limits it.
Footprint footprintOf(Knowledge &Known, ir::Stmts List, const Path &Around,
                      const ir::Array *Memory, bool BoundData = true);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_FOOTPRINTS_H
