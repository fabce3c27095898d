//===- Loader.h - CUDA's functions, found at run time -----------*- C++ -*-===//
//
// accc builds without the toolkit, so the few types and numbers of its driver
// API that are needed stand here.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_CUDA_LOADER_H
#define ACCC_RUNTIME_CUDA_LOADER_H

#include "Support/Messages.h"

namespace accc::runtime::cuda {

using CUcontext = struct OpaqueContext *;
using CUstream = struct OpaqueStream *;
using CUevent = struct OpaqueEvent *;
using CUmodule = struct OpaqueModule *;
using CUfunction = struct OpaqueFunction *;
using CUgraph = struct OpaqueGraph *;
using CUgraphNode = struct OpaqueNode *;
using CUgraphExec = struct OpaqueExecutable *;
using NvrtcProgram = struct OpaqueProgram *;

// The sizes are those of C's enums.
// NOLINTBEGIN(performance-enum-size)
enum class Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  DeviceUnavailable = 46,
  NotReady = 600
};
enum class DeviceAttribute : int {
  MostThreads = 1,
  SharedBytes = 8,
  Multiprocessors = 16,
  Integrated = 18,
  CapabilityMajor = 75,
  CapabilityMinor = 76,
  CostOfDoubles = 87
};
enum class PointerAttribute : int {
  MemoryType = 2,
  IsManaged = 8,
  DeviceOrdinal = 9,
  RangeStart = 11,
  RangeSize = 12
};
enum class FunctionAttribute : int { MostThreads = 0 };
enum class Limit : int { PrintfBytes = 1 };
// NOLINTEND(performance-enum-size)

constexpr unsigned DeviceMemoryType = 2, EventWithoutTiming = 2;

struct KernelNode {
  CUfunction Function;
  unsigned Groups[3], Items[3];
  unsigned SharedBytes = 0;
  void **Arguments = nullptr;
  void *Unused[3] = {};
};

/// cuInit is Cu.Init, and nvrtcVersion is Nvrtc.Version.
struct DriverFunctions {
#define DRIVER(Name, Suffix, ...) Status (*Name)(__VA_ARGS__) = nullptr;
#define COMPILER(...)
#include "CUDA/Functions.def"
};
struct CompilerFunctions {
#define DRIVER(...)
#define COMPILER(Name, ...) int (*Name)(__VA_ARGS__) = nullptr;
#include "CUDA/Functions.def"
};
extern DriverFunctions Cu;
extern CompilerFunctions Nvrtc;

/// Whether the machine has libcuda.
bool isDriverInstalled();
/// Fills Cu. Returns the driver's version, as in 13000. Throws a fault that
/// names what is missing or too old, as does the next.
int openDriver();
/// Fills Nvrtc, from a release up to \p LatestMajor. Returns its version.
std::string openCompiler(int LatestMajor);

/// \p Name, which may be null, is that of a variable or a kernel.
Fault faultOf(Status Result, const char *Call, const char *Name = nullptr);

inline void check(Status Result, const char *Call, const char *Name = nullptr) {
  if (Result != Status::Success)
    throw faultOf(Result, Call, Name);
}

} // namespace accc::runtime::cuda

#endif // ACCC_RUNTIME_CUDA_LOADER_H
