//===- Handles.h - A driver's objects, seen from outside --------*- C++ -*-===//
//
// Only the driver that made a handle knows what it points to. The interop
// functions hand buffers and queues to the user as they are.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DRIVER_HANDLES_H
#define ACCC_RUNTIME_DRIVER_HANDLES_H

namespace accc::runtime::driver {

using Buffer = struct OpaqueBuffer *;
using Event = struct OpaqueEvent *;
/// Its commands run in order.
using Queue = struct OpaqueQueue *;
/// Kernels that were built together.
using Module = struct OpaqueModule *;
/// It keeps its arguments from launch to launch, and its module alive.
using Kernel = struct OpaqueKernel *;

} // namespace accc::runtime::driver

#endif // ACCC_RUNTIME_DRIVER_HANDLES_H
