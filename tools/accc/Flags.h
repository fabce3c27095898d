//===- Flags.h - The flags that are accc's own ------------------*- C++ -*-===//

#ifndef ACCC_TOOL_FLAGS_H
#define ACCC_TOOL_FLAGS_H

#include "Options.h"

namespace accc::tool {

enum class Form {
  Bare,     ///< `-flag`
  Valued,   ///< `-flag=value`, `-flag:value` or `-flag value`
  Optional, ///< `-flag` or `-flag=value`
  Prefix,   ///< Anything that begins so.
};

/// If the word at \p Next is the flag \p Name, moves past it and returns its
/// value.
std::optional<llvm::StringRef> takeFlag(llvm::ArrayRef<const char *> Words,
                                        unsigned &Next, llvm::StringRef Name,
                                        Form Syntax);

/// If the word at \p Next is such a flag, applies it and moves past it.
llvm::Expected<bool> readOwnFlag(llvm::ArrayRef<const char *> Words,
                                 unsigned &Next, Options &Opts);

void printHelp(llvm::raw_ostream &Out);

/// What --acc-dump takes, in the order of the pipeline.
std::vector<llvm::StringRef> dumpNames();

} // namespace accc::tool

#endif // ACCC_TOOL_FLAGS_H
