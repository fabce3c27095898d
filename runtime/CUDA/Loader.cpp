//===- Loader.cpp - CUDA's functions, found at run time -------------------===//

#include "CUDA/Loader.h"
#include "Support/Toolkit.h"

#include <dlfcn.h>

namespace accc::runtime::cuda {

DriverFunctions Cu;
CompilerFunctions Nvrtc;

constexpr int OldestMajor = 12;
constexpr const char *DriverLibrary = "libcuda.so.1";

template <typename Function>
static void find(void *Library, Function *&Slot, const char *Name) {
  Slot = reinterpret_cast<Function *>(dlsym(Library, Name));
  if (!Slot)
    throw Fault(concat("CUDA's libraries lack ", Name));
}

bool isDriverInstalled() { return dlopen(DriverLibrary, RTLD_LAZY); }

int openDriver() {
  void *Library = dlopen(DriverLibrary, RTLD_LAZY);
  if (!Library)
    throw Fault(concat(DriverLibrary, ", of NVIDIA's driver, is not found"));
  Status (*GetVersion)(int *) = nullptr;
  find(Library, GetVersion, "cuDriverGetVersion");
  int Version = 0;
  if (GetVersion(&Version) == Status::Success && Version < 1000 * OldestMajor)
    throw Fault(concat("NVIDIA's driver is for CUDA ", Version / 1000, ".",
                       Version % 1000 / 10, ", and accc needs ", OldestMajor,
                       ".0 or later"));
#define DRIVER(Name, Suffix, ...) find(Library, Cu.Name, "cu" #Name Suffix);
#define COMPILER(...)
#include "CUDA/Functions.def"
  return Version;
}

std::string openCompiler(int LatestMajor) {
  for (int Major = LatestMajor; Major >= OldestMajor; --Major) {
    void *Library = openToolkitLibrary(concat("libnvrtc.so.", Major));
    if (!Library)
      continue;
#define DRIVER(...)
#define COMPILER(Name, ...) find(Library, Nvrtc.Name, "nvrtc" #Name);
#include "CUDA/Functions.def"
    int Minor = 0;
    Nvrtc.Version(&Major, &Minor);
    std::string Version = concat(Major, ".", Minor);
    // NVRTC looks for this only on the loader's path.
    openToolkitLibrary("libnvrtc-builtins.so." + Version);
    return Version;
  }
  throw Fault(concat("libnvrtc.so.", LatestMajor,
                     ", of the CUDA toolkit, is not found; set CUDA_HOME"));
}

Fault faultOf(Status Result, const char *Call, const char *Name) {
  const char *Text = nullptr;
  Cu.GetErrorName(Result, &Text);
  acc_error_t Code = Result == Status::OutOfMemory ? acc_error_out_of_memory
                     : Result == Status::DeviceUnavailable
                         ? acc_error_device_unavailable
                         : acc_error_execution;
  return Fault(concat(Call, Name ? " for " + quote(Name) : "", " failed with ",
                      Text ? Text : "a CUDA error", " (", int(Result), ")"),
               Code, int(Result));
}

} // namespace accc::runtime::cuda
