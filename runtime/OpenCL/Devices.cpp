//===- Devices.cpp - The OpenCL devices and their limits ------------------===//

#include "OpenCL/OpenCLDriver.h"
#include "Support/Settings.h"

#include <CL/cl_ext.h>

namespace accc::runtime::opencl {

namespace {

template <typename T> T valueOf(cl_device_id Handle, cl_device_info Name) {
  return query<T>(Cl.GetDeviceInfo, "clGetDeviceInfo", Handle, Name);
}

std::string textOf(cl_device_id Handle, cl_device_info Name) {
  return queryText(Cl.GetDeviceInfo, "clGetDeviceInfo", Handle, Name);
}

std::string textOf(cl_platform_id Platform, cl_platform_info Name) {
  return queryText(Cl.GetPlatformInfo, "clGetPlatformInfo", Platform, Name);
}

constexpr cl_uint NvidiaVendor = 0x10de;
constexpr cl_uint AmdVendor = 0x1002;

acc_device_t typeOfGpu(cl_device_id Handle) {
  cl_uint Vendor = valueOf<cl_uint>(Handle, CL_DEVICE_VENDOR_ID);
  if (Vendor == NvidiaVendor)
    return acc_device_nvidia;
  return Vendor == AmdVendor ? acc_device_radeon : acc_device_opencl;
}

/// Kernels lay out structs, and the pointers in them, as the host does.
bool isUsable(cl_device_id Handle) {
  if (textOf(Handle, CL_DEVICE_NAME).starts_with("llvmpipe")) {
    warn({}, "Mesa's llvmpipe is left out, as it cuts long loops short");
    return false;
  }
  return textOf(Handle, CL_DEVICE_VERSION) >= "OpenCL 1.2" &&
         valueOf<cl_bool>(Handle, CL_DEVICE_AVAILABLE) &&
         valueOf<cl_bool>(Handle, CL_DEVICE_COMPILER_AVAILABLE) &&
         valueOf<cl_bool>(Handle, CL_DEVICE_ENDIAN_LITTLE) &&
         valueOf<cl_uint>(Handle, CL_DEVICE_ADDRESS_BITS) == 64;
}

void addDevices(cl_platform_id Platform, Drivers &Found) {
  cl_uint Count = 0;
  cl_int Status =
      Cl.GetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &Count);
  if (Status == CL_DEVICE_NOT_FOUND)
    return;
  check(Status, "clGetDeviceIDs");
  std::vector<cl_device_id> Handles(Count);
  if (Count)
    check(Cl.GetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, Count, Handles.data(),
                          nullptr),
          "clGetDeviceIDs");
  for (cl_device_id Handle : Handles)
    if (isUsable(Handle))
      Found.push_back(std::make_unique<OpenCLDriver>(Platform, Handle));
}

} // namespace

Drivers findDevices() {
  Drivers Found;
  cl_uint Count = 0;
  // The loader calls it an error that no driver is installed.
  if (!openLoader() || Cl.GetPlatformIDs(0, nullptr, &Count) != CL_SUCCESS ||
      Count == 0)
    return Found;
  std::vector<cl_platform_id> Platforms(Count);
  check(Cl.GetPlatformIDs(Count, Platforms.data(), nullptr),
        "clGetPlatformIDs");
  for (cl_platform_id Platform : Platforms) {
    try {
      addDevices(Platform, Found);
    } catch (const Fault &Error) {
      warn({}, "an OpenCL platform is left out: " + explain(Error));
    }
  }
  return Found;
}

