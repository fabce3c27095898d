//===- NewPages.h - Fewer faults on untouched pages -------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_NEWPAGES_H
#define ACCC_RUNTIME_SUPPORT_NEWPAGES_H

#include "Support/Span.h"

namespace accc::runtime {

/// Before all of \p Bytes is written: whether its pages seem to be untouched.
/// If so, asks for large ones, which cost fewer faults.
bool prepareNewPages(Span Bytes);
/// Takes the faults of writing to \p Bytes in one call.
void populate(Span Bytes);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_NEWPAGES_H
