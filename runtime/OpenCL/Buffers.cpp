//===- Buffers.cpp - OpenCL's buffers -------------------------------------===//
//
// A kernel may load the address of a buffer that is none of its arguments. Some
// drivers keep such a buffer in the device's memory only if it was made for
// that, and if the kernel declares it.
//
//===----------------------------------------------------------------------===//

#include "OpenCL/OpenCLDriver.h"

namespace accc::runtime::opencl {

namespace {

// Of cl_ext_buffer_device_address and cl_intel_unified_shared_memory, which
// older headers lack.
constexpr cl_ulong FixedAddressProperty = 0x5000;
constexpr cl_uint ReachedAddresses = 0x5002;
constexpr cl_uint ReachesDeviceAllocations = 0x4201;

using Allocate = void *(cl_context, cl_device_id, const cl_ulong *, size_t,
                        cl_uint, cl_int *);
using Free = cl_int(cl_context, void *);

template <typename Function>
Function *require(Function *Found, const char *Name) {
  if (!Found)
    throw Fault(concat("OpenCL lacks ", Name));
  return Found;
}

template <typename Function>
Function *ofDriver(cl_platform_id Platform, const char *Name) {
  return require(reinterpret_cast<Function *>(
                     Cl.GetExtensionFunctionAddressForPlatform(Platform, Name)),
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

} // namespace

cl_mem OpenCLDriver::createBuffer(cl_mem_flags Flags, Int Bytes, void *Host,
                                  const char *Name) {
  return create(Cl.CreateBuffer, "clCreateBuffer", Name, Context, Flags, Bytes,
                Host);
}

cl_mem OpenCLDriver::createOverAllocation(Int Bytes, const char *Name) {
  constexpr cl_uint Alignment = 128;
  constexpr const char *Call = "clDeviceMemAllocINTEL";
  auto Memory = std::make_unique<Allocation>(
      ofDriver<Free>(Platform, "clMemFreeINTEL"), Context);
  Memory->Address = create(ofDriver<Allocate>(Platform, Call), Call, Name,
                           Context, Handle, nullptr, Bytes, Alignment);
  cl_mem Buffer = createBuffer(CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, Bytes,
                               Memory->Address, Name);
  Cl.SetMemObjectDestructorCallback(
      Buffer, [](cl_mem, void *Old) { delete static_cast<Allocation *>(Old); },
      Memory.release());
  return Buffer;
}

driver::Buffer OpenCLDriver::allocate(Int Bytes, const char *Name) {
  cl_mem Buffer = nullptr;
  if (Indirect == Indirection::IntelAllocations) {
    Buffer = createOverAllocation(Bytes, Name);
  } else if (Indirect == Indirection::ListedAddresses) {
    const cl_mem_properties Properties[] = {FixedAddressProperty, CL_TRUE, 0};
    Buffer = create(
        require(Cl.CreateBufferWithProperties, "clCreateBufferWithProperties"),
        "clCreateBuffer", Name, Context, Properties, CL_MEM_READ_WRITE, Bytes,
        nullptr);
  } else {
    Buffer = createBuffer(CL_MEM_READ_WRITE, Bytes, nullptr, Name);
  }
  return reinterpret_cast<driver::Buffer>(Buffer);
}

OwnedBuffer OpenCLDriver::allocateWith(std::span<const char> Contents) {
  return own(createBuffer(CL_MEM_COPY_HOST_PTR, std::ssize(Contents),
                          const_cast<char *>(Contents.data()), nullptr));
}

OwnedBuffer OpenCLDriver::wrap(Span Bytes, bool Written, const char *Name) {
  cl_mem_flags Access = Written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
  return own(createBuffer(Access | CL_MEM_USE_HOST_PTR, Bytes.size(),
                          toPointer(Bytes.Begin), Name));
}

PinnedMemory OpenCLDriver::pin(driver::Queue On, Int Bytes) {
  OwnedBuffer Buffer = own(createBuffer(
      CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, Bytes, nullptr, nullptr));
  void *Memory =
      create(Cl.EnqueueMapBuffer, "clEnqueueMapBuffer", nullptr, native(On),
             native(Buffer), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, Bytes, 0,
             nullptr, nullptr);
  return {std::move(Buffer), static_cast<char *>(Memory)};
}

bool OpenCLDriver::release(driver::Buffer Old) {
  return Cl.ReleaseMemObject(native(Old)) == CL_SUCCESS;
}

void OpenCLDriver::declareBuffers(driver::Kernel Code,
                                  std::span<const Int> Addresses) {
  if (Indirect == Indirection::Undeclared || Addresses.empty())
    return;
  constexpr const char *Call = "clSetKernelExecInfo";
  auto *Declare = require(Cl.SetKernelExecInfo, Call);
  const cl_bool Yes = CL_TRUE;
  check(Indirect == Indirection::IntelAllocations
            ? Declare(native(Code), ReachesDeviceAllocations, sizeof Yes, &Yes)
            : Declare(native(Code), ReachedAddresses, Addresses.size_bytes(),
                      Addresses.data()),
        Call);
}

} // namespace accc::runtime::opencl
