//===- HostPrinter.h - A launcher as C --------------------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_HOSTPRINTER_H
#define ACCC_CODEGEN_HOSTPRINTER_H

#include "Schedule/Plan.h"

namespace accc::codegen {

/// The function \p Name, in the part of GNU C89 that is also C++.
std::string printLauncher(const ir::Region &R, const schedule::Plan &P,
                          const std::string &Name);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_HOSTPRINTER_H
