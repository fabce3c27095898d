//===- Peaks.cpp - What a device reaches at best --------------------------===//

#include "Peaks.h"
#include "Device/Builds.h"
#include "Driver/ServiceKernels.h"

#include <chrono>
#include <iomanip>
#include <iostream>

namespace accc::runtime {

constexpr Int GroupSize = 256, VectorBytes = 16;

/// The chains are independent, so that none waits for another's result.
constexpr Int Chains = 8, Steps = 2048;

Int probeBytes(const DeviceInfo &Info) {
  // A triad holds three at once.
  Int Fitting = std::min(Info.LargestBuffer / 2, Info.MemoryBytes / 4);
  return std::min(Info.IsGpu ? 512 * MiB : 64 * MiB,
                  alignDown(Fitting, GroupSize * VectorBytes));
}

/// The first run warms up.
double bestRate(Queue &On, double Amount, const std::function<void()> &Run) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> Best = std::chrono::hours(1);
  for (int Round = 0; Round < 4; ++Round) {
    Clock::time_point Start = Clock::now();
    Run();
    On.finish();
    Best = std::min<decltype(Best)>(Best, Clock::now() - Start);
  }
  return Amount / Best.count();
}

/// Runs \p Kernel on \p Items work-items, with \p Count zeroed arrays as its
/// arguments.
static double rateOf(Device &Target, driver::Kernel Kernel, unsigned Count,
                     Int Bytes, Int Items, double Amount) {
  Queue &On = Target.syncQueue();
  std::vector<Block> Arrays(Count);
  for (unsigned I = 0; I < Arrays.size(); ++I) {
    Arrays[I] = Target.Pool.allocate(Bytes, nullptr);
    On.zero(*Arrays[I], Bytes, nullptr);
    Target.driver().setArgument(Kernel, I,
                                static_cast<const void *>(&Arrays[I]->Buffer),
                                sizeof(void *), nullptr);
  }
  int Group = int(std::min(GroupSize, Target.Info.GroupSize));
  accc_grid Grid = {{Items / Group, 1, 1}, {Group, 1, 1}};
  return bestRate(On, Amount, [&] { On.launch(Kernel, Grid, {}); });
}

static OwnedKernel build(Device &Target, Service Wanted, const char *Name,
                         const std::string &Options = "") {
  Driver &Calls = Target.driver();
  return Calls.findKernel(buildModule(Target, {sourceOf(Wanted), Options}),
                          Name);
}

double triadRate(Device &Target) {
  Int Bytes = probeBytes(Target.Info);
  return rateOf(Target, build(Target, Service::Triad, "triad"), 3, Bytes,
                Bytes / VectorBytes, 3.0 * double(Bytes));
}

/// Operations a second. A CPU needs its widest vectors; a GPU, many work-items.
static double multiplyAddRate(Device &Target, bool Doubles) {
  const DeviceInfo &Info = Target.Info;
  Int Lanes = Target.driver().vectorLanes(Doubles);
  Int Items = GroupSize * Info.ComputeUnits * (Info.IsGpu ? 256 : 16);
  std::string Flags = concat(" -DVECTOR=", Doubles ? "double" : "float",
                             Lanes > 1 ? concat(Lanes) : "",
                             " -DCHAINS=", Chains, " -DSTEPS=", Steps);
  return rateOf(Target,
                build(Target, Service::MultiplyAdd, "multiply_add", Flags), 1,
                (Items + 1) * Lanes * Int(sizeof(double)), Items,
                2.0 * double(Items * Lanes * Chains * Steps));
}

void printPeaks(Device &Target) {
  double Bytes = triadRate(Target), Floats = multiplyAddRate(Target, false);
  double Doubles = Target.Info.HasFp64 ? multiplyAddRate(Target, true) : 0;
  std::cout << R"({"traceEvents": [{"ph": "M", "name": "peaks", "args": {)"
            << R"("device": )" << std::quoted(Target.Info.Name)
            << R"(, "bytes": )" << Bytes << R"(, "floats": )" << Floats
            << R"(, "doubles": )" << Doubles << "}}]}\n";
}

} // namespace accc::runtime
