//===- RowsApart.h - Rows that were found apart before ----------*- C++ -*-===//
//
// An inspector finds the same rows in run after run. Sorting them takes far
// longer than seeing that they are the same.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_ROWSAPART_H
#define ACCC_RUNTIME_REGION_ROWSAPART_H

#include "Region/Overlap.h"

namespace accc::runtime {

/// Notes that none of the \p Rows that is written overlaps another. \p Uses
/// holds theirs.
void rememberRows(const accc_plan &Plan, std::vector<RowTouch> Rows,
                  std::span<const Use> Uses);

struct RowsApart;

/// What was noted of just these \p Rows; or null.
std::shared_ptr<const RowsApart> recallRows(const accc_plan &Plan,
                                            const std::vector<RowTouch> &Rows);

/// Whether they have no conflict with other \p Arrays and \p Scalars either.
bool areClearOf(const RowsApart &Rows, std::span<const Use> Arrays,
                std::span<const ScalarUse> Scalars);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_ROWSAPART_H
