//===- Borrowers.h - shared_ptrs that do not count --------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_BORROWERS_H
#define ACCC_NORMALIZE_BORROWERS_H

#include "Normalize/Context.h"

namespace accc::norm {

/// Takes out the markers Borrows. One that may be of the program's memory
/// becomes an obstacle, and a block that holds one must be freed.
bool checkBorrowers(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_BORROWERS_H
