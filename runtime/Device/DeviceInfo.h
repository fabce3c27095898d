//===- DeviceInfo.h - The OpenCL devices and their limits -------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_DEVICEINFO_H
#define ACCC_RUNTIME_DEVICE_DEVICEINFO_H

#include "Support/Messages.h"

namespace accc::runtime {

/// How a driver learns of the buffers that a kernel reaches by their addresses.
enum class Indirection { Undeclared, ListedAddresses, IntelAllocations };

struct DeviceInfo {
  cl::Device Handle;
  cl_platform_id PlatformHandle = nullptr;
  /// Its place among all devices.
  int Index = 0;
  std::string Name;
  std::string Vendor;
  std::string Driver;
  std::string Platform;
  acc_device_t Type = acc_device_opencl;
  bool IsGpu = false;
  bool IsPocl = false;
  /// Kernels work on the host's memory, in place.
  bool SharesMemory = false;
  bool HasFp64 = false;
  bool HasAtomics64 = false;
  bool RoundsDivision = false;
  bool KeepsDenormals = false;
  /// The compute capability, as in 90, if the driver is NVIDIA's own. No other
  /// takes PTX.
  cl_uint Capability = 0;
  /// A launch has fewer than 2^32 work-items along each axis.
  bool HasNarrowGrids = false;
  Indirection Reach = Indirection::Undeclared;
  int ComputeUnits = 1;
  Int GroupSize = 1;
  Int LocalBytes = 0;
  Int MemoryBytes = 0;
  Int LargestBuffer = 0;

  bool fits(Int Items, Int Bytes) const {
    return Items <= GroupSize && Bytes <= LocalBytes;
  }
  /// A bit for each acc_device_t for which acc_on_device holds.
  unsigned types() const;
};

/// Loads the OpenCL drivers, and lists the usable devices, GPUs first.
std::vector<DeviceInfo> findDevices();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_DEVICEINFO_H
