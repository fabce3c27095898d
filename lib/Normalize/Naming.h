//===- Naming.h - Names for what the user did not name ----------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_NAMING_H
#define ACCC_NORMALIZE_NAMING_H

#include "Normalize/PointsTo.h"

namespace accc::norm {

/// Whether \p Spelling ends in a member, as `p[i].x` does and `s.a[i]` does
/// not.
bool namesMember(llvm::StringRef Spelling);
/// For the variable that stands for a scalar cluster: `n`, `tally->sum`.
std::string scalarName(const Cluster &Place);
/// For the array that stands for any other cluster: `x`, `s.cells`, `grid[r]`.
std::string arrayName(const Cluster &Place);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_NAMING_H
