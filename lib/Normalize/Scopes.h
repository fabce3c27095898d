//===- Scopes.h - Arrays that are named outside their lives -----*- C++ -*-===//
//
// A resolved access has a branch for each array that its pointer ever leads to,
// even one that begins later, as after two strings have traded their buffers.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_NORMALIZE_SCOPES_H
#define ACCC_NORMALIZE_SCOPES_H

#include "Normalize/Context.h"

namespace accc::norm {

/// A step, as in Steps.h: declares each such array ahead of all that names it.
bool widenScopes(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_SCOPES_H
