//===- NvidiaFlags.h - nvc's and pgcc's flags for the host ------*- C++ -*-===//

#ifndef ACCC_TOOL_NVIDIAFLAGS_H
#define ACCC_TOOL_NVIDIAFLAGS_H

#include "Options.h"

namespace accc::tool {

/// If the word \p Next is a flag of nvc or pgcc that the host compiler would
/// refuse or misread, passes on what stands for it, and moves \p Next past it.
bool readNvidiaFlag(llvm::ArrayRef<const char *> Words, unsigned &Next,
                    Options &Opts);

/// Once the host compiler is known.
void dropFlagsThatNeedClang(Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_NVIDIAFLAGS_H
