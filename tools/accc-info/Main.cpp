//===- Main.cpp - accc-info: the devices, their limits and bandwidths -----===//

#include "Peaks.h"
#include "Support/Cores.h"

#include <iomanip>
#include <iostream>

using namespace accc::runtime;

namespace {

constexpr const char *Usage = R"(usage: accc-info [--no-bandwidth | --peaks]

Lists the devices that programs built by accc can use, under OpenCL and under
CUDA, with their limits and measured bandwidths, and then the host's threads.

  --no-bandwidth  measure nothing
  --peaks         print the default device's bandwidth and arithmetic rates,
                  for accc --acc-use-profile
  --help          print this
  --version       print the version
)";

template <typename T> void printRow(const char *Label, const T &Value) {
  std::cout << "  " << std::left << std::setw(24) << Label << Value
            << std::endl;
}

const char *yesOrNo(bool Value) { return Value ? "yes" : "no"; }

void printLimits(const DeviceInfo &Info) {
  printRow("vendor", Info.Vendor);
  printRow("platform", Info.Platform);
  printRow("driver", Info.DriverVersion);
  printRow("compute units", Info.ComputeUnits);
  printRow("memory",
           concat(Info.MemoryBytes / MiB, " MiB, ",
                  Info.SharesMemory ? "shared with the host" : "separate"));
  printRow("largest buffer", concat(Info.LargestBuffer / MiB, " MiB"));
  printRow("local memory", concat(Info.LocalBytes / KiB, " KiB"));
  printRow("largest work-group", Info.GroupSize);
  printRow("double precision", yesOrNo(Info.HasFp64));
  printRow("64-bit atomics", yesOrNo(Info.HasAtomics64));
  printRow("exact float / and sqrt", yesOrNo(Info.RoundsDivision));
}

std::string bandwidthText(double Rate) {
  return concat(std::fixed, std::setprecision(1), Rate / 1e9, " GB/s");
}

std::string measure(Queue &On, Int Bytes, const std::function<void()> &Run) {
  return bandwidthText(bestRate(On, double(Bytes), Run));
}

void printBandwidths(Device &Target) {
  const DeviceInfo &Info = Target.Info;
  printRow("triad", bandwidthText(triadRate(Target)));
  if (Info.SharesMemory)
    return;
  Int Bytes = probeBytes(Info);
  Queue &On = Target.syncQueue();
  Block Array = Target.Pool.allocate(Bytes, nullptr);
  std::vector<char> Host(Bytes, 1);
  printRow("upload", measure(On, Bytes, [&] {
             On.upload(*Array, Host.data(), Bytes, {});
           }));
  printRow("upload, not staged", measure(On, Bytes, [&] {
             Transfer{true, Host.data(), *Array, Bytes, nullptr}.enqueue(
                 On.handle(), true, nullptr);
           }));
  printRow("download", measure(On, Bytes, [&] {
             On.download(Host.data(), *Array, Bytes, {});
           }));
}

int describeRoofs() {
  askForOpenCL();
  Device *Default = currentDevice();
  if (!Default) {
    std::cerr << "accc-info: error: no OpenCL device is in use\n";
    return EXIT_FAILURE;
  }
  orStop({}, [&] { printPeaks(*Default); });
  return EXIT_SUCCESS;
}

} // namespace

int main(int Count, char **Arguments) {
  bool Measures = true;
  for (std::string_view Flag : std::span(Arguments + 1, Count - 1)) {
    if (Flag == "--help" || Flag == "--version") {
      std::cout << (Flag == "--help" ? Usage : "accc-info " ACCC_VERSION "\n");
      return EXIT_SUCCESS;
    }
    if (Flag == "--peaks")
      return describeRoofs();
    if (Flag != "--no-bandwidth") {
      std::cerr << "accc-info: error: unknown argument '" << Flag << "'\n"
                << Usage;
      return EXIT_FAILURE;
    }
    Measures = false;
  }
  listAllDrivers();
  bool FoundAny = false;
  for (acc_device_t Type : {acc_device_gpu, acc_device_cpu}) {
    for (int Number = 0; Device *Each : devicesOfType(Type)) {
      FoundAny = true;
      std::cout << (Type == acc_device_gpu ? "gpu " : "cpu ") << Number++
                << ": " << Each->Info.Name
                << (Each->Info.Api == acc_device_api_cuda ? ", under CUDA" : "")
                << (Each == currentDevice() ? " (default)" : "") << "\n";
      printLimits(Each->Info);
      if (Measures)
        orStop({}, [&] { printBandwidths(*Each); });
    }
  }
  if (!FoundAny)
    std::cout << "No OpenCL device is in use.\n";
  if (!isHostSelected())
    std::cout << "multicore: " << threadLimit() << " threads"
              << (currentDevice() ? "" : " (default)") << "\n";
}
