//===- Markers.h - Addresses that describe the code -------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_MARKERS_H
#define ACCC_NORMALIZE_MARKERS_H

#include "Normalize/Context.h"

namespace accc::norm {

bool isMarker(const Stmt &S);

/// The obstacle for a private array whose size is not known at entry.
Stmt unknownSize(const Location &Where, llvm::StringRef Name);

/// Yields the clause for the item at an address. One with no item keeps the
/// marker for later.
using ItemResolver = llvm::function_ref<ReductionClause(const ExprRef &)>;
/// Turns the markers of reductions back into clauses of their loops.
/// Returns whether any marker went.
bool resolveReductions(Body &List, ItemResolver Resolve);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_MARKERS_H
