//===- Accumulations.h - Elements that iterations plainly share -*- C++ -*-===//
//
//   #pragma acc loop independent
//   for (j = 0; j < n; j++) p[i] += m[i][j];
//
// The user's word covers what analysis cannot tell, such as `y[index[j]]`. It
// does not cover this loop, whose subscripts show that a clause is missing:
// `reduction` here, and elsewhere `private` or `seq`.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_ACCUMULATIONS_H
#define ACCC_ANALYSIS_ACCUMULATIONS_H

#include "Analysis/Knowledge.h"

namespace accc::analysis {

/// The arrays in which several iterations of the For \p Loop, by the look of
/// it, write and read one element.
ir::ArraySet plainlyShared(Knowledge &Known, const ir::Stmt &Loop);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_ACCUMULATIONS_H
