//===- Cost.cpp - Where a region is done soonest --------------------------===//

#include "Region/Cost.h"
#include "Device/Selection.h"
#include "Residency/Keeper.h"
#include "Support/Cores.h"

namespace accc::runtime {

namespace {

/// Operations a second, on one core.
constexpr double HostRate = 5e9;

/// Times are in seconds, and rates are for each second.
struct Rates {
  double Start;
  /// For kernels of usual size: between a load from the cache and a
  /// compilation.
  double Build;
  double Region;
  double Launch;
  double Parallel;
  double Serial;
  /// Of the device's own memory.
  double Bandwidth;
  /// Well under the rate of the bus, since a first transfer also pays for
  /// buffers and for pages not yet touched.
  double Bus;
};

/// A large one, which is assumed until the drivers are loaded.
constexpr Rates GpuRates = {.Start = 0.5,
                            .Build = 0.03,
                            .Region = 40e-6,
                            .Launch = 6e-6,
                            .Parallel = 1e12,
                            .Serial = 5e7,
                            .Bandwidth = 2e12,
                            .Bus = 8e9};
constexpr double HostBandwidth = 6e10;
/// A program that ends during the start waits for a step of it and for the
/// device's end, so that is not cheap.
constexpr double WarmUpCredit = 0.9 * GpuRates.Start;
/// While a helper starts the device, the threads may as well go on.
constexpr double WarmCredit = 1.6 * GpuRates.Start;
/// A construct's first run may be its last. Nothing then makes up for the start
/// if the threads are faster than is assumed, as they often are.
constexpr double FirstRunCredit = 2 * GpuRates.Start;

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
          .Bandwidth = HostBandwidth,
          .Bus = 4e9};
}

Rates ratesOf(const DeviceInfo &Info, const Workload &Work) {
  constexpr double UnitsOfLargeGpu = 128, SlowFp64 = 4;
  if (!Info.IsGpu)
    return cpuRates(Info.ComputeUnits, Work);
  Rates Scaled = GpuRates;
  double Size = Info.ComputeUnits / UnitsOfLargeGpu;
  Scaled.Parallel *=
      Size / (Work.NeedsFp64 && !Info.HasFastFp64 ? SlowFp64 : 1);
  Scaled.Bandwidth *= Size;
  if (Info.IsIntegrated)
    Scaled.Bandwidth = std::min(Scaled.Bandwidth, HostBandwidth);
  return Scaled;
}

double buildTime(const Rates &Device, const ConstructState &State) {
  constexpr double UsualSourceBytes = 32 * KiB;
  return Device.Build *
         std::max(double(State.SourceBytes) / UsualSourceBytes, 1.0);
}

