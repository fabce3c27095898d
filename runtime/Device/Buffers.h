//===- Buffers.h - Buffers that kernels reach by address --------*- C++ -*-===//
//
// A kernel may load the address of a buffer that is none of its arguments. Some
// drivers keep such a buffer in the device's memory only if it was made for
// that, and if the kernel declares it.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_BUFFERS_H
#define ACCC_RUNTIME_DEVICE_BUFFERS_H

#include "Device/DeviceInfo.h"

#include <span>

namespace accc::runtime {

/// A buffer in the device's own memory. \p Name is for messages.
cl_mem createBuffer(const DeviceInfo &Info, cl_context Context, Int Bytes,
                    const char *Name);

/// Until the next call, \p Kernel may reach the buffers at \p Addresses.
void declareBuffers(const DeviceInfo &Info, cl_kernel Kernel,
                    std::span<const Int> Addresses);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_BUFFERS_H
