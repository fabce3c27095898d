//===- HostAccesses.h - Host code that touches resident data ----*- C++ -*-===//
//
// For ACCC_VERIFY to see the host read a stale value, in a function whose own
// directives keep `a` on the device,
//
//   x = a[i];     becomes     x = (ACCC_HOST_READ(a[i]), a[i]);
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_HOSTACCESSES_H
#define ACCC_REWRITE_HOSTACCESSES_H

#include "Rewrite/Editor.h"

namespace accc::rewrite {

void markHostAccesses(const frontend::Unit &U, Editor &Source);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_HOSTACCESSES_H
