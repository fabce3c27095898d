//===- SharedLoops.h - One member's part of a team loop ---------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_KERNELS_SHAREDLOOPS_H
#define ACCC_SCHEDULE_KERNELS_SHAREDLOOPS_H

#include "Schedule/Kernels/Accumulators.h"

namespace accc::schedule {

/// The iterations of \p Loop, a team loop of \p N, that fall to member \p Lane
/// of \p Members, in stretch number \p Part of \p Parts.
void emitShared(Builder &Out, const Nest &N, const ir::For &Loop,
                const Accumulators &Sums, const ir::ExprRef &Lane,
                unsigned Members, const ir::ExprRef &Part = ir::i64(0),
                const ir::ExprRef &Parts = ir::i64(1));

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_SHAREDLOOPS_H
