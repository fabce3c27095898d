//===- Main.cpp - accc-info: the devices, their limits and bandwidths -----===//

#include "Device/Selection.h"

#include <chrono>
#include <iomanip>
#include <iostream>

using namespace accc::runtime;

namespace {

constexpr const char *Usage = R"(usage: accc-info [--no-bandwidth]

Lists the OpenCL devices that programs built by accc can use, with their limits
and measured bandwidths.

  --no-bandwidth  measure nothing
  --help          print this
)";

constexpr const char *TriadSource = R"(
__kernel void triad(__global float4 *a, __global const float4 *b,
                    __global const float4 *c) {
  size_t i = get_global_id(0);
  a[i] = b[i] + 3.0f * c[i];
}
)";

template <typename T> void printRow(const char *Label, const T &Value) {
  std::cout << "  " << std::left << std::setw(24) << Label << Value
            << std::endl;
}

const char *yesOrNo(bool Value) { return Value ? "yes" : "no"; }

void printLimits(const DeviceInfo &Info) {
  printRow("vendor", Info.Vendor);
  printRow("platform", Info.Platform);
  printRow("driver", Info.Driver);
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

/// The best of several runs; the first one warms up.
template <typename Function>
std::string measure(Queue &On, Int Bytes, Function Run) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> Best = std::chrono::hours(1);
  for (int Round = 0; Round < 4; ++Round) {
    Clock::time_point Start = Clock::now();
    Run();
    On.finish();
    Best = std::min<decltype(Best)>(Best, Clock::now() - Start);
  }
  return concat(std::fixed, std::setprecision(1),
                double(Bytes) / Best.count() / 1e9, " GB/s");
}

void printBandwidths(Device &Target) {
  constexpr Int VectorBytes = 16, GroupSize = 256;
  const DeviceInfo &Info = Target.Info;
  Int Bytes = std::min(Info.IsGpu ? 512 * MiB : 64 * MiB,
                       alignDown(Info.LargestBuffer / 2, MiB));
  Queue &On = Target.syncQueue();
  cl::Kernel Triad(buildProgram(Target, TriadSource, ""), "triad");
  Block Arrays[3];
  for (int I = 0; I < 3; ++I) {
    Arrays[I] = Target.Pool.allocate(Bytes, nullptr);
    On.zero(*Arrays[I], Bytes, nullptr);
    Triad.setArg(I, cl::Buffer(Arrays[I]->Buffer, true));
  }
  int Items = int(std::min(GroupSize, Info.GroupSize));
  accc_grid Grid = {{Bytes / VectorBytes / Items, 1, 1}, {Items, 1, 1}};
  printRow("triad",
           measure(On, 3 * Bytes, [&] { On.launch(Triad(), Grid, {}); }));
  if (Info.SharesMemory)
    return;
  std::vector<char> Host(Bytes, 1);
  printRow("upload", measure(On, Bytes, [&] {
             On.upload(*Arrays[0], Host.data(), Bytes, {});
           }));
  printRow("upload, not staged", measure(On, Bytes, [&] {
             Transfer{true, Host.data(), *Arrays[0], Bytes, nullptr}.enqueue(
                 On.handle()(), true, nullptr);
           }));
  printRow("download", measure(On, Bytes, [&] {
             On.download(Host.data(), *Arrays[0], Bytes, {});
           }));
}

} // namespace

int main(int Count, char **Arguments) {
  bool Measures = true;
  for (std::string_view Flag : std::span(Arguments + 1, Count - 1)) {
    if (Flag == "--help") {
      std::cout << Usage;
      return EXIT_SUCCESS;
    }
    if (Flag != "--no-bandwidth") {
      std::cerr << "accc-info: error: unknown argument '" << Flag << "'\n"
                << Usage;
      return EXIT_FAILURE;
    }
    Measures = false;
  }
  bool FoundAny = false;
  for (acc_device_t Type : {acc_device_gpu, acc_device_cpu}) {
    for (int Number = 0; Device *Each : devicesOfType(Type)) {
      FoundAny = true;
      std::cout << (Type == acc_device_gpu ? "gpu " : "cpu ") << Number++
                << ": " << Each->Info.Name
                << (Each == currentDevice() ? " (default)" : "") << "\n";
      printLimits(Each->Info);
      if (Measures)
        orStop({}, [&] { printBandwidths(*Each); });
    }
  }
  if (!FoundAny)
    std::cout << "No OpenCL device is in use; regions run on the host.\n";
}
