//===- Modules.h - The program and its shared libraries ---------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_MODULES_H
#define ACCC_RUNTIME_SUPPORT_MODULES_H

#include "Support/Span.h"

#include <vector>

namespace accc::runtime {

/// The readable segment of a module that holds \p Address; or an empty one.
Span findSegment(Int Address);

/// The same, of just the static data that can be written.
Span findVariables(Int Address);

/// The executable segments of all modules.
std::vector<Span> listCode();

/// What the thread-local data of all modules takes in each thread.
Int threadLocalBytes();

/// Whether some module calls for OpenCL's objects, by the names that it
/// imports.
bool importsOpenCLObjects();
/// Whether a module with directives was linked with -cuda, or calls one of
/// openacc.h's functions for CUDA.
bool asksForCuda();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_MODULES_H
