//===- Links.h - How kernels follow the host's addresses --------*- C++ -*-===//

#ifndef ACCC_CODEGEN_OPENCL_LINKS_H
#define ACCC_CODEGEN_OPENCL_LINKS_H

#include <string>

namespace accc::codegen {

/// They need the macros of checked kernels.
std::string linkMacros();

} // namespace accc::codegen

#endif // ACCC_CODEGEN_OPENCL_LINKS_H
