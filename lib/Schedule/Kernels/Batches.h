//===- Batches.h - Loads that run ahead of a recurrence ---------*- C++ -*-===//
//
// A work-item that walks a row, as in a tridiagonal solve, would wait for
// memory at each step. Its loop runs in batches instead: first all that a batch
// reads, then its steps in registers, then its stores.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_BATCHES_H
#define ACCC_SCHEDULE_KERNELS_BATCHES_H

#include "Schedule/Kernels/ProgramWriter.h"

namespace accc::schedule {

struct Batches {
  Nest Batched;
  /// For the host.
  ir::ExprRef Possible;
};

std::optional<Batches> findBatches(Planner &P, const Nest &N);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_BATCHES_H
