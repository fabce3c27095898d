//===- Version.h - Refusing code from another version of accc ---*- C++ -*-===//

#ifndef ACCC_RUNTIME_API_VERSION_H
#define ACCC_RUNTIME_API_VERSION_H

#include "accc_runtime.h"

namespace accc::runtime {

[[noreturn]] void stopForVersion(const accc_directive *Directive);

/// Comes before any other use of \p Directive, or of what is passed with it.
inline void requireVersion(const accc_directive *Directive) {
  if (Directive->version != ACCC_INTERFACE)
    stopForVersion(Directive);
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_API_VERSION_H
