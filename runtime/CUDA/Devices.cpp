//===- Devices.cpp - NVIDIA's cards and their limits ----------------------===//

#include "CUDA/CudaDriver.h"

namespace accc::runtime::cuda {

static int countCards() {
  int Count = 0;
  check(Cu.Init(0), "cuInit");
  check(Cu.DeviceGetCount(&Count), "cuDeviceGetCount");
  return Count;
}

Drivers findDevices(bool IsAskedFor) {
  Drivers Found;
  if (!IsAskedFor && !isDriverInstalled())
    return Found;
  int Version = openDriver();
  if (!IsAskedFor && Cu.Init(0) != Status::Success)
    return Found;
  int LatestMajor = Version / 1000;
  for (int Ordinal = 0, Count = countCards(); Ordinal < Count; ++Ordinal) {
    Found.push_back(std::make_unique<CudaDriver>(Ordinal));
    // CUDA 13 compiles for no card before Turing.
    if (Found.back()->Info.Capability < 75)
      LatestMajor = 12;
  }
  std::string Compiler = openCompiler(LatestMajor);
  for (const std::unique_ptr<Driver> &Each : Found) {
    Each->Info.Platform = "CUDA, with NVRTC " + Compiler;
    Each->Info.DriverVersion = concat(Version / 1000, ".", Version % 1000 / 10);
  }
  return Found;
}

CudaDriver::CudaDriver(int Ordinal)
    : Driver({.Api = acc_device_api_cuda,
              .Vendor = "NVIDIA Corporation",
              .Type = acc_device_nvidia,
              .IsGpu = true,
              .HasFp64 = true,
              .HasAtomics64 = true,
              .RoundsDivision = true,
              .KeepsDenormals = true}),
      Ordinal(Ordinal) {
  using enum DeviceAttribute;
  check(Cu.DeviceGet(&Handle, Ordinal), "cuDeviceGet");
  auto ValueOf = [&](DeviceAttribute Name) {
    int Value = 0;
    check(Cu.DeviceGetAttribute(&Value, Name, Handle), "cuDeviceGetAttribute");
    return Value;
  };
  char Name[256] = {};
  check(Cu.DeviceGetName(Name, sizeof Name - 1, Handle), "cuDeviceGetName");
  Info.Name = Name;
  Info.IsIntegrated = ValueOf(Integrated);
  Info.HasFastFp64 = ValueOf(CostOfDoubles) <= 2;
  Info.Capability = 10 * ValueOf(CapabilityMajor) + ValueOf(CapabilityMinor);
  Info.ComputeUnits = ValueOf(Multiprocessors);
  Info.GroupSize = ValueOf(MostThreads);
  Info.LocalBytes = ValueOf(SharedBytes);
  size_t Bytes = 0;
  check(Cu.DeviceTotalMem(&Bytes, Handle), "cuDeviceTotalMem");
  Info.MemoryBytes = Info.LargestBuffer = Int(Bytes);
}

void CudaDriver::start() {
  check(Cu.DevicePrimaryCtxRetain(&Context, Handle),
        "cuDevicePrimaryCtxRetain");
}

void *CudaDriver::nativeDevice() const { return const_cast<int *>(&Handle); }

Fault CudaDriver::faultFor(Refusal Why, const char *Name) const {
  return Why == Refusal::NoRoom
             ? faultOf(Status::OutOfMemory, "allocating memory", Name)
             : faultOf(Status::InvalidValue, "launching", Name);
}

} // namespace accc::runtime::cuda
