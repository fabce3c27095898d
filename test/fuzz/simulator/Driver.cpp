//===- Driver.cpp - The OpenCL calls that the runtime makes ---------------===//
//
// Each command is done when its call returns. A call that is not here stops
// the program.
//
//===----------------------------------------------------------------------===//

#include "Simulator.h"

#include <CL/cl_icd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>

namespace accc::simulator {
namespace {

cl_icd_dispatch Calls;

/// The loader finds the calls through the first word of any handle.
struct Object {
  cl_icd_dispatch *Table = &Calls;
  std::atomic<int> References = 1;
};
struct Buffer : Object {
  char *Bytes;
  size_t Size;
  std::unique_ptr<void, decltype(&free)> Owned = {nullptr, free};
};
struct Event : Object {
  std::atomic<cl_int> Status = CL_COMPLETE;
};
struct Program : Object {
  std::string Source, Log;
  std::map<std::string, Code> Kernels;
};
struct Kernel : Object {
  Code Built;
  std::vector<std::array<char, 8>> Arguments;
};

Object Platform, Device;
std::mutex OneAtATime;

/// Converts to whichever handle a call returns.
struct Handle {
  void *Target;
  template <typename T> operator T *() const {
    return static_cast<T *>(Target);
  }
};

template <typename T> T &as(void *Opaque) { return *static_cast<T *>(Opaque); }

Handle made(void *Target, cl_int *Status) {
  if (Status)
    *Status = CL_SUCCESS;
  return {Target};
}

template <typename T> std::string bytesOf(T Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof(T)};
}
std::string text(const std::string &Words) { return Words + '\0'; }

using Facts = std::map<cl_uint, std::string>;

size_t limit(const char *Variable, size_t Usual) noexcept {
  const char *Text = std::getenv(Variable);
  return Text ? std::strtoul(Text, nullptr, 10) : Usual;
}

const size_t MostItems = limit("SIMULATED_GROUP_ITEMS", 1024),
             KernelItems = limit("SIMULATED_KERNEL_ITEMS", MostItems),
             LocalBytes = limit("SIMULATED_LOCAL_KIB", 48) << 10;
/// A GPU has memory of its own, and is weighed against the host's threads.
const bool IsGPU = limit("SIMULATED_GPU", 0);
const cl_device_type OwnType = IsGPU ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;

/// What is the same for all objects. Any other property is zero.
const Facts &fixedFacts() {
  static const Facts All = {
      {CL_PLATFORM_NAME, text("accc simulator")},
      {CL_PLATFORM_VERSION, text("OpenCL 1.2 accc simulator")},
      {CL_PLATFORM_EXTENSIONS, text("cl_khr_icd")},
      {CL_PLATFORM_ICD_SUFFIX_KHR, text("ACCC")},
      {CL_DEVICE_NAME, text("accc simulator")},
      {CL_DEVICE_VERSION, text("OpenCL 1.2 accc simulator")},
      {CL_DEVICE_EXTENSIONS, text("cl_khr_fp64 cl_khr_int64_base_atomics")},
      {CL_DEVICE_PLATFORM, bytesOf(&Platform)},
      {CL_DEVICE_TYPE, bytesOf(OwnType)},
      {CL_DEVICE_AVAILABLE, bytesOf(CL_TRUE)},
      {CL_DEVICE_COMPILER_AVAILABLE, bytesOf(CL_TRUE)},
      {CL_DEVICE_ENDIAN_LITTLE, bytesOf(CL_TRUE)},
      {CL_DEVICE_HOST_UNIFIED_MEMORY, bytesOf<cl_bool>(!IsGPU)},
      {CL_DEVICE_ADDRESS_BITS, bytesOf(64)},
      {CL_DEVICE_MEM_BASE_ADDR_ALIGN, bytesOf(1024)},
      {CL_DEVICE_MAX_COMPUTE_UNITS, bytesOf(3)},
      {CL_DEVICE_MAX_CONSTANT_ARGS, bytesOf(9)},
      {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, bytesOf(cl_ulong{64} << 10)},
      {CL_DEVICE_MAX_PARAMETER_SIZE, bytesOf(size_t{4096})},
      {CL_DEVICE_MAX_WORK_GROUP_SIZE, bytesOf(MostItems)},
      {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, bytesOf(3)},
      {CL_DEVICE_MAX_WORK_ITEM_SIZES,
       bytesOf(Extent{MostItems, MostItems, 64})},
      {CL_DEVICE_LOCAL_MEM_SIZE, bytesOf(LocalBytes)},
      {CL_DEVICE_GLOBAL_MEM_SIZE, bytesOf(cl_ulong{4} << 30)},
      {CL_DEVICE_MAX_MEM_ALLOC_SIZE, bytesOf(cl_ulong{1} << 30)},
      {CL_CONTEXT_DEVICES, bytesOf(&Device)},
      {CL_QUEUE_DEVICE, bytesOf(&Device)},
      {CL_KERNEL_WORK_GROUP_SIZE, bytesOf(KernelItems)}};
  return All;
}

cl_int answer(const std::string &Value, size_t Room, void *Out, size_t *Size) {
  if (Size)
    *Size = Value.size();
  if (Out) {
    std::memset(Out, 0, Room);
    Value.copy(static_cast<char *>(Out), Room);
  }
  return CL_SUCCESS;
}

const auto Describe = [](auto, cl_uint Name, size_t Room, void *Out,
                         size_t *Size) {
  auto Found = fixedFacts().find(Name);
  return answer(Found == fixedFacts().end() ? text("") : Found->second, Room,
                Out, Size);
};

cl_int listOne(Object &Only, auto *List, cl_uint *Count) {
  if (List)
    *List = Handle{&Only};
  if (Count)
    *Count = 1;
  return CL_SUCCESS;
}

const auto Await = [](cl_uint Count, const cl_event *Events) {
  for (cl_event Each : std::span(Events, Count))
    as<Event>(Each).Status.wait(CL_SUBMITTED);
  return CL_SUCCESS;
};

/// Does a command, given the last three arguments of its call.
cl_int perform(auto Command, cl_uint Count, const cl_event *Before,
               cl_event *Done) {
  Await(Count, Before);
  std::scoped_lock Lock(OneAtATime);
  Command();
  if (Done)
    *Done = Handle{new Event};
  return CL_SUCCESS;
}

char *bytesAt(cl_mem Memory, size_t Offset, size_t Size) {
  if (Offset + Size > as<Buffer>(Memory).Size) {
    std::fputs("a transfer passes the end of its buffer\n", stderr);
    std::abort();
  }
  return as<Buffer>(Memory).Bytes + Offset;
}

template <typename T> void setLifetime(auto &Retain, auto &Release) {
  Retain = [](auto Each) { return ++as<T>(Each).References, CL_SUCCESS; };
  Release = [](auto Each) {
    if (--as<T>(Each).References == 0)
      delete &as<T>(Each);
    return CL_SUCCESS;
  };
}

const auto Succeed = [](auto...) { return CL_SUCCESS; };

void addDeviceCalls() {
  Calls.clGetPlatformInfo = Describe;
  Calls.clGetDeviceInfo = Describe;
  Calls.clGetContextInfo = Describe;
  Calls.clGetCommandQueueInfo = Describe;
  Calls.clGetDeviceIDs = [](auto, cl_device_type Type, auto, auto List,
                            auto Count) {
    return Type & (OwnType | CL_DEVICE_TYPE_DEFAULT)
               ? listOne(Device, List, Count)
               : CL_DEVICE_NOT_FOUND;
  };
  Calls.clRetainDevice = Calls.clReleaseDevice = Succeed;
  Calls.clCreateContext = [](auto, auto, auto, auto, auto,
                             auto Status) -> cl_context {
    return made(new Object, Status);
  };
  Calls.clCreateCommandQueue = [](auto, auto, auto,
                                  auto Status) -> cl_command_queue {
    return made(new Object, Status);
  };
  setLifetime<Object>(Calls.clRetainContext, Calls.clReleaseContext);
  setLifetime<Object>(Calls.clRetainCommandQueue, Calls.clReleaseCommandQueue);
  Calls.clFlush = Calls.clFinish = Succeed;
}

void addEventCalls() {
  setLifetime<Event>(Calls.clRetainEvent, Calls.clReleaseEvent);
  Calls.clWaitForEvents = Await;
  Calls.clGetEventProfilingInfo = Describe;
  Calls.clGetEventInfo = [](cl_event Asked, auto, auto... Out) {
    return answer(bytesOf(as<Event>(Asked).Status.load()), Out...);
  };
  Calls.clCreateUserEvent = [](auto, auto Status) -> cl_event {
    return made(new Event{{}, CL_SUBMITTED}, Status);
  };
  Calls.clSetUserEventStatus = [](cl_event Changed, cl_int Status) {
    as<Event>(Changed).Status = Status;
    as<Event>(Changed).Status.notify_all();
    return CL_SUCCESS;
  };
  Calls.clEnqueueMarkerWithWaitList = Calls.clEnqueueBarrierWithWaitList =
      [](auto, auto... Order) { return perform([] {}, Order...); };
}

void addMemoryCalls() {
  setLifetime<Buffer>(Calls.clRetainMemObject, Calls.clReleaseMemObject);
  Calls.clCreateBuffer = [](auto, cl_mem_flags Flags, size_t Size, void *Host,
                            auto Status) -> cl_mem {
    auto *Fresh = new Buffer{{}, static_cast<char *>(Host), Size};
    if (!(Flags & CL_MEM_USE_HOST_PTR)) {
      Fresh->Owned.reset(std::aligned_alloc(128, (Size + 127) / 128 * 128));
      Fresh->Bytes = static_cast<char *>(Fresh->Owned.get());
      Host ? std::memcpy(Fresh->Bytes, Host, Size)
           : std::memset(Fresh->Bytes, Garbage, Size);
    }
    return made(Fresh, Status);
  };
  Calls.clEnqueueReadBuffer = [](auto, cl_mem From, auto, size_t At,
                                 size_t Size, void *To, auto... Order) {
    // A program sets it when its device is to fail.
    if (limit("SIMULATED_LOSS", 0))
      return cl_int{CL_OUT_OF_RESOURCES};
    return perform([&] { std::memmove(To, bytesAt(From, At, Size), Size); },
                   Order...);
  };
  Calls.clEnqueueWriteBuffer = [](auto, cl_mem To, auto, size_t At, size_t Size,
                                  const void *From, auto... Order) {
    return perform([&] { std::memmove(bytesAt(To, At, Size), From, Size); },
                   Order...);
  };
  Calls.clEnqueueCopyBuffer = [](auto Queue, cl_mem From, cl_mem To,
                                 size_t Begin, size_t At, size_t Size,
                                 auto... Order) {
    return Calls.clEnqueueWriteBuffer(Queue, To, CL_TRUE, At, Size,
                                      bytesAt(From, Begin, Size), Order...);
  };
  Calls.clEnqueueFillBuffer = [](auto, cl_mem To, const void *Pattern,
                                 size_t Width, size_t At, size_t Size,
                                 auto... Order) {
    auto Fill = [&] {
      for (size_t Done = 0; Done < Size; Done += Width)
        std::memcpy(bytesAt(To, At + Done, Width), Pattern, Width);
    };
    return perform(Fill, Order...);
  };
  Calls.clEnqueueMapBuffer = [](auto, cl_mem Memory, auto, auto, size_t At,
                                size_t Size, auto Count, auto Before, auto Done,
                                auto Status) -> void * {
    perform([] {}, Count, Before, Done);
    return made(bytesAt(Memory, At, Size), Status);
  };
  Calls.clEnqueueUnmapMemObject = [](auto, auto, auto, auto... Order) {
    return perform([] {}, Order...);
  };
}

void addProgramCalls() {
  setLifetime<Program>(Calls.clRetainProgram, Calls.clReleaseProgram);
  Calls.clCreateProgramWithSource = [](auto, cl_uint Count, const char **Texts,
                                       const size_t *Lengths,
                                       auto Status) -> cl_program {
    auto *Fresh = new Program;
    for (cl_uint I = 0; I < Count; ++I)
      Fresh->Source.append(Texts[I], Lengths && Lengths[I] ? Lengths[I]
                                                           : strlen(Texts[I]));
    return made(Fresh, Status);
  };
  Calls.clBuildProgram = [](cl_program Unbuilt, auto, auto, const char *Options,
                            auto, auto) {
    std::scoped_lock Lock(OneAtATime);
    auto &P = as<Program>(Unbuilt);
    P.Kernels = compile(P.Source, Options ? Options : "", P.Log);
    for (const auto &[Name, Built] : P.Kernels) {
      size_t Bytes = 0;
      for (std::span<char> Array : Built.LocalArrays)
        Bytes += Array.size();
      if (Bytes > LocalBytes || Built.RequiredSize[0] > MostItems)
        P.Log += Name + " does not fit the device\n";
    }
    return P.Log.empty() ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
  };
  Calls.clGetProgramBuildInfo = [](cl_program Asked, auto, auto, auto... Out) {
    return answer(text(as<Program>(Asked).Log), Out...);
  };
}

cl_int setArgument(cl_kernel Target, cl_uint Index, size_t Size,
                   const void *Value) {
  auto &K = as<Kernel>(Target);
  if (Index >= K.Arguments.size())
    return CL_INVALID_ARG_INDEX;
  size_t Wanted = K.Built.Parameters[Index];
  if (Size != (Wanted ? Wanted : sizeof(cl_mem)))
    return CL_INVALID_ARG_SIZE;
  if (const auto *Memory = static_cast<Buffer *const *>(Value);
      !Wanted && *Memory)
    Value = static_cast<const void *>(&(*Memory)->Bytes);
  std::memcpy(K.Arguments[Index].data(), Value, Size);
  return CL_SUCCESS;
}

cl_int launch(Kernel &K, cl_uint Axes, const size_t *Global,
              const size_t *Local, auto... Order) {
  Extent Groups = {1, 1, 1}, Items = {1, 1, 1};
  for (cl_uint Axis = 0; Axis < Axes; ++Axis) {
    Items[Axis] = Local ? Local[Axis] : 1;
    if (!Items[Axis] || !Global[Axis] || Global[Axis] % Items[Axis])
      return CL_INVALID_GLOBAL_WORK_SIZE;
    Groups[Axis] = Global[Axis] / Items[Axis];
  }
  if (Items[0] * Items[1] * Items[2] > KernelItems || Items[2] > 64 ||
      (K.Built.RequiredSize[0] && K.Built.RequiredSize != Items))
    return CL_INVALID_WORK_GROUP_SIZE;
  std::vector<void *> Addresses(K.Arguments.size());
  std::ranges::transform(K.Arguments, Addresses.begin(),
                         [](auto &Argument) { return Argument.data(); });
  return perform([&] { run(K.Built, Addresses.data(), Groups, Items); },
                 Order...);
}

void addKernelCalls() {
  setLifetime<Kernel>(Calls.clRetainKernel, Calls.clReleaseKernel);
  Calls.clCreateKernel = [](cl_program From, const char *Name,
                            auto Status) -> cl_kernel {
    auto *Fresh = new Kernel{{}, as<Program>(From).Kernels.at(Name)};
    Fresh->Arguments.resize(Fresh->Built.Parameters.size());
    return made(Fresh, Status);
  };
  Calls.clGetKernelWorkGroupInfo = [](auto Asked, auto, auto... Rest) {
    return Describe(Asked, Rest...);
  };
  Calls.clSetKernelArg = setArgument;
  Calls.clEnqueueNDRangeKernel = [](auto, cl_kernel Target, cl_uint Axes, auto,
                                    auto... Rest) {
    return launch(as<Kernel>(Target), Axes, Rest...);
  };
}

void refuse() {
  std::fputs("the simulator lacks an OpenCL call that was made\n", stderr);
  std::abort();
}

cl_int listPlatforms(cl_uint, cl_platform_id *List, cl_uint *Count) {
  std::fill_n(reinterpret_cast<void (**)()>(&Calls),
              sizeof(Calls) / sizeof(&refuse), refuse);
  addDeviceCalls();
  addEventCalls();
  addMemoryCalls();
  addProgramCalls();
  addKernelCalls();
  return listOne(Platform, List, Count);
}

} // namespace
} // namespace accc::simulator

// The loader asks for these two by name.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetPlatformInfo(cl_platform_id Asked, cl_platform_info Name,
                         size_t Room, void *Out, size_t *Size) {
  return accc::simulator::Describe(Asked, Name, Room, Out, Size);
}

void *clGetExtensionFunctionAddress(const char *Name) {
  if (std::strcmp(Name, "clIcdGetPlatformIDsKHR") != 0)
    return nullptr;
  return reinterpret_cast<void *>(accc::simulator::listPlatforms);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
