//===- SingleTrips.h - Inner loops that run exactly once --------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_SINGLETRIPS_H
#define ACCC_NORMALIZE_SINGLETRIPS_H

#include "Normalize/Context.h"

namespace accc::norm {

/// A step; see Steps.h.
bool unrollSingleTrips(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_SINGLETRIPS_H
