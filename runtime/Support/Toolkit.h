//===- Toolkit.h - The libraries of the CUDA toolkit ------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_TOOLKIT_H
#define ACCC_RUNTIME_SUPPORT_TOOLKIT_H

#include <string>

namespace accc::runtime {

/// A handle for dlsym, or null. It looks where the loader does, beside the
/// program's libcudart, and in CUDA_HOME, CUDA_PATH and /usr/local/cuda.
void *openToolkitLibrary(const std::string &Name);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_TOOLKIT_H
