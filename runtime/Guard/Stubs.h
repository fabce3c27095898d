//===- Stubs.h - Code that takes the place of an import ---------*- C++ -*-===//

#ifndef ACCC_RUNTIME_GUARD_STUBS_H
#define ACCC_RUNTIME_GUARD_STUBS_H

#include "Guard/Call.h"

namespace accc::runtime {

// Each returns an address to call in place of \p Real, or 0 if there is no
// more. \p Name must last. They are for the start of the program alone.

Int makeWrapper(Int Real, const char *Name, const Wrapper &How);
/// It switches residency off, and then jumps on with the registers and the
/// stack as they were. So it suits any function, even dlopen or vfork.
Int makeTrap(Int Real, const char *Name);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_GUARD_STUBS_H
