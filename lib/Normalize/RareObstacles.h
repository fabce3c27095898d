//===- RareObstacles.h - Obstacles under a condition ------------*- C++ -*-===//
//
//   if (x[i] < 0) {                   if (x[i] < 0)
//     ++bad; puts("negative");   =>     trap
//   }
//
// The host runs the region again if that is reached, so all that would have led
// up to the obstacle, or followed it, can go.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_NORMALIZE_RAREOBSTACLES_H
#define ACCC_NORMALIZE_RAREOBSTACLES_H

#include "Normalize/Context.h"

namespace accc::norm {

/// Changes nothing if some obstacle is under no condition.
bool trapRareObstacles(Context &C);
/// The same. Output counts as an obstacle, if the region may have to be undone.
bool trapRareOutput(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_RAREOBSTACLES_H
