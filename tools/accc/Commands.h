//===- Commands.h - Command lines for the compilers -------------*- C++ -*-===//

#ifndef ACCC_TOOL_COMMANDS_H
#define ACCC_TOOL_COMMANDS_H

#include "Options.h"

namespace accc::tool {

/// A folder beside the one that holds this program.
std::string installed(llvm::StringRef Folder);

/// NAME=VALUE for each macro that accc defines.
std::vector<std::string> definedMacros(const Options &Opts);

/// How accc itself reads \p Source.
std::vector<std::string> readingCommand(const Options &Opts,
                                        const HostArgument &Source);

bool hostIsClang(const Options &Opts);

/// Takes -include and -include-pch out of the host compiler's flags.
void dropForcedHeaders(Options &Opts);

/// Runs the host compiler on the arguments of \p Opts. Returns its exit status.
/// With \p OutputFile, its standard output goes there.
llvm::Expected<int> runHostCompiler(const Options &Opts,
                                    llvm::StringRef OutputFile = {});

} // namespace accc::tool

#endif // ACCC_TOOL_COMMANDS_H
