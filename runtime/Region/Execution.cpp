//===- Execution.cpp - What the parts of a region share -------------------===//

#include "Region/Execution.h"
#include "Data/Declarations.h"
#include "Data/Homes.h"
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

void Execution::decline(std::string Why, Verdict Kind) {
  if (hasStopped())
    return;
  CauseText = std::move(Why);
  declineFor(CauseText.c_str(), Kind);
}

void Execution::declineFor(const char *Why, Verdict Kind) {
  if (hasStopped())
    return;
  Cause = Why ? Why : "it has no kernel";
  Outcome = Kind;
}

void Execution::declineInstead(const char *Why) {
  Cause = Why;
  Outcome = Verdict::Declined;
}

void Execution::askToRestart() {
  if (!hasStopped())
    Outcome = Verdict::Restarting;
}

bool Execution::restart() {
  if (Outcome != Verdict::Restarting)
    return false;
  Outcome = Verdict::Running;
  Progress = Phase::Reading;
  Values.forgetReads();
  return true;
}

bool Execution::mayChoose() const {
  return settings().Offload == OffloadPolicy::Auto &&
         Directive.flags & ACCC_KERNELS;
}

void Execution::adopt(Device &Chosen) {
  Target = &Chosen;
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
  return Choice == ScheduleChoice::Auto ? Target->Info.IsGpu
                                        : Choice == ScheduleChoice::Gpu;
}

Program &Execution::programOn(Device &Chosen, Variant Kind) const {
  return Chosen.Programs
      .try_emplace({&construct(), Kind}, Chosen,
                   runsGpuProgram() ? Plan.gpu : Plan.cpu, Kind)
      .first->second;
}

} // namespace accc::runtime
