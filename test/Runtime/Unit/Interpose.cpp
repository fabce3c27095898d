//===- Interpose.cpp - Counting and failing the runtime's OpenCL calls ----===//
//
// These definitions come before the OpenCL loader's, and forward to them.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include <CL/cl.h>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <filesystem>
#include <optional>

namespace accc::test {

Counts Seen;
static std::atomic<Call> Failing = Call::None;
static std::atomic<int> SuccessesLeft = 0;
static bool ExtensionsHidden = false, KillsWriter = false;
static std::optional<size_t> MostGroupItems;

void failCalls(Call Kind, int Successes) {
  SuccessesLeft = Successes;
  Failing = Kind;
}

void hideDeviceExtensions() { ExtensionsHidden = true; }

void limitKernelGroups(size_t Items) { MostGroupItems = Items; }

void killWhileCaching() { KillsWriter = true; }

static bool fails(Call Kind) { return Failing == Kind && SuccessesLeft-- <= 0; }

} // namespace accc::test

using namespace accc::test;

#define REAL(Name)                                                             \
  [] {                                                                         \
    static void *const Next = dlsym(RTLD_NEXT, #Name);                         \
    return reinterpret_cast<decltype(&(Name))>(Next);                          \
  }()

cl_int clEnqueueWriteBuffer(cl_command_queue Queue, cl_mem Buffer,
                            cl_bool Blocking, size_t Offset, size_t Bytes,
                            const void *From, cl_uint Count,
                            const cl_event *Awaited, cl_event *Done) {
  if (fails(Call::Write))
    return CL_OUT_OF_RESOURCES;
  Seen.Events += Done != nullptr;
  Seen.Uploaded += long(Bytes);
  ++Seen.Transfers;
  return REAL(clEnqueueWriteBuffer)(Queue, Buffer, Blocking, Offset, Bytes,
                                    From, Count, Awaited, Done);
}

cl_int clEnqueueReadBuffer(cl_command_queue Queue, cl_mem Buffer,
                           cl_bool Blocking, size_t Offset, size_t Bytes,
                           void *To, cl_uint Count, const cl_event *Awaited,
                           cl_event *Done) {
  if (fails(Call::Read))
    return CL_OUT_OF_RESOURCES;
  Seen.Events += Done != nullptr;
  Seen.Downloaded += long(Bytes);
  ++Seen.Transfers;
  return REAL(clEnqueueReadBuffer)(Queue, Buffer, Blocking, Offset, Bytes, To,
                                   Count, Awaited, Done);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue Queue, cl_kernel Kernel,
                              cl_uint Dimensions, const size_t *Offset,
                              const size_t *Global, const size_t *Local,
                              cl_uint Count, const cl_event *Awaited,
                              cl_event *Done) {
  if (fails(Call::Launch))
    return CL_OUT_OF_RESOURCES;
  Seen.Events += Done != nullptr;
  ++Seen.Launches;
  return REAL(clEnqueueNDRangeKernel)(Queue, Kernel, Dimensions, Offset, Global,
                                      Local, Count, Awaited, Done);
}

cl_context clCreateContext(const cl_context_properties *Properties,
                           cl_uint Count, const cl_device_id *Devices,
                           void(CL_CALLBACK *Notify)(const char *, const void *,
                                                     size_t, void *),
                           void *Data, cl_int *Status) {
  if (!fails(Call::Start))
    return REAL(clCreateContext)(Properties, Count, Devices, Notify, Data,
                                 Status);
  *Status = CL_DEVICE_NOT_AVAILABLE;
  return nullptr;
}

cl_program clCreateProgramWithBinary(cl_context Context, cl_uint Count,
                                     const cl_device_id *Devices,
                                     const size_t *Lengths,
                                     const unsigned char **Binaries,
                                     cl_int *Each, cl_int *Status) {
  if (!fails(Call::Load))
    return REAL(clCreateProgramWithBinary)(Context, Count, Devices, Lengths,
                                           Binaries, Each, Status);
  *Status = CL_INVALID_BINARY;
  return nullptr;
}

cl_mem clCreateBuffer(cl_context Context, cl_mem_flags Flags, size_t Bytes,
                      void *Host, cl_int *Status) {
  ++Seen.Buffers;
  if (!fails(Call::Allocate))
    return REAL(clCreateBuffer)(Context, Flags, Bytes, Host, Status);
  *Status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

// OpenCL 3.0's call, which our headers' version does not declare.
// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage)
extern "C" cl_mem clCreateBufferWithProperties(cl_context Context,
                                               const cl_ulong *Properties,
                                               cl_mem_flags Flags, size_t Bytes,
                                               void *Host, cl_int *Status) {
  ++Seen.Buffers;
  if (!fails(Call::Allocate))
    return REAL(clCreateBufferWithProperties)(Context, Properties, Flags, Bytes,
                                              Host, Status);
  *Status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_program clCreateProgramWithSource(cl_context Context, cl_uint Count,
                                     const char **Pieces, const size_t *Lengths,
                                     cl_int *Status) {
  ++Seen.Compilations;
  return REAL(clCreateProgramWithSource)(Context, Count, Pieces, Lengths,
                                         Status);
}

cl_int clBuildProgram(cl_program Program, cl_uint Count,
                      const cl_device_id *Devices, const char *Options,
                      void(CL_CALLBACK *Done)(cl_program, void *), void *Data) {
  if (fails(Call::Build))
    return CL_BUILD_PROGRAM_FAILURE;
  Seen.InexactBuilds +=
      !std::strstr(Options, "-cl-fp32-correctly-rounded-divide-sqrt");
  return REAL(clBuildProgram)(Program, Count, Devices, Options, Done, Data);
}

cl_int clGetDeviceInfo(cl_device_id Device, cl_device_info Name, size_t Bytes,
                       void *Value, size_t *Size) {
  if (ExtensionsHidden && Name == CL_DEVICE_EXTENSIONS)
    Name = CL_DEVICE_NAME;
  return REAL(clGetDeviceInfo)(Device, Name, Bytes, Value, Size);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel Kernel, cl_device_id Device,
                                cl_kernel_work_group_info Name, size_t Bytes,
                                void *Value, size_t *Size) {
  cl_int Status =
      REAL(clGetKernelWorkGroupInfo)(Kernel, Device, Name, Bytes, Value, Size);
  if (MostGroupItems && Name == CL_KERNEL_WORK_GROUP_SIZE && Value)
    *static_cast<size_t *>(Value) = *MostGroupItems;
  return Status;
}

cl_int clSetKernelArg(cl_kernel Kernel, cl_uint Index, size_t Bytes,
                      const void *Value) {
  if (fails(Call::Argument))
    return CL_INVALID_ARG_SIZE;
  ++Seen.Arguments;
  return REAL(clSetKernelArg)(Kernel, Index, Bytes, Value);
}

cl_int clFinish(cl_command_queue Queue) {
  ++Seen.Waits;
  cl_int Status = REAL(clFinish)(Queue);
  return fails(Call::Wait) ? CL_OUT_OF_RESOURCES : Status;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue Queue, cl_uint Count,
                                   const cl_event *Awaited, cl_event *Done) {
  Seen.Events += Done != nullptr;
  return REAL(clEnqueueMarkerWithWaitList)(Queue, Count, Awaited, Done);
}

cl_event clCreateUserEvent(cl_context Context, cl_int *Status) {
  ++Seen.Events;
  return REAL(clCreateUserEvent)(Context, Status);
}

cl_int clRetainEvent(cl_event Event) {
  ++Seen.Events;
  return REAL(clRetainEvent)(Event);
}

cl_int clReleaseEvent(cl_event Event) {
  --Seen.Events;
  return REAL(clReleaseEvent)(Event);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int rename(const char *From, const char *To) noexcept {
  if (KillsWriter &&
      std::string_view(To).find("accc-program-") != std::string_view::npos) {
    std::error_code Ignored;
    std::filesystem::resize_file(
        From, std::filesystem::file_size(From, Ignored) / 2, Ignored);
    std::raise(SIGKILL);
  }
  return REAL(rename)(From, To);
}

cl_int clWaitForEvents(cl_uint Count, const cl_event *Awaited) {
  ++Seen.EventWaits;
  return REAL(clWaitForEvents)(Count, Awaited);
}
