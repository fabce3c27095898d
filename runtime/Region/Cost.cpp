//===- Cost.cpp - Where a region is done soonest --------------------------===//

#include "Region/Cost.h"
#include "Device/Selection.h"
#include "Support/Cores.h"

namespace accc::runtime {

namespace {

/// Operations a second, on one core.
constexpr double HostRate = 5e9;

/// Times are in seconds, and rates are for each second.
struct Rates {
  double Start;
  /// Between a load from the cache and a compilation.
  double Build;
  double Region;
  double Launch;
  double Parallel;
  double Serial;
  /// Well under the rate of the bus, since a first transfer also pays for
  /// buffers and for pages not yet touched.
  double Bytes;
};

constexpr Rates GpuRates = {.Start = 0.5,
                            .Build = 0.03,
                            .Region = 40e-6,
                            .Launch = 6e-6,
                            .Parallel = 1e12,
                            .Serial = 5e7,
                            .Bytes = 8e9};

/// Loops that reuse their data gain from blocks and vectors too.
bool reusesData(const Workload &Work) {
  constexpr double Threshold = 8;
  return Work.Bytes && Work.Cost.parallel_work > Threshold * double(Work.Bytes);
}

Rates cpuRates(int Cores, const Workload &Work) {
  return {.Start = 0.08,
          .Build = 0.06,
          .Region = 60e-6,
          .Launch = 20e-6,
          .Parallel = HostRate * Cores * (reusesData(Work) ? 1.5 : 0.75),
          .Serial = 0.75 * HostRate,
          .Bytes = 4e9};
}

/// Without the inspector.
double timeOnThreads(const accc_cost &Cost, int Threads, Int CopiedBytes) {
  constexpr double Region = 0.3e-6, Call = 0.05e-6, Launch = 0.7e-6,
                   BytesPerOperation = 2;
  Threads = std::min(Threads, threadsFor(Cost));
  double Shared = Cost.threads_work + double(CopiedBytes) / BytesPerOperation;
  return Region + Cost.launches * (Threads > 1 ? Launch : Call) +
         (Cost.serial_work + Cost.one_thread_work + Shared / Threads) /
             HostRate;
}

double timeOnHost(const Workload &Work) {
  // Cores that are all at work share their caches and memory.
  constexpr double Crowding = 2;
  double Alone = workOf(Work.Cost) / HostRate;
  if (!Work.HasThreads)
    return Alone;
  return std::min(Alone, timeOnThreads(Work.Cost, threadLimit(), 0) * Crowding);
}

double saving(const Workload &Work, const Rates &Device, bool Moves) {
  const accc_cost &Cost = Work.Cost;
  return timeOnHost(Work) - Cost.search_work / HostRate -
         (Device.Region + Cost.launches * Device.Launch +
          Cost.parallel_work / Device.Parallel +
          Cost.serial_work / Device.Serial +
          (Moves ? double(Work.MovedBytes) / Device.Bytes : 0));
}

std::atomic<double> AllForgone = 0;

/// Whether \p Saving, with those forgone, repays both; if not, it is forgone.
bool repays(double Saving, ConstructState &State, double Start, double Build) {
  if (State.Forgone + Saving >= Build && AllForgone + Saving >= Start + Build)
    return true;
  State.Forgone += Saving;
  AllForgone += Saving;
  return false;
}

} // namespace

bool isTrivial(const accc_cost &Cost) {
  return workOf(Cost) < GpuRates.Region * HostRate;
}

int threadsFor(const accc_cost &Cost) {
  constexpr double WorkPerThread = 16000, Most = 1 << 16;
  return int(std::clamp(Cost.threads_work / std::max(Cost.launches, 1.0) /
                            WorkPerThread,
                        1.0, Most));
}

bool threadsRepay(const accc_cost &Cost, int Threads, Int Bytes) {
  return timeOnThreads(Cost, Threads, Bytes) <
         (workOf(Cost) - Cost.search_work) / HostRate;
}

bool mayRepayLoading(const Workload &Work, ConstructState &State) {
  double Saving = saving(Work, GpuRates, true), Start = GpuRates.Start;
  if (mayUseCpuDevice()) {
    Rates Cpu = cpuRates(usableCores(), Work);
    Saving = std::max(Saving, saving(Work, Cpu, false));
    Start = Cpu.Start;
  }
  return Saving > 0 && repays(Saving, State, Start, GpuRates.Build);
}

const char *whyNotWorthwhile(const Workload &Work, ConstructState &State,
                             const Device &Target, bool IsBuilt) {
  const DeviceInfo &Info = Target.Info;
  Rates Device = Info.IsGpu ? GpuRates : cpuRates(Info.ComputeUnits, Work);
  double Saving = saving(Work, Device, !Info.SharesMemory);
  if (Saving <= 0)
    return Saving + Work.Cost.search_work / HostRate > 0
               ? SlowInspector
               : "the work would not repay the launches and transfers";
  if (IsBuilt || repays(Saving, State, Target.isStarted() ? 0 : Device.Start,
                        Device.Build))
    return nullptr;
  return "the work so far would not repay starting the device and building "
         "the kernels";
}

} // namespace accc::runtime
