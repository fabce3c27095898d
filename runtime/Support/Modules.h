//===- Modules.h - The program and its shared libraries ---------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_MODULES_H
#define ACCC_RUNTIME_SUPPORT_MODULES_H

#include "Support/Span.h"

namespace accc::runtime {

/// The readable segment of a module that holds \p Address; or an empty one.
Span findSegment(Int Address);

/// Whether some module calls for OpenCL's objects, by the names that it
/// imports.
bool importsOpenCLObjects();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_MODULES_H
