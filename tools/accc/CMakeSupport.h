//===- CMakeSupport.h - Being found by find_package(OpenACC) ----*- C++ -*-===//
//
// CMake 3.25's FindOpenACC tries no flag for a compiler that it takes for
// Clang, and no prefix path can override one of its own modules. Only a package
// in the build's CMAKE_FIND_PACKAGE_REDIRECTS_DIR can. So accc puts its package
// there when CMake first probes it.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_TOOL_CMAKESUPPORT_H
#define ACCC_TOOL_CMAKESUPPORT_H

#include "Options.h"

namespace accc::tool {

/// Does nothing unless \p Opts are those of CMake's probe.
llvm::Error offerPackageToCMake(const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_CMAKESUPPORT_H
