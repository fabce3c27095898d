//===- Commands.h - Command lines for Clang and the host compiler -*- C++
//-*-===//

#ifndef ACCC_TOOL_COMMANDS_H
#define ACCC_TOOL_COMMANDS_H

#include "Options.h"

namespace accc::tool {

/// NAME=VALUE for each macro that accc defines.
std::vector<std::string> definedMacros(const Options &Opts);

/// How accc itself reads \p Source.
std::vector<std::string> readingCommand(const Options &Opts,
                                        const HostArgument &Source);

bool hostIsClang(const Options &Opts);

/// Runs the host compiler on the arguments of \p Opts. Returns its exit status.
llvm::Expected<int> runHostCompiler(const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_COMMANDS_H
