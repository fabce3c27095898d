//===- Watches.h - Calls after which errno or a flag is tested --*- C++ -*-===//
//
//   errno = 0;                 errno = 0;
//   solve(a);          =>      ACCC_WATCH(name, 1) solve(a) ACCC_END_WATCH;
//   if (errno) ...             if (errno) ...
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_WATCHES_H
#define ACCC_REWRITE_WATCHES_H

#include "Rewrite/Editor.h"
#include "Rewrite/Text.h"

namespace accc::rewrite {

/// Returns what the file's header needs for it.
Lines markWatchedCalls(const frontend::Unit &U, Editor &Source);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_WATCHES_H
