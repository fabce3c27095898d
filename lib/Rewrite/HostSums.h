//===- HostSums.h - Vector sums in the host fallback ------------*- C++ -*-===//
//
// A region that is too short for a device runs on the host. There, the sums
// that a kernel would have reordered may fill vector lanes:
//
//   for (...) s += x[i];    becomes    ACCC_VECTOR_SUM for (...) s += x[i];
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_HOSTSUMS_H
#define ACCC_REWRITE_HOSTSUMS_H

#include "IR/Remark.h"
#include "Rewrite/Editor.h"

namespace accc::rewrite {

/// Marks the loops at \p Sums, among the entries from \p First to \p Last.
/// Returns whether there was one.
bool markHostSums(const frontend::Unit &U, Editor &Source, size_t First,
                  size_t Last, llvm::ArrayRef<ir::Location> Sums);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_HOSTSUMS_H
