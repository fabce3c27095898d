//===- Settings.h - What the environment asks for ---------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_SETTINGS_H
#define ACCC_RUNTIME_SUPPORT_SETTINGS_H

#include "openacc.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace accc::runtime {

enum class OffloadPolicy { Auto, Always, Never };
enum class ScheduleChoice { Auto, Gpu, Cpu };

struct Settings {
  acc_device_t DeviceType = acc_device_default;
  /// ACC_DEVICE_TYPE asks for NVIDIA's cards under CUDA.
  bool Cuda = false;
  int DeviceNumber = 0;
  /// DeviceNumber is an MPI launcher's rank on this machine.
  bool NumberIsLocalRank = false;
  /// The MPI ranks on this machine.
  int LocalRanks = 1;
  /// For regions on the host's threads; 0 if it is left open.
  int Threads = 0;
  OffloadPolicy Offload = OffloadPolicy::Auto;
  ScheduleChoice Schedule = ScheduleChoice::Auto;
  bool SeparateMemory = false;
  /// Heap blocks bound the arrays that move, and count as present.
  bool Managed = false;
  /// The most bytes to use of each device's memory; 0 for all.
  std::int64_t MemoryCap = 0;
  /// The most devices to spread a region over.
  int SpreadDevices = 1;
  bool NotifyLaunches = false;
  bool NotifyTransfers = false;
  bool Verify = false;
  bool Tune = false;
  /// Names of ways, separated by commas, to take wherever they are possible.
  std::string Ways;
  /// For ACCC_VERIFY; by default it depends on the type.
  std::optional<double> Tolerance;
  bool Profile = false;
  /// Where the profile goes as a trace; if empty, it goes to stderr as text.
  std::string TraceFile;
  /// Empty if there is nowhere to keep built kernels.
  std::string CacheFolder;
  /// Paths, separated by semicolons.
  std::string ToolLibraries;

  /// Whether something is asked for that only a device can do, so that an
  /// OpenCL CPU device stands for a GPU that is missing.
  bool needsDevice() const {
    return Offload == OffloadPolicy::Always || SeparateMemory ||
           Schedule != ScheduleChoice::Auto;
  }
};

/// Read at the first call. A bad value stops the program.
Settings &settings();

/// Whether ACCC_RESIDENCY is off. It reads nothing else.
bool isResidencyRefused();
constexpr const char *ResidencyIsRefused = "ACCC_RESIDENCY is off";

/// For a word of ACC_DEVICE_TYPE or of a device_type clause.
std::optional<acc_device_t> parseDeviceType(std::string_view Word);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_SETTINGS_H
