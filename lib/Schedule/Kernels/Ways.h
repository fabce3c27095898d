//===- Ways.h - Several kernels for one nest --------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_KERNELS_WAYS_H
#define ACCC_SCHEDULE_KERNELS_WAYS_H

#include "Schedule/Kernels/ProgramWriter.h"

#include <functional>

namespace accc::schedule {

struct Way {
  /// Tuning files and ACCC_WAYS hold it, so it must not change.
  std::string Name;
  /// For the host: whether it gives the right answer, and is likely fastest.
  ir::ExprRef Possible, Preferred;
  /// Takes an I32: one of Sizes, or 0 for the usual one.
  std::function<void(const ir::ExprRef &Size)> Write;
  std::vector<int64_t> Sizes = {};
};

/// The launch takes the first of \p Ways that is possible and preferred, unless
/// a tuning says otherwise. The last must always be possible, and is the only
/// one among spare kernels.
void writeWays(ProgramWriter &W, const Nest &N, llvm::ArrayRef<Way> Ways);

/// The number of points in the box around the band.
ir::ExprRef pointsOf(const Nest &N);

/// The work-items that a GPU runs at once.
ir::ExprRef residentItems(const ProgramWriter &W);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_WAYS_H
