//===- OwnLanes.h - Extremes in a CPU's vector lanes ------------*- C++ -*-===//
//
//   for j: most = max(most, x[j])    =>    for j in steps of 16:
//                                            for l in 0..16:
//                                              lane[l] = max(lane[l], x[j + l])
//
// Compilers keep the order of a floating minimum or maximum, for the sake of
// NaNs and of the two zeros, and so leave its whole loop scalar. An OrderWatch
// sees to those instead.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_OWNLANES_H
#define ACCC_SCHEDULE_KERNELS_OWNLANES_H

#include "Analysis/Reductions.h"
#include "IR/Region.h"

namespace accc::schedule {

bool needsOwnLanes(llvm::ArrayRef<analysis::Reduction> Reductions);

/// Rewrites as above the loops of \p List that may fill lanes, and need it.
void giveOwnLanes(ir::Symbols &Names, ir::Body &List);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_OWNLANES_H
