//===- Reordering.h - Results that round in another order -------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_REORDERING_H
#define ACCC_SCHEDULE_REORDERING_H

#include "Analysis/Reductions.h"
#include "Schedule/Position.h"

namespace accc::schedule {

/// The floating sums and products that kernels make in another order than the
/// source. The host cannot predict their last bits.
struct Reordering {
  ir::VarSet Vars;
  ir::ArraySet Arrays;

  void add(const ir::Var *Sum, const Facts &Given);
  /// Those of \p Sums that round.
  void add(llvm::ArrayRef<analysis::Reduction> Sums, const Facts &Given);
  void add(const Reordering &More);
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_REORDERING_H
