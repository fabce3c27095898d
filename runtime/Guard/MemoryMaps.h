//===- MemoryMaps.h - The memory that the program has mapped ----*- C++ -*-===//

#ifndef ACCC_RUNTIME_GUARD_MEMORYMAPS_H
#define ACCC_RUNTIME_GUARD_MEMORYMAPS_H

#include "Support/Span.h"

namespace accc::runtime {

/// The private, writable mapping with no file that holds \p Address; or an
/// empty one. Only those that were large when they were made are known.
Span findAnonymousMap(Int Address);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_GUARD_MEMORYMAPS_H
