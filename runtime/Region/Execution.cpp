//===- Execution.cpp - What the parts of a region share -------------------===//

#include "Region/Execution.h"
#include "Data/Declarations.h"
#include "Data/Homes.h"
#include "Device/Selection.h"
#include "Support/Settings.h"

namespace accc::runtime {

Execution::Execution(const accc_directive &Directive, const accc_plan &Plan,
                     const Location &Where, int Async, Device *Target,
                     FloatModes Modes)
    : Directive(Directive), Plan(Plan), Where(Where), Async(Async),
      Modes(Modes), Clauses(itemsOf(Directive, nullptr)),
      Values(Clauses, this->Where) {
  if (Target)
    adopt(*Target);
}

void Execution::decline(std::string Why, Outcome Kind) {
  if (hasStopped())
    return;
  CauseText = std::move(Why);
  declineFor(CauseText.c_str(), Kind);
}

void Execution::declineFor(const char *Why, Outcome Kind) {
  if (hasStopped())
    return;
  Cause = Why ? Why : "it has no kernel";
  Reached = Kind;
}

void Execution::declineInstead(const char *Why) {
  Cause = Why;
  Reached = Outcome::Declined;
}

void Execution::askToRestart() {
  if (!hasStopped())
    Reached = Outcome::Restarting;
}

bool Execution::restart() {
  if (Reached == Outcome::Declined && mayLeaveThreads() && !hasLaunched()) {
    Threads = ThreadsAre::Refused;
    WhyNotThreads = Cause;
  } else if (Reached != Outcome::Restarting) {
    // That no device was started either says less.
    if (Reached == Outcome::Declined && !Target && !WhyNotThreads.empty())
      Cause = WhyNotThreads.c_str();
    return false;
  }
  Reached = Outcome::Running;
  Cause = nullptr;
  Progress = Phase::Reading;
  Values.forgetReads();
  return true;
}

bool Execution::weighs() { return settings().Offload == OffloadPolicy::Auto; }

bool Execution::mayChoose() const {
  if (!weighs() || NeedsDevice)
    return false;
  // `parallel` gives way to the threads alone, unless a device was named.
  return Directive.flags & ACCC_KERNELS ||
         (Plan.tasks && !hasTriedThreads() && isDeviceLeftOpen() &&
          !(Plan.cpu.effects & ACCC_ASKS_DEVICE_TYPE));
}

void Execution::useThreads(const char *Why) {
  Threads = ThreadsAre::Running;
  WhyThreads = Why;
}

void Execution::moveToThreads(const char *Why) {
  if (Queue *On = startedQueue())
    On->finish();
  Target = nullptr;
  Lock = {};
  Quiet.reset();
  Threads = ThreadsAre::Chosen;
  WhyThreads = Why;
}

void Execution::adopt(Device &Chosen) {
  Target = &Chosen;
  if (!Chosen.Info.SharesMemory)
    Quiet.emplace();
  Lock = useDevice(Chosen);
  if (isLent())
    declineFor("another thread's region is running on the host");
  FirstOwnSerial = tableOf(Chosen).nextSerial();
  for (Item &Clause : Clauses) {
    if (Clause.Action == ACCC_PRESENT)
      Clause.setHome(requireHome(tableOf(Chosen), Clause, Where));
    else if (Clause.namesData())
      Clause.setHome(findHome(tableOf(Chosen), Clause, Where));
  }
}

bool Execution::hasCopies() const {
  return Target &&
         (Target->Info.SharesMemory ? tableOf(*Target).hasUserMappings()
                                    : !tableOf(*Target).empty());
}

Queue &Execution::queue() {
  if (!Target)
    throw Fault("the launcher used the device before accc_map");
  return Target->queue(Async);
}

Queue *Execution::startedQueue() {
  return Target && Target->isStarted() ? &queue() : nullptr;
}

bool Execution::runsGpuProgram() const {
  if (!Target)
    return false;
  ScheduleChoice Choice = settings().Schedule;
  // Only OpenCL has the CPU program's vectors.
  return Choice == ScheduleChoice::Auto ||
                 Target->Info.Api != acc_device_api_opencl
             ? Target->Info.IsGpu
             : Choice == ScheduleChoice::Gpu;
}

Program &Execution::programOn(Device &Chosen, Variant Kind) const {
  return Chosen.Programs
      .try_emplace({&construct(), Kind}, Chosen,
                   runsGpuProgram() ? Plan.gpu : Plan.cpu, Kind)
      .first->second;
}

} // namespace accc::runtime
