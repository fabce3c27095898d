//===- ThreadsRun.cpp - A region on the host's threads --------------------===//

#include "Region/ThreadsRun.h"
#include "Device/Drivers.h"
#include "Region/Bindings.h"
#include "Region/DeviceChoice.h"
#include "Region/HostRewrites.h"
#include "Region/Undo.h"
#include "Support/Cores.h"
#include "Support/Settings.h"
#include "Trace/Activity.h"

#include <climits>
#include <cstring>
#include <unistd.h>

namespace accc::runtime {

void ThreadsRun::map(std::span<accc_array> Arrays, const accc_cost &Cost) {
  if (Run.mayLeaveThreads() && dropsWrites(Run, Arrays)) {
    Run.insistOnDevice();
    return Run.declineFor("a clause keeps its writes from the host");
  }
  if (!testFloatModes(Run) || !Apart.test(Arrays, workOf(Cost)))
    return;
  Checked.followPlan();
  if (Run.mayLeaveThreads())
    Placed.rememberRanges();
  if (Run.mayLeaveThreads() && !Apart.omitsRows() &&
      Run.construct().LastWork != workOf(Cost))
    noteSizes(Run, Placed, workloadOf(Run, Placed, Cost, Placed.mayKeep()));
  Int Copied = Checked.areOn() ? Drafts::bytesFor(Placed.Uses) : 0;
  // Walks take long beside a copy of their results.
  Int Most = Run.hasFlag(ACCC_COUNTS_WORK)
                 ? sysconf(_SC_PHYS_PAGES) / 4 * sysconf(_SC_PAGESIZE)
                 : MostBackedUpOnCpu;
  if (Copied > Most && !settings().Verify)
    return Run.declineFor(WritesTooMuch);
  if (!testThreads(Run, Cost, Copied))
    return;
  if (settings().Verify)
    Verifier.start(Arrays);
  if (Run.mayLeaveThreads() && !areDriversOpened() && Placed.mayKeep()) {
    compareSamples(Placed.Uses, Run.construct());
    WatchedWork = workOf(Cost);
  }
  Threads.emplace(Execution::weighs() ? threadsFor(Cost) : INT_MAX);
  notifyThreads(Run.Where, Threads->size(), Run.whyThreads());
  zeroAbsent(Run.Clauses);
  for (Use &Data : Placed.Uses) {
    Data.At = {nullptr, Data.Address};
    // Faults would do the same, in more steps.
    if (Data.isExact()) {
      openForHost(Data.Read, false, &Run.Where);
      openForHost(Data.Write, true, &Run.Where);
    }
  }
  Linked.prepare(Arrays);
  if (Checked.areOn() || Verifier.isComparing())
    Written.emplace(*Threads).open(Placed.Uses, Verifier.isComparing(),
                                   Placed.arraysOverlap());
  if (Checked.areOn())
    Misses.resize(ACCC_MISS_BUFFER_BYTES / sizeof Misses[0]);
  bind(Arrays);
}

void ThreadsRun::bind(std::span<accc_array> Arrays) {
  // Rows in place are reached through the program's own table.
  for (accc_array &Array : Arrays) {
    Array.offset =
        Array.flags & ACCC_ROWS ? Arrays[Array.parent].address : Array.address;
    Array.read_begin = Array.read_end = 0;
  }
  forEachArray(Placed.Uses, [&](std::span<const Use> Parts) {
    accc_array &Array = Arrays[Parts.front().Array];
    setSureReads(Array, Parts.front());
    if (!Written)
      return;
    if (!Parts.front().isRow()) {
      Array.offset = Parts.front().At.Offset;
      return setBounds(Array, Parts.front());
    }
    RowTable Table = makeRowTable(Array, Parts, Checked.areOn(),
                                  [](Place At) { return At.Offset; });
    HostBuffer &Memory =
        Scratch.emplace_front(nullptr, std::ssize(Table.Bytes)).second;
    std::ranges::copy(Table.Bytes, toPointer(Memory.address()));
    Array.offset = Memory.address() - Table.FirstSlot;
  });
}

void ThreadsRun::scratch(accc_array &Array, Int Bytes) {
  auto Found = std::ranges::find(Scratch, &Array,
                                 [](auto &Entry) { return Entry.first; });
  HostBuffer &Memory = Found == Scratch.end()
                           ? Scratch.emplace_front(&Array, HostBuffer()).second
                           : Found->second;
  if (Memory.size() < std::max<Int>(Bytes, 0))
    Memory = HostBuffer(std::max<Int>(Bytes, 0));
  Array.offset = Memory.address();
  Array.readable = Array.writable = {0, Bytes};
}

void ThreadsRun::launch(int Kernel, const Location &Where,
                        const accc_grid &Grid,
                        std::span<const accc_arg> Arguments) {
  Run.advanceTo(Phase::Launched);
  Activity Traced(nullptr, ACCC_ASYNC_SYNC, Grid,
                  {Where, Run.Plan.cpu.kernels[Kernel].name});
  const accc_task &Task = Run.Plan.tasks[Kernel];
  const accc_task &Best = Task.apart && Apart.isProved() ? *Task.apart : Task;
  Int Items = Grid.groups[0];
  if (Misses.empty())
    return Threads->run(Best, Items, Arguments, nullptr);
  if (!Work.hasBudget())
    return runChecked(Best, {Items, AllAddresses.End}, Arguments);
  for (const Meter::Stage &Part : Work.stagesOf(Items, threadLimit()))
    if (!Run.hasStopped())
      runChecked(Best, Part, Arguments);
}

void ThreadsRun::runChecked(const accc_task &Task, const Meter::Stage &Part,
                            std::span<const accc_arg> Arguments) {
  Int &Excess = missWord(ACCC_MISS_WORK_OFFSET) = -Part.Budget;
  Threads->run(Task, Part.Count, Arguments, Misses.data(),
               Part.Chosen.empty() ? nullptr : Part.Chosen.data());
  Work.count(Excess + Part.Budget);
  // Later kernels would work on what this one left half done.
  std::uint32_t Bits = 0;
  std::memcpy(&Bits, Misses.data(), sizeof Bits);
  if (Excess > 0)
    Work.noteOverrun();
  else if (Bits)
    Checked.noteMisses(Bits,
                       {&missWord(ACCC_MISS_WANTED_OFFSET), ACCC_MISS_WANTED});
}

char *ThreadsRun::reach(const accc_array &Array, Span Offsets, bool Writes) {
  if (Writes)
    Run.advanceTo(Phase::Launched);
  return Checked.mayTouch(Array, nullptr, Offsets, Writes)
             ? toPointer(Array.offset + Offsets.Begin)
             : nullptr;
}

void ThreadsRun::complete() {
  if (Written)
    Written->commit();
  Linked.storeChanges();
  if (!Misses.empty())
    Work.noteTotal();
  Run.Values.commit(nullptr);
  if (WatchedWork > 0)
    takeSamples(Placed.Uses, Run.construct(), WatchedWork);
}

void ThreadsRun::rollBack() {
  if (Written)
    Written->rollBack();
  // A launcher declines by itself only while it has written nothing but
  // scratch.
  else if (Run.hasLaunched() && Run.outcome() != Outcome::Declined)
    stop(Run.Where, concat(Run.cause(), InputIsLost), acc_error_execution);
}

} // namespace accc::runtime
