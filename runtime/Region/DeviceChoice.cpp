//===- DeviceChoice.cpp - Whether a device runs a region ------------------===//

#include "Region/DeviceChoice.h"
#include "Device/Selection.h"

namespace accc::runtime {

/// With nothing resident, the choice needs no footprints.
static bool mayChooseEarly(const Execution &Run) {
  return Run.mayChoose() && (!Run.Target || tableOf(*Run.Target).empty());
}

bool testWork(Execution &Run, const accc_cost &Cost) {
  if (mayChooseEarly(Run) && isTrivial(Cost))
    Run.declineFor("the work would not repay a launch");
  return !Run.hasStopped();
}

/// The footprints are not known yet. A construct's first run counts as moving
/// no bytes, and a later one with the same work as moving what the last did.
void weighEarly(Execution &Run, const Placement &Placed, accc_cost Cost) {
  if (!mayChooseEarly(Run) || !testWork(Run, Cost))
    return;
  ConstructState &State = Run.construct();
  Cost.search_work = State.LastSearchWork;
  double Never = 0;
  if (State.LastWork.compare_exchange_strong(Never, -1) ||
      State.LastWork == workOf(Cost))
    weigh(Run, Placed, {Cost, State.LastBytes, State.LastMovedBytes}, true);
}

Workload workloadOf(const Placement &Placed, const accc_cost &Cost) {
  Workload Work = {Cost};
  for (const Use &Data : Placed.Uses) {
    Work.Bytes += Data.hull().size();
    Work.MovedBytes +=
        Data.Needed.hull(Data.Preserved).size() + Data.Returned.size();
  }
  return Work;
}

void weigh(Execution &Run, const Placement &Placed, const Workload &Work,
           bool MayStay) {
  ConstructState &State = Run.construct();
  if (!Run.Target) {
    if (MayStay && !mayRepayLoading(Work, State))
      return Run.declineFor("the work would not repay starting a device");
    Device *Chosen = currentDevice();
    if (!Chosen)
      return Run.declineFor("there is no device");
    Run.adopt(*Chosen);
  }
  if (!MayStay)
    return;
  bool IsBuilt =
      Run.Target->Programs.contains(
          {&State, {Placed.arraysOverlap(), false}}) ||
      Run.Target->Programs.contains({&State, {Placed.arraysOverlap(), true}});
  if (const char *Why = whyNotWorthwhile(Work, State, *Run.Target, IsBuilt))
    Run.declineFor(Why);
}

bool testFloatModes(Execution &Run) {
  if (Run.Modes.isDefault() || !Run.hasFlag(ACCC_COMPUTES_FLOATS))
    return true;
  if (Run.Modes.Rounds)
    Run.declineFor("the program has set a rounding mode");
  else if (Run.Modes.Traps)
    Run.declineFor("the program has enabled floating traps");
  else if (!Run.hasFlag(ACCC_FAST_MATH))
    Run.declineFor("the program flushes denormal numbers to zero");
  return !Run.hasStopped();
}

bool chooseDevice(Execution &Run, const Placement &Placed,
                  const accc_cost &Cost) {
  Workload Work = workloadOf(Placed, Cost);
  bool Resident = Placed.isResident() || Run.mayStrayIntoResident();
  if (Run.hasFlag(ACCC_SEQUENTIAL) &&
      (!Resident || (Run.mayChoose() && Run.Target->Info.SharesMemory))) {
    Run.declineFor("no loop is parallel");
    return false;
  }
  if (!Resident) {
    ConstructState &State = Run.construct();
    State.LastWork = workOf(Cost);
    State.LastSearchWork = Cost.search_work;
    State.LastBytes = Work.Bytes;
    State.LastMovedBytes = Work.MovedBytes;
  }
  weigh(Run, Placed, Work, Run.mayChoose() && !Resident);
  return !Run.hasStopped();
}

bool buildKernels(Execution &Run, Variant Kind) {
  const DeviceInfo &Info = Run.Target->Info;
  const accc_program &Wanted =
      Run.runsGpuProgram() ? Run.Plan.gpu : Run.Plan.cpu;
  std::string Lacking;
  if (Run.hasFlag(ACCC_NEEDS_FP64) && !Info.HasFp64)
    Lacking = "double precision (fp64)";
  else if (Run.hasFlag(ACCC_NEEDS_ATOMICS64) && !Info.HasAtomics64)
    Lacking = "64-bit atomics";
  else if (!Info.fits(Wanted.group_size, Wanted.local_bytes))
    Lacking = concat("work-groups of ", Wanted.group_size, " with ",
                     Wanted.local_bytes, " bytes of local memory");
  if (!Lacking.empty()) {
    warn({}, concat(Info.Name, " lacks ", Lacking,
                    "; regions that need it run on the host"));
    Run.decline(concat("the device lacks ", Lacking));
    return false;
  }
  Program &Built = Run.programOn(*Run.Target, Kind);
  if (!Built.failure().empty())
    throw Fault(Built.failure());
  if (!Built.HasRun && !Run.Target->driver().canLoadKernels()) {
    Run.declineFor("a library is being loaded or unloaded");
    return false;
  }
  Run.Kernels = &Built;
  return true;
}

} // namespace accc::runtime
