//===- Normalize.h - Bringing a region to normal form -----------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_NORMALIZE_H
#define ACCC_NORMALIZE_NORMALIZE_H

#include "IR/Region.h"

namespace accc {

/// Gives \p R the form that Region.h describes. What cannot take that form
/// becomes an ir::Obstacle.
void normalize(ir::Region &R);

} // namespace accc

#endif // ACCC_NORMALIZE_NORMALIZE_H