OpenCLDriver::OpenCLDriver(cl_platform_id Platform, cl_device_id Handle)
    : Driver({.Api = acc_device_api_opencl}), Platform(Platform),
      Handle(Handle) {
  Info.Name = textOf(Handle, CL_DEVICE_NAME);
  Info.Vendor = textOf(Handle, CL_DEVICE_VENDOR);
  Info.DriverVersion = textOf(Handle, CL_DRIVER_VERSION);
  Info.Platform = textOf(Platform, CL_PLATFORM_VERSION);
  IsPocl = Info.Platform.find("PoCL") != std::string::npos;
  Info.IsGpu = valueOf<cl_device_type>(Handle, CL_DEVICE_TYPE) &
               (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR);
  Info.Type = Info.IsGpu ? typeOfGpu(Handle) : acc_device_opencl;
  // A GPU with unified memory still has addresses and caches of its own.
  Info.SharesMemory = !Info.IsGpu && !settings().SeparateMemory &&
                      valueOf<cl_bool>(Handle, CL_DEVICE_HOST_UNIFIED_MEMORY);
  std::string Extensions = textOf(Handle, CL_DEVICE_EXTENSIONS);
  auto Has = [&](const char *Name) {
    return Extensions.find(Name) != std::string::npos;
  };
  Info.HasFp64 = Has("cl_khr_fp64");
  Info.HasAtomics64 = Has("cl_khr_int64_base_atomics");
  // Mesa reports the hardware's vendor, so only the platform tells the driver.
  std::string Maker = textOf(Platform, CL_PLATFORM_NAME);
  HasNarrowGrids = Maker == "AMD Accelerated Parallel Processing";
  // Shared memory is the host's, which no driver moves.
  if (!Info.SharesMemory && Has("cl_ext_buffer_device_address"))
    Indirect = Indirection::ListedAddresses;
  else if (Info.IsGpu && Maker.starts_with("Intel") &&
           Has("cl_intel_unified_shared_memory"))
    Indirect = Indirection::IntelAllocations;
  if (Maker == "NVIDIA CUDA" && Has("cl_nv_device_attribute_query"))
    Info.Capability =
        10 * valueOf<cl_uint>(Handle, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
        valueOf<cl_uint>(Handle, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  // NVIDIA's cards for data centres; AMD's are gfx906 to gfx950.
  Info.HasFastFp64 = Info.Capability
                         ? Info.Capability % 10 == 0 && Info.Capability >= 60 &&
                               Info.Capability <= 100
                         : Info.Name.starts_with("gfx9");
  Info.IsIntegrated =
      Info.IsGpu && valueOf<cl_bool>(Handle, CL_DEVICE_HOST_UNIFIED_MEMORY);
  Info.RoundsDivision =
      valueOf<cl_device_fp_config>(Handle, CL_DEVICE_SINGLE_FP_CONFIG) &
      CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  Info.KeepsDenormals =
      valueOf<cl_device_fp_config>(Handle, CL_DEVICE_SINGLE_FP_CONFIG) &
      CL_FP_DENORM;
  Info.ComputeUnits =
      int(valueOf<cl_uint>(Handle, CL_DEVICE_MAX_COMPUTE_UNITS));
  // A work-group may lie along x or along y.
  std::vector<size_t> Sides =
      queryList<size_t>(Cl.GetDeviceInfo, "clGetDeviceInfo", Handle,
                        CL_DEVICE_MAX_WORK_ITEM_SIZES);
  Info.GroupSize =
      Int(std::min({valueOf<size_t>(Handle, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                    Sides.at(0), Sides.at(1)}));
  Info.LocalBytes = Int(valueOf<cl_ulong>(Handle, CL_DEVICE_LOCAL_MEM_SIZE));
  Info.MemoryBytes = Int(valueOf<cl_ulong>(Handle, CL_DEVICE_GLOBAL_MEM_SIZE));
  Info.LargestBuffer =
      Int(valueOf<cl_ulong>(Handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
}

void OpenCLDriver::start() {
  Context = create(Cl.CreateContext, "clCreateContext", nullptr, nullptr, 1,
                   &Handle, nullptr, nullptr);
}

void *OpenCLDriver::nativeDevice() const { return Handle; }

void *OpenCLDriver::nativeContext() const { return Context; }

Fault OpenCLDriver::faultFor(Refusal Why, const char *Name) const {
  return Why == Refusal::NoRoom
             ? faultOf(CL_MEM_OBJECT_ALLOCATION_FAILURE, "allocating memory",
                       Name)
             : faultOf(CL_INVALID_GLOBAL_WORK_SIZE, "launching", Name);
}

int OpenCLDriver::vectorLanes(bool Doubles) const {
  return int(
      valueOf<cl_uint>(Handle, Doubles ? CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
                                       : CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT));
}

} // namespace accc::runtime::opencl
