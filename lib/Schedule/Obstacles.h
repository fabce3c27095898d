//===- Obstacles.h - What keeps a region on the host ------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_OBSTACLES_H
#define ACCC_SCHEDULE_OBSTACLES_H

#include "Schedule/Draft.h"

namespace accc::schedule {

// Each sets D.Refused if it finds an obstacle, and returns that.

/// Output is an obstacle too where \p Form, the region or its outline, may have
/// to be undone.
bool refuseObstacles(Draft &D, ir::Stmts Form);

/// The host can fetch from a buffer, but only a kernel knows where a row is.
bool refuseSteeringByRow(Draft &D);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_OBSTACLES_H
