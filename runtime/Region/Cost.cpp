//===- Cost.cpp - Whether a region is worth a device ----------------------===//

#include "Region/Cost.h"
#include "Support/ThreadPool.h"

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

Rates cpuRates(int Cores, const Workload &Work) {
  // Loops that reuse their data gain from blocks and vectors too.
  constexpr double ReuseThreshold = 8;
  bool Reuses = Work.Cost.parallel_work > ReuseThreshold * double(Work.Bytes);
  return {.Start = 0.08,
          .Build = 0.06,
          .Region = 60e-6,
          .Launch = 20e-6,
          .Parallel = HostRate * Cores * (Reuses ? 1.5 : 0.75),
          .Serial = 0.75 * HostRate,
          .Bytes = 4e9};
}

double saving(const Workload &Work, const Rates &Device, bool Moves) {
  const accc_cost &Cost = Work.Cost;
  return (workOf(Cost) - Cost.search_work) / HostRate -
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

bool mayRepayLoading(const Workload &Work, ConstructState &State) {
  static const int Cores = usableCores();
  Rates Cpu = cpuRates(Cores, Work);
  double Saving =
      std::max(saving(Work, GpuRates, true), saving(Work, Cpu, false));
  return Saving > 0 && repays(Saving, State, Cpu.Start, GpuRates.Build);
}

const char *whyNotWorthwhile(const Workload &Work, ConstructState &State,
                             const Device &Target, bool IsBuilt) {
  const DeviceInfo &Info = Target.Info;
  Rates Device = Info.IsGpu ? GpuRates : cpuRates(Info.ComputeUnits, Work);
  double Saving = saving(Work, Device, !Info.SharesMemory);
  if (Saving <= 0)
    return Saving + Work.Cost.search_work / HostRate > 0
               ? "the work would not repay the pass over the subscripts"
               : "the work would not repay the launches and transfers";
  if (IsBuilt || repays(Saving, State, Target.isStarted() ? 0 : Device.Start,
                        Device.Build))
    return nullptr;
  return "the work so far would not repay starting the device and building "
         "the kernels";
}

} // namespace accc::runtime
