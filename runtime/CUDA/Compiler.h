//===- Compiler.h - From a kernel's text to a binary, by NVRTC --*- C++ -*-===//

#ifndef ACCC_RUNTIME_CUDA_COMPILER_H
#define ACCC_RUNTIME_CUDA_COMPILER_H

#include "Driver/Driver.h"

namespace accc::runtime::cuda {

/// \p Source as CUDA C++ for the device of \p Info, with the user's lines.
ModuleSource asCuda(const ModuleSource &Source, const DeviceInfo &Info);
/// Its CUBIN. This needs no device. A fault has the compiler's log.
std::string compileToBinary(const ModuleSource &Adapted);

} // namespace accc::runtime::cuda

#endif // ACCC_RUNTIME_CUDA_COMPILER_H
