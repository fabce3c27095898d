//===- Launcher.h - The functions that run a plan ---------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_LAUNCHER_H
#define ACCC_CODEGEN_LAUNCHER_H

#include "Schedule/Plan.h"

namespace accc::codegen {

/// The function Symbol_launch, after the tables and functions that it needs.
std::string printLauncher(const ir::Region &R, const schedule::Plan &P,
                          const std::string &Symbol);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_LAUNCHER_H
