//===- Buffers.cpp - Buffers that kernels reach by address ----------------===//

#include "Device/Buffers.h"

#include <dlfcn.h>

namespace accc::runtime {

namespace {

// Of cl_ext_buffer_device_address and cl_intel_unified_shared_memory, which
// older headers lack.
constexpr cl_ulong FixedAddressProperty = 0x5000;
constexpr cl_uint ReachedAddresses = 0x5002;
constexpr cl_uint ReachesDeviceAllocations = 0x4201;

using CreateWithProperties = cl_mem(cl_context, const cl_ulong *, cl_mem_flags,
                                    size_t, void *, cl_int *);
using SetExecInfo = cl_int(cl_kernel, cl_uint, size_t, const void *);
using Allocate = void *(cl_context, cl_device_id, const cl_ulong *, size_t,
                        cl_uint, cl_int *);
using Free = cl_int(cl_context, void *);

template <typename Function> Function *require(void *Found, const char *Name) {
  if (!Found)
    throw Fault(concat("OpenCL lacks ", Name));
  return reinterpret_cast<Function *>(Found);
}

/// A loader of OpenCL 1.2 has no later function to link with.
template <typename Function> Function *ofLoader(const char *Name) {
  return require<Function>(dlsym(RTLD_DEFAULT, Name), Name);
}

template <typename Function>
Function *ofDriver(const DeviceInfo &Info, const char *Name) {
  return require<Function>(
      clGetExtensionFunctionAddressForPlatform(Info.PlatformHandle, Name),
      Name);
}

/// Memory of the device alone: the driver neither shares nor migrates it.
struct Allocation {
  Free *Release;
  cl_context Context;
  void *Address = nullptr;

  ~Allocation() {
    if (Address)
      Release(Context, Address);
  }
};

cl_mem createOverAllocation(const DeviceInfo &Info, cl_context Context,
                            Int Bytes, const char *Name) {
  constexpr cl_uint Alignment = 128;
  cl_int Status = CL_SUCCESS;
  auto Memory = std::make_unique<Allocation>(
      ofDriver<Free>(Info, "clMemFreeINTEL"), Context);
  Memory->Address = ofDriver<Allocate>(Info, "clDeviceMemAllocINTEL")(
      Context, Info.Handle(), nullptr, Bytes, Alignment, &Status);
  check(Status, "clDeviceMemAllocINTEL", Name);
  cl_mem Buffer =
      clCreateBuffer(Context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, Bytes,
                     Memory->Address, &Status);
  check(Status, "clCreateBuffer", Name);
  clSetMemObjectDestructorCallback(
      Buffer, [](cl_mem, void *Old) { delete static_cast<Allocation *>(Old); },
      Memory.release());
  return Buffer;
}

} // namespace

cl_mem createBuffer(const DeviceInfo &Info, cl_context Context, Int Bytes,
                    const char *Name) {
  if (Info.Reach == Indirection::IntelAllocations)
    return createOverAllocation(Info, Context, Bytes, Name);
  cl_int Status = CL_SUCCESS;
  cl_mem Buffer = nullptr;
  if (Info.Reach == Indirection::ListedAddresses) {
    const cl_ulong Properties[] = {FixedAddressProperty, CL_TRUE, 0};
    Buffer = ofLoader<CreateWithProperties>("clCreateBufferWithProperties")(
        Context, Properties, CL_MEM_READ_WRITE, Bytes, nullptr, &Status);
  } else {
    Buffer =
        clCreateBuffer(Context, CL_MEM_READ_WRITE, Bytes, nullptr, &Status);
  }
  check(Status, "clCreateBuffer", Name);
  return Buffer;
}

void declareBuffers(const DeviceInfo &Info, cl_kernel Kernel,
                    std::span<const Int> Addresses) {
  if (Info.Reach == Indirection::Undeclared || Addresses.empty())
    return;
  constexpr const char *Name = "clSetKernelExecInfo";
  static SetExecInfo *const Declare = ofLoader<SetExecInfo>(Name);
  const cl_bool Yes = CL_TRUE;
  check(Info.Reach == Indirection::IntelAllocations
            ? Declare(Kernel, ReachesDeviceAllocations, sizeof Yes, &Yes)
            : Declare(Kernel, ReachedAddresses, Addresses.size_bytes(),
                      Addresses.data()),
        Name);
}

} // namespace accc::runtime
