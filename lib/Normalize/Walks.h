//===- Walks.h - What each call of a recursion would read again -*- C++ -*-===//

#ifndef ACCC_NORMALIZE_WALKS_H
#define ACCC_NORMALIZE_WALKS_H

#include "Normalize/Context.h"

namespace accc::norm {

/// A step; see Steps.h.
bool hoistFromRecursion(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_WALKS_H