/// A footprint may be far wider than what is touched.
double bytesTouched(const Workload &Work) {
  constexpr double MostPerOperation = 8;
  return std::min(double(Work.Bytes), MostPerOperation * workOf(Work.Cost));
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

double timeOfSearch(const accc_cost &Cost, int Threads) {
  return Cost.search_work / HostRate /
         (Cost.shares_search ? std::min(Threads, threadsFor(Cost)) : 1);
}

/// Cores that are all at work share their caches and memory.
constexpr double Crowding = 2;

double timeOfSearch(const accc_cost &Cost) {
  return std::min(timeOfSearch(Cost, 1),
                  timeOfSearch(Cost, threadLimit()) * Crowding);
}

double timeOnHost(const Workload &Work) {
  double Alone = workOf(Work.Cost) / HostRate;
  if (!Work.HasThreads)
    return Alone;
  return std::min(
      Alone, std::max(timeOnThreads(Work.Cost, threadLimit(), 0) * Crowding,
                      bytesTouched(Work) / HostBandwidth));
}

double timeOnDevice(const Workload &Work, const Rates &Device) {
  const accc_cost &Cost = Work.Cost;
  return timeOfSearch(Cost) + Device.Region + Cost.launches * Device.Launch +
         std::max(Cost.parallel_work / Device.Parallel,
                  bytesTouched(Work) / Device.Bandwidth) +
         Cost.serial_work / Device.Serial;
}

/// One run on a device, in seconds.
struct Prospect {
  /// What it saves once the data that can stay is there.
  double Gain;
  /// To bring that data there.
  double Entry = 0;
  /// What running on the host would add, for data that is there already.
  double Stake = 0;
  /// What the host has cost since the last run, by taking the data back.
  double Traffic = 0;

  Prospect(const Workload &Work, const ConstructState &State,
           const Rates &Device, bool Moves)
      : Gain(timeOnHost(Work) - timeOnDevice(Work, Device)) {
    if (!Moves)
      return;
    Gain -= double(Work.MovedBytes) / Device.Bus;
    // After a run, what the host takes of the results is known. It takes
    // nothing of a temporary that it frees.
    Int Missing =
        Work.MissingBytes - (State.HasRunOnDevice ? Work.ResultBytes : 0);
    Entry = double(Missing) / Device.Bus;
    if (Work.StakedBytes)
      Stake = 2 * Device.Region + double(Work.StakedBytes) / Device.Bus;
    if (State.HasRunOnDevice)
      Traffic =
          double(std::min(Missing, Keeper::lostBytes() - State.LostAtLastRun) +
                 State.Pulled) /
          Device.Bus;
  }
};

/// What devices have saved or would have, less what data has cost to bring.
std::atomic<double> Credit = 0;
/// What they have really saved of late, after all traffic.
std::atomic<double> Surplus = 0;

/// Whether \p Saving, with those forgone, repays both; if not, it is forgone.
bool repays(double Saving, ConstructState &State, double Shared, double Build) {
  if (State.Forgone + Saving >= Build && Credit + Saving >= Shared + Build)
    return true;
  State.Forgone += Saving;
  Credit += Saving;
  return false;
}

/// A construct that loses by its traffic, twice over, has that charged to each
/// run. It tries again when what a try loses has become a small part.
void chargeTraffic(Prospect &Run, ConstructState &State, double HostTime) {
  constexpr double RestPerLoss = 20;
  if (State.Rest <= 0 && Run.Gain > 0 && Run.Traffic > Run.Gain &&
      State.Balance < 0) {
    State.Rest = RestPerLoss * (Run.Traffic - State.Balance.exchange(0));
    State.RestingTraffic = Run.Traffic;
  }
  if (State.Rest <= 0)
    return;
  State.Rest -= HostTime;
  Run.Gain -= State.RestingTraffic;
  Run.Entry = std::max(Run.Entry - State.RestingTraffic, 0.0);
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
  return timeOnThreads(Cost, Threads, Bytes) + timeOfSearch(Cost, Threads) <
         workOf(Cost) / HostRate;
}

bool mayRepayLoading(const Workload &Work, ConstructState &State) {
  Prospect Run(Work, State, GpuRates, true);
  // A host that rewrites the input is taken to read as much of the results.
  Run.Gain -= 2 * double(State.RewrittenBytes) / GpuRates.Bus;
  double Shared = Run.Entry + GpuRates.Start;
  if (areDriversOpened())
    Shared = Run.Entry + WarmCredit;
  else if (Work.HasThreads && !State.hasRunBefore())
    Shared = Run.Entry + FirstRunCredit;
  if (mayUseCpuDevice()) {
    Rates Cpu = cpuRates(usableCores(), Work);
    Run.Gain = std::max(Run.Gain, Prospect(Work, State, Cpu, false).Gain);
    Shared = Cpu.Start;
  }
  return Run.Gain > 0 &&
         repays(Run.Gain, State, Shared, buildTime(GpuRates, State));
}

double workThatRepaysGpu() {
  double Seconds = areDevicesKnown() ? 10 * GpuRates.Build : FirstRunCredit;
  return Seconds / Crowding * HostRate * threadLimit();
}

bool mayRepaySoon() { return Credit >= WarmUpCredit; }

bool mayRepayBuilding(const ConstructState &State) {
  return State.Forgone >= buildTime(GpuRates, State) / 4;
}

const char *whyNotWorthwhile(const Workload &Work, ConstructState &State,
                             const Device &Target, bool IsBuilt) {
  Rates Device = ratesOf(Target.Info, Work);
  Prospect Run(Work, State, Device, !Target.Info.SharesMemory);
  chargeTraffic(Run, State, timeOnHost(Work));
  double Saving = Run.Gain + Run.Stake;
  // A loop that loses follows its data for as long as others make up for it.
  if (Run.Gain <= 0 && (Saving <= Run.Entry || Surplus < -Run.Gain))
    return State.Rest > 0 ? "the host keeps taking its data back"
           : Run.Gain + timeOfSearch(Work.Cost) > 0
               ? SlowInspector
               : "the work would not repay the launches and transfers";
  // Loops that repeat over the same data move together.
  bool IsDrawn = Run.Stake > 0 && (IsBuilt || State.repeats());
  double Shared = Run.Entry + (Target.isStarted() ? 0 : Device.Start);
  if (IsDrawn || (IsBuilt && Saving >= Shared) ||
      repays(Saving, State, Shared, IsBuilt ? 0 : buildTime(Device, State)))
    return nullptr;
  return IsBuilt ? "the work so far would not repay moving the data"
                 : "the work so far would not repay starting the device and "
                   "building the kernels";
}

void noteDeviceRun(const Workload &Work, ConstructState &State,
                   const Device &Target) {
  // An old gain is not to pay for losses for long.
  constexpr double MostKept = 1;
  Prospect Run(Work, State, ratesOf(Target.Info, Work),
               !Target.Info.SharesMemory);
  Credit = std::max(Credit + Run.Gain - Run.Entry, 0.0);
  Surplus = std::clamp(Surplus + Run.Gain - Run.Traffic, 0.0, MostKept);
  State.Balance = std::min(State.Balance + Run.Gain - Run.Traffic, MostKept);
  State.LostAtLastRun = Keeper::lostBytes();
  State.Pulled = 0;
  State.HasRunOnDevice = true;
}

bool isBetterOnOneCore(const Workload &Work, const Device &Target) {
  // The host's own values are put aside, and the device's changes are found.
  constexpr double Crossings = 4, Margin = 1e-3;
  Rates Device = ratesOf(Target.Info, Work);
  return Target.Info.IsGpu &&
         timeOnDevice(Work, Device) >
             Margin + workOf(Work.Cost) / HostRate +
                 Crossings * double(Work.Bytes) / Device.Bus;
}

} // namespace accc::runtime
