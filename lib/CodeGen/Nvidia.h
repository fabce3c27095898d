//===- Nvidia.h - What only NVIDIA's GPUs can do ----------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_NVIDIA_H
#define ACCC_CODEGEN_NVIDIA_H

namespace accc::codegen {

// Definitions for the builtins of the same names. ACCC_NVIDIA is the device's
// compute capability, as in 90. Other devices get a plain stand-in, or skip the
// code that would use one.
extern const char *const ShuffleMacros;
extern const char *const FenceMacros;
extern const char *const MatrixMacros;
extern const char *const CopyMacros;

} // namespace accc::codegen

#endif // ACCC_CODEGEN_NVIDIA_H
