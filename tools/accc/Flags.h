//===- Flags.h - The flags that are accc's own ------------------*- C++ -*-===//

#ifndef ACCC_TOOL_FLAGS_H
#define ACCC_TOOL_FLAGS_H

#include "Options.h"

namespace accc::tool {

/// If the word at \p Next is such a flag, applies it and moves past it.
llvm::Expected<bool> readOwnFlag(llvm::ArrayRef<const char *> Words,
                                 unsigned &Next, Options &Opts);

void printHelp(llvm::raw_ostream &Out);

/// What --acc-dump takes, in the order of the pipeline.
std::vector<llvm::StringRef> dumpNames();

} // namespace accc::tool

#endif // ACCC_TOOL_FLAGS_H
