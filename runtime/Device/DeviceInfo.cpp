//===- DeviceInfo.cpp - The OpenCL devices and their limits ---------------===//

#include "Device/DeviceInfo.h"
#include "Device/DriverSetup.h"
#include "Support/Settings.h"

namespace accc::runtime {

namespace {

constexpr cl_uint NvidiaVendor = 0x10de;
constexpr cl_uint AmdVendor = 0x1002;

acc_device_t typeOfGpu(const cl::Device &Handle) {
  cl_uint Vendor = Handle.getInfo<CL_DEVICE_VENDOR_ID>();
  if (Vendor == NvidiaVendor)
    return acc_device_nvidia;
  return Vendor == AmdVendor ? acc_device_radeon : acc_device_opencl;
}

DeviceInfo describe(const cl::Platform &Platform, const cl::Device &Handle,
                    int Index) {
  DeviceInfo Info;
  Info.Index = Index;
  Info.Handle = Handle;
  Info.PlatformHandle = Platform();
  Info.Name = Handle.getInfo<CL_DEVICE_NAME>();
  Info.Vendor = Handle.getInfo<CL_DEVICE_VENDOR>();
  Info.Driver = Handle.getInfo<CL_DRIVER_VERSION>();
  Info.Platform = Platform.getInfo<CL_PLATFORM_VERSION>();
  Info.IsPocl = Info.Platform.find("PoCL") != std::string::npos;
  Info.IsGpu = Handle.getInfo<CL_DEVICE_TYPE>() &
               (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR);
  Info.Type = Info.IsGpu ? typeOfGpu(Handle) : acc_device_opencl;
  // A GPU with unified memory still has addresses and caches of its own.
  Info.SharesMemory = !Info.IsGpu && !settings().SeparateMemory &&
                      Handle.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>();
  std::string Extensions = Handle.getInfo<CL_DEVICE_EXTENSIONS>();
  auto Has = [&](const char *Name) {
    return Extensions.find(Name) != std::string::npos;
  };
  Info.HasFp64 = Has("cl_khr_fp64");
  Info.HasAtomics64 = Has("cl_khr_int64_base_atomics");
  // Mesa reports the hardware's vendor, so only the platform tells the driver.
  std::string Maker = Platform.getInfo<CL_PLATFORM_NAME>();
  Info.HasNarrowGrids = Maker == "AMD Accelerated Parallel Processing";
  // Shared memory is the host's, which no driver moves.
  if (!Info.SharesMemory && Has("cl_ext_buffer_device_address"))
    Info.Reach = Indirection::ListedAddresses;
  else if (Info.IsGpu && Maker.starts_with("Intel") &&
           Has("cl_intel_unified_shared_memory"))
    Info.Reach = Indirection::IntelAllocations;
  if (Maker == "NVIDIA CUDA" && Has("cl_nv_device_attribute_query"))
    Info.Capability =
        10 * Handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() +
        Handle.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>();
  Info.RoundsDivision = Handle.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() &
                        CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  Info.KeepsDenormals =
      Handle.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM;
  Info.ComputeUnits = int(Handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
  // A work-group may lie along x or along y.
  std::vector<size_t> Sides = Handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
  Info.GroupSize =
      Int(std::min({Handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                    Sides.at(0), Sides.at(1)}));
  Info.LocalBytes = Int(Handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
  Info.MemoryBytes = Int(Handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>());
  Info.LargestBuffer = Int(Handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
  if (Int Cap = settings().MemoryCap) {
    Info.MemoryBytes = std::min(Info.MemoryBytes, Cap);
    Info.LargestBuffer = std::min(Info.LargestBuffer, Cap);
  }
  return Info;
}

/// Kernels lay out structs, and the pointers in them, as the host does.
bool isUsable(const cl::Device &Handle) {
  if (Handle.getInfo<CL_DEVICE_NAME>().starts_with("llvmpipe")) {
    warn({}, "Mesa's llvmpipe is left out, as it cuts long loops short");
    return false;
  }
  return Handle.getInfo<CL_DEVICE_VERSION>() >= "OpenCL 1.2" &&
         Handle.getInfo<CL_DEVICE_AVAILABLE>() &&
         Handle.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() &&
         Handle.getInfo<CL_DEVICE_ENDIAN_LITTLE>() &&
         Handle.getInfo<CL_DEVICE_ADDRESS_BITS>() == 64;
}

void addDevices(const cl::Platform &Platform, std::vector<DeviceInfo> &Found) {
  try {
    std::vector<cl::Device> Handles;
    Platform.getDevices(CL_DEVICE_TYPE_ALL, &Handles);
    for (const cl::Device &Handle : Handles)
      if (isUsable(Handle))
        Found.push_back(describe(Platform, Handle, int(Found.size())));
  } catch (const cl::Error &Error) {
    if (Error.err() != CL_DEVICE_NOT_FOUND)
      warn({}, "an OpenCL platform is left out: " + explain(Error));
  }
}

std::vector<DeviceInfo> loadDrivers() {
  std::vector<DeviceInfo> Found;
  cl_uint Count = 0;
  // The loader calls it an error that no driver is installed.
  if (clGetPlatformIDs(0, nullptr, &Count) != CL_SUCCESS || Count == 0)
    return Found;
  std::vector<cl::Platform> Platforms;
  cl::Platform::get(&Platforms);
  for (const cl::Platform &Platform : Platforms)
    addDevices(Platform, Found);
  return Found;
}

} // namespace

unsigned DeviceInfo::types() const {
  unsigned Bits = 0;
  for (acc_device_t Each :
       {Type, IsGpu ? acc_device_gpu : acc_device_cpu, acc_device_default,
        acc_device_not_host, acc_device_opencl, acc_device_current})
    Bits |= 1U << Each;
  return Bits;
}

std::vector<DeviceInfo> findDevices() {
  if (!hasRoomForDrivers()) {
    warn({}, "the limit on this process's memory leaves no room for a driver");
    return {};
  }
  std::vector<DeviceInfo> Found = setUpDriver(loadDrivers);
  // A GPU of another vendor is likely to be the small one beside the CPU.
  std::ranges::sort(Found, {}, [](const DeviceInfo &Info) {
    return std::tuple(!Info.IsGpu, Info.Type, Info.Index);
  });
  int Index = 0;
  for (DeviceInfo &Info : Found)
    Info.Index = Index++;
  return Found;
}

} // namespace accc::runtime
