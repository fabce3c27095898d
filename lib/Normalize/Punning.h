//===- Punning.h - Pointers that are also seen as other data ----*- C++ -*-===//

#ifndef ACCC_NORMALIZE_PUNNING_H
#define ACCC_NORMALIZE_PUNNING_H

#include "Normalize/PointsTo.h"

namespace accc::norm {

/// The roots in which a pointer may share its bytes with an access of another
/// type. Merely reading the program's pointers in that way does no harm.
llvm::DenseSet<const Root *> findPunnedRoots(const Context &C,
                                             PointsTo &Pointers);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_PUNNING_H
