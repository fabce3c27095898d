//===- LinkRuns.h - One look-up for members that lie side by side -*- C++ -*-=//
//
//   x = linked[p + 8];                 at = open(linked[p + 8], 2);
//   y = linked[p + 12];    becomes     x = *at; y = *(at + 4);
//
// A look-up has a branch, so loads with one each would wait for each other. A
// task is also kept from preparing look-ups that it may not make.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LINKRUNS_H
#define ACCC_SCHEDULE_LINKRUNS_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// Changes the kernels of \p Result, after their checks, unless the region
/// writes its linked data. Returns whether it did.
bool shareLookUps(ir::Region &R, Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LINKRUNS_H
