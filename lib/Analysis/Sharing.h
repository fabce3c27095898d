//===- Sharing.h - Elements that iterations plainly share -------*- C++ -*-===//
//
//   #pragma acc loop independent
//   for (j = 0; j < n; j++) p[i] += m[i][j];
//
// `independent` is trusted where analysis cannot tell, as with `y[index[j]]`.
// It is not trusted here, where the subscripts show that a clause is missing:
// `reduction` in this loop, and in others `private` or `seq`.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_SHARING_H
#define ACCC_ANALYSIS_SHARING_H

#include "Analysis/Knowledge.h"

namespace accc::analysis {

/// The arrays in which several iterations of the For \p Loop, by the look of
/// it, write and read one element.
ir::ArraySet plainlyShared(Knowledge &Known, const ir::Stmt &Loop);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_SHARING_H
