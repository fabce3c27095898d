//===- CudaToolkit.h - What -cuda and -cudalib add to a command -*- C++ -*-===//

#ifndef ACCC_TOOL_CUDATOOLKIT_H
#define ACCC_TOOL_CUDATOOLKIT_H

#include "Options.h"

namespace accc::tool {

/// Adds the libraries that the value of -cudalib names; with none, the usual
/// ones. Returns false if a name is not known.
bool appendCudaLibraries(llvm::StringRef List,
                         std::vector<std::string> &Libraries);

/// Under -cuda or -acc, looks in the folder that CUDA_HOME or CUDA_PATH names;
/// or else in that of nvcc, or in /usr/local/cuda. Many makefiles give -cuda
/// for no reason, so only -cudalib makes it an error to find nothing.
llvm::Error findCudaToolkit(Options &Opts);

std::vector<std::string> cudaHeaderFlags(const Options &Opts);
std::vector<std::string> cudaLinkFlags(const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_CUDATOOLKIT_H
