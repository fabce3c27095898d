//===- Checks.h - The macros of checked kernels -----------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_OPENCL_CHECKS_H
#define ACCC_CODEGEN_OPENCL_CHECKS_H

#include <string>

namespace accc::codegen {

/// What Schedule/Checks.h asks for, with and without -DACCC_CHECKED.
std::string checkMacros();

} // namespace accc::codegen

#endif // ACCC_CODEGEN_OPENCL_CHECKS_H
