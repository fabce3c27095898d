//===- RowReach.h - Where read rows lie, for the threads --------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_ROWREACH_H
#define ACCC_RUNTIME_REGION_ROWREACH_H

#include "Region/Uses.h"

namespace accc::runtime {

/// The one allocation that holds all the \p Rows whose pointers are in
/// \p Table; empty if there is none. The threads share the look at the table.
Span findRowsAllocation(const accc_array &Rows, const Use &Table);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_ROWREACH_H
