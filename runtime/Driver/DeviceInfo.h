//===- DeviceInfo.h - A device and its limits -------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DRIVER_DEVICEINFO_H
#define ACCC_RUNTIME_DRIVER_DEVICEINFO_H

#include "Support/Messages.h"

namespace accc::runtime {

struct DeviceInfo {
  acc_device_api Api = acc_device_api_none;
  /// Its place among all devices.
  int Index = 0;
  std::string Name;
  std::string Vendor;
  std::string DriverVersion;
  std::string Platform;
  acc_device_t Type = acc_device_none;
  bool IsGpu = false;
  /// Kernels work on the host's memory, in place.
  bool SharesMemory = false;
  /// It is a GPU with no memory but the host's.
  bool IsIntegrated = false;
  bool HasFp64 = false;
  /// Doubles are known to take about twice as long as floats.
  bool HasFastFp64 = false;
  bool HasAtomics64 = false;
  bool RoundsDivision = false;
  bool KeepsDenormals = false;
  /// The compute capability, as in 90, if the driver is NVIDIA's own. No other
  /// takes PTX.
  unsigned Capability = 0;
  int ComputeUnits = 1;
  Int GroupSize = 1;
  Int LocalBytes = 0;
  Int MemoryBytes = 0;
  Int LargestBuffer = 0;

  bool fits(Int Items, Int Bytes) const {
    return Items <= GroupSize && Bytes <= LocalBytes;
  }
  /// A bit for each acc_device_t for which acc_on_device holds.
  unsigned types() const {
    unsigned Bits = Api == acc_device_api_opencl ? 1U << acc_device_opencl : 0;
    for (acc_device_t Each :
         {Type, IsGpu ? acc_device_gpu : acc_device_cpu, acc_device_default,
          acc_device_not_host, acc_device_current})
      Bits |= 1U << Each;
    return Bits;
  }
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DRIVER_DEVICEINFO_H
