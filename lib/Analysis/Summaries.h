//===- Summaries.h - A few accesses that cover many -------------*- C++ -*-===//
//
//   if (c[i]) a[9 * i] = ...;
//   a[9 * i + 1] = ...;            becomes     for (t = 0; t < 9; ++t)
//   ...                                          a[9 * i + t] = ...;
//   a[9 * i + 8] = ...;
//
// Dependences are asked of pairs, so unrolled code would cost its square.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_SUMMARIES_H
#define ACCC_ANALYSIS_SUMMARIES_H

#include "Analysis/Knowledge.h"

namespace accc::analysis {

/// Accesses that touch all that \p Many do, in each iteration of their loops.
/// Their order within an iteration means nothing.
std::vector<Access> summarize(Knowledge &Known,
                              const Knowledge::Scope &Changing,
                              llvm::ArrayRef<Access> Many);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_SUMMARIES_H
