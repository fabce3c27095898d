//===- Interpose.cpp - Counting and failing the runtime's OpenCL calls ----===//
//
// These definitions come before the OpenCL loader's, and forward to them.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include <CL/cl.h>
#include <dlfcn.h>

namespace accc::test {

Counts Seen;
static std::atomic<Call> Failing = Call::None;
static std::atomic<int> SuccessesLeft = 0;
static bool ExtensionsHidden = false;

void failCalls(Call Kind, int Successes) {
  SuccessesLeft = Successes;
  Failing = Kind;
}

void hideDeviceExtensions() { ExtensionsHidden = true; }

static bool fails(Call Kind) { return Failing == Kind && SuccessesLeft-- <= 0; }

} // namespace accc::test

using namespace accc::test;

#define REAL(Name) reinterpret_cast<decltype(&(Name))>(dlsym(RTLD_NEXT, #Name))

cl_int clEnqueueWriteBuffer(cl_command_queue Queue, cl_mem Buffer,
                            cl_bool Blocking, size_t Offset, size_t Bytes,
                            const void *From, cl_uint Count,
                            const cl_event *Awaited, cl_event *Done) {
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
  ++Seen.Launches;
  return REAL(clEnqueueNDRangeKernel)(Queue, Kernel, Dimensions, Offset, Global,
                                      Local, Count, Awaited, Done);
}

cl_mem clCreateBuffer(cl_context Context, cl_mem_flags Flags, size_t Bytes,
                      void *Host, cl_int *Status) {
  if (!fails(Call::Allocate))
    return REAL(clCreateBuffer)(Context, Flags, Bytes, Host, Status);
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
  return REAL(clBuildProgram)(Program, Count, Devices, Options, Done, Data);
}

cl_int clGetDeviceInfo(cl_device_id Device, cl_device_info Name, size_t Bytes,
                       void *Value, size_t *Size) {
  if (ExtensionsHidden && Name == CL_DEVICE_EXTENSIONS)
    Name = CL_DEVICE_NAME;
  return REAL(clGetDeviceInfo)(Device, Name, Bytes, Value, Size);
}
