//===- Aliases.h - One array under two names --------------------*- C++ -*-===//
//
// As two arrays they would overlap, and the launch would leave the region to
// the host. So two pointers that seem to be equal become one Input. That is a
// guess, which the launch tests. There are three grounds for it:
//
//   std::span s(v);            the front end has traced both to one owner
//   double *x = mesh->x;       a copy of a member that the region also reads
//   solver->owner->x, x        a pointer back to an object on the way to it
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_NORMALIZE_ALIASES_H
#define ACCC_NORMALIZE_ALIASES_H

#include "Normalize/Context.h"

namespace accc::norm {

/// Acts on the markers of views, as their operands become known at entry.
bool mergeViews(Context &C);
/// Once all Inputs are made: merges copies and pointers back, and the Inputs
/// that are read through them, if that makes a written array one with another.
bool mergeCopies(Context &C);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_ALIASES_H
