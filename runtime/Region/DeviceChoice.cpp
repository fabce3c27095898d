//===- DeviceChoice.cpp - Where a region runs -----------------------------===//

#include "Region/DeviceChoice.h"
#include "Device/Selection.h"
#include "Region/KeptData.h"
#include "Region/WarmUp.h"
#include "Residency/Allocations.h"
#include "Threads/Workers.h"

namespace accc::runtime {

/// With nothing resident, the choice needs no footprints.
static bool mayChooseEarly(const Execution &Run) {
  return Run.mayChoose() && (!Run.Target || tableOf(*Run.Target).empty());
}

/// Only its footprints tell whether a region has data that stays on the device.
static bool mayMeetKeptData(const Execution &Run) {
  return Keeper::holdsBlocks() && Run.Target &&
         Run.construct().ApartSince != Keeper::changes();
}

constexpr const char *TooLittleWork = "the work would not repay a launch";
constexpr const char *NoParallelLoop = "no loop is parallel";

bool testWork(Execution &Run, const accc_cost &Cost) {
  if (mayChooseEarly(Run) && isTrivial(Cost) && !mayMeetKeptData(Run))
    Run.declineFor(TooLittleWork);
  return !Run.hasStopped();
}

/// The host's run would take the branches that the source keeps for the host.
static bool needsKernels(const Execution &Run) {
  return !(Run.Directive.flags & ACCC_KERNELS) &&
         Run.Plan.cpu.effects & ACCC_ASKS_DEVICE_TYPE;
}

bool testThreads(Execution &Run, const accc_cost &Cost, Int CopiedBytes) {
  // If the choice depended on the number of threads, so would a sum's bits.
  constexpr int UsualThreads = 4;
  int Threads =
      Run.hasFlag(ACCC_SUMS_FLOATS) ? UsualThreads : Workers::mostMembers();
  if (!Run.Plan.tasks) {
    Run.declineFor(Run.hasFlag(ACCC_SEQUENTIAL) ? NoParallelLoop
                   : areThreadsSelected() ? "the threads can share no loop"
                                          : Run.whyThreads());
  } else if (Execution::weighs() && !needsKernels(Run) &&
             !threadsRepay(Cost, Threads, CopiedBytes)) {
    accc_cost Alone = Cost;
    Alone.search_work = 0;
    bool IsInspector = threadsRepay(Alone, Threads, CopiedBytes);
    if (auto &Most = Run.construct().SlowToInspectUpTo; IsInspector)
      Most = std::max<double>(Most, workOf(Cost));
    Run.ruleOutDevice();
    Run.declineFor(IsInspector       ? SlowInspector
                   : isTrivial(Cost) ? TooLittleWork
                                     : "the work would not repay sharing it");
  }
  return !Run.hasStopped();
}

static bool mayDropWrites(const Execution &Run) {
  return !(Run.Directive.flags & ACCC_KERNELS) &&
         std::ranges::any_of(Run.Clauses, &Item::dropsWrites);
}

bool dropsWrites(const Execution &Run, std::span<const accc_array> Arrays) {
  auto IsDropped = [&](Int Address, Span Bytes) {
    return std::ranges::any_of(Run.Clauses, [&](const Item &Clause) {
      return Clause.dropsWrites() &&
             (Clause.Base == Address || Clause.whole().overlaps(Bytes));
    });
  };
  auto Writes = [&](const accc_array &Array) {
    Span Offsets = {Array.write_begin, Array.write_end};
    return !Offsets.empty() &&
           (Array.flags & ACCC_ROWS ||
            IsDropped(Array.address, Offsets.shifted(Array.address)));
  };
  return mayDropWrites(Run) &&
         (std::ranges::any_of(Arrays, Writes) ||
          std::ranges::any_of(Run.Values.uses(), [&](const ScalarUse &Scalar) {
            return Scalar.Flags & ACCC_WRITTEN &&
                   IsDropped(Scalar.Bytes.Begin, Scalar.Bytes);
          }));
}

/// The footprints are not known yet. They count as those of the construct's
/// last run, or less if the work is less; in its first run, as nothing.
static const char *whyNoDevice(Execution &Run, const Placement &Placed,
                               accc_cost Cost) {
  if (isTrivial(Cost))
    return TooLittleWork;
  ConstructState &State = Run.construct();
  double Share = std::min(workOf(Cost) / State.LastWork, 1.0);
  Cost.search_work = std::max(Cost.search_work, State.LastSearchWork * Share);
  return weigh(Run, Placed,
               {Cost, Int(double(State.LastBytes) * Share),
                Int(double(State.LastMovedBytes) * Share),
                Int(double(State.LastMissingBytes) * Share)},
               true);
}

void weighEarly(Execution &Run, const Placement &Placed, accc_cost Cost) {
  if (!Run.isOnThreads() && mayChooseEarly(Run) && !mayMeetKeptData(Run))
    if (const char *Why = whyNoDevice(Run, Placed, Cost))
      Run.Plan.tasks && !Run.hasTriedThreads() ? Run.moveToThreads(Why)
                                               : Run.declineFor(Why);
  // The threads may do without the inspectors.
  Cost.search_work = 0;
  // Only the footprints tell whether it writes what a clause would drop.
  if (Run.isOnThreads() && !(Run.mayLeaveThreads() && mayDropWrites(Run)))
    testThreads(Run, Cost, 0);
}

static Int missingOf(Span Bytes) {
  Span Pages = pagesWithin(Bytes);
  return Pages.size() - countReaching(Pages, PageState::OnBoth);
}

Workload workloadOf(const Execution &Run, const Placement &Placed,
                    const accc_cost &Cost, bool MayKeep) {
  // The threads' inspector has found it, and a device might need none.
  auto MayBeScanned = [&](const Use &Data) {
    return Data.isRow() && Run.isOnThreads() &&
           !Run.construct().needsRowPass() &&
           !findAllocation(Data.Address).empty();
  };
  Workload Work = {Cost};
  for (const Use &Data : Placed.Uses) {
    if (Data.hull() == AllAddresses)
      continue;
    Work.Bytes += Data.hull().size();
    Span Sent = Data.Needed.hull(Data.Preserved);
    if (!Data.Home)
      Work.StakedBytes += countReaching(Data.hull(), PageState::OnDevice) +
                          countReaching(Data.Write, PageState::OnBoth);
    if (!MayKeep || !(isKeepable(Data) || MayBeScanned(Data))) {
      Work.MovedBytes += Sent.size() + Data.Returned.size();
      continue;
    }
    // Results come back at some time.
    Int Results = missingOf(Data.Returned);
    Work.MissingBytes += missingOf(Sent) + Results;
    Work.ResultBytes += Results;
  }
  return Work;
}

void noteSizes(const Execution &Run, const Placement &Placed,
               const Workload &Work) {
  ConstructState &State = Run.construct();
  State.LastWork = workOf(Work.Cost);
  State.LastSearchWork = Placed.searchesAgain() ? Work.Cost.search_work : 0;
  State.LastBytes = Work.Bytes;
  State.LastMovedBytes = Work.MovedBytes;
  State.LastMissingBytes = Work.MissingBytes;
  State.MayNeedChecks = Run.hasFlag(ACCC_UNDOABLE) ||
                        Placed.Likely.sparesInspectors() ||
                        std::ranges::any_of(Placed.Uses, [](const Use &Data) {
                          return Data.IsWholeAllocation || Data.IsRecalled;
                        });
}

/// \p Work, with what its construct can do and needs.
static Workload ofConstruct(Workload Work, const Execution &Run) {
  // A CPU device that was asked for need not beat the threads.
  Work.HasThreads = Run.Plan.tasks && !Run.hasTriedThreads() &&
                    (Run.Target ? Run.Target->Info.IsGpu : !mayUseCpuDevice());
  Work.NeedsFp64 = Run.hasFlag(ACCC_NEEDS_FP64);
  return Work;
}

const char *weigh(Execution &Run, const Placement &Placed, Workload Work,
                  bool MayStay) {
  ConstructState &State = Run.construct();
  Work = ofConstruct(Work, Run);
  if (!Run.Target) {
    if (MayStay && !areDevicesKnown() && !mayRepayLoading(Work, State)) {
      considerWarmUp(Run);
      return "the work would not repay starting a device";
    }
    Device *Chosen = currentDevice();
    if (!Chosen)
      return NoDevice;
    Run.adopt(*Chosen);
  }
  if (!MayStay || Run.hasStopped())
    return nullptr;
  bool IsBuilt =
      Run.Target->Programs.contains(
          {&State, {Placed.arraysOverlap(), false}}) ||
      Run.Target->Programs.contains({&State, {Placed.arraysOverlap(), true}});
  return whyNotWorthwhile(Work, State, *Run.Target, IsBuilt);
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
                  std::span<const accc_array> Arrays, const accc_cost &Cost) {
  if (!(Run.Directive.flags & ACCC_KERNELS) &&
      (!mayChooseEarly(Run) || dropsWrites(Run, Arrays)))
    Run.insistOnDevice();
  Workload Work = workloadOf(Run, Placed, Cost, Placed.mayKeep());
  bool Resident = Placed.isResident() || Run.mayStrayIntoResident();
  if (Run.hasFlag(ACCC_SEQUENTIAL) &&
      (!Resident || (Run.mayChoose() && Run.Target->Info.SharesMemory))) {
    Run.declineFor(NoParallelLoop);
    return false;
  }
  if (Placed.isResident() && Run.mayChoose() &&
      isBetterOnOneCore(ofConstruct(Work, Run), *Run.Target)) {
    Run.declineFor("too little of it is parallel for the device");
    return false;
  }
  ConstructState &State = Run.construct();
  auto IsKept = [](const Use &Data) {
    return anyPageReaches(Data.hull(), PageState::OnHost);
  };
  State.ApartSince =
      std::ranges::any_of(Placed.Uses, IsKept) ? -1 : Keeper::changes();
  if (!Resident)
    noteSizes(Run, Placed, Work);
  if (State.repeats() && !Placed.searchesAgain())
    Work.Cost.search_work = 0;
  if (const char *Why = weigh(Run, Placed, Work, Run.mayChoose() && !Resident))
    Run.declineFor(Why);
  else if (Run.mayChoose() && !Resident && !Run.hasStopped())
    noteDeviceRun(ofConstruct(Work, Run), State, *Run.Target);
  return !Run.hasStopped();
}

} // namespace accc::runtime
