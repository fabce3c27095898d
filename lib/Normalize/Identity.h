//===- Identity.h - The addresses of the program's constants ----*- C++ -*-===//

#ifndef ACCC_NORMALIZE_IDENTITY_H
#define ACCC_NORMALIZE_IDENTITY_H

#include "Normalize/PointsTo.h"

namespace accc::norm {

/// Where the program has the object that \p Memory is a copy of, or null.
ExprRef programAddressOf(const Context &C, const Array *Memory);

/// Puts an obstacle wherever a result rests on the address of a constant that
/// the launch is not told.
void refuseUnknownAddresses(Context &C, PointsTo &Pointers);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_IDENTITY_H
