//===- Checks.h - Kernels that are safe outside their ranges ----*- C++ -*-===//
//
// A kernel may miss what was mapped for it, or run past an error branch. It
// then works on values that the source would never see, until the host takes
// over. So it must neither crash nor hang on any values:
//
//   y[i] = x[at[i]] / d[i];    =>    y[i] = DIV(READ(x[at[i]]), d[i]);
//   while (c) t[k++] = 0;            while (c && GOES_ON) t[INDEX(k++, 8)] = 0;
//
// These are macros, which do nothing unless the launch asks for a checked
// build. It need not where all ranges turn out to be proved. The threads
// have them only with an error branch, and then always.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_CHECKS_H
#define ACCC_SCHEDULE_CHECKS_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// Changes the kernels of \p Result, whose transfers are planned. Returns
/// whether they need checks.
bool addChecks(ir::Region &R, Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_CHECKS_H
