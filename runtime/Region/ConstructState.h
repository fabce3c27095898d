//===- ConstructState.h - What lasts from run to run ------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_CONSTRUCTSTATE_H
#define ACCC_RUNTIME_REGION_CONSTRUCTSTATE_H

#include "Region/Backoff.h"
#include "Region/Findings.h"
#include "accc_runtime.h"

#include <atomic>

namespace accc::runtime {

/// What the runtime keeps for one compute construct.
struct ConstructState {
  /// The seconds that a device would have saved, had it been ready.
  std::atomic<double> Forgone = 0;
  /// Of the last run that found its footprints; the work is 0 until one has.
  std::atomic<double> LastWork = 0, LastSearchWork = 0;
  std::atomic<Int> LastBytes = 0, LastMovedBytes = 0, LastMissingBytes = 0;
  /// Some range of that run was not proved.
  std::atomic<bool> MayNeedChecks = false;
  /// Keeper::changes, when a run last found none of its data kept.
  std::atomic<Int> ApartSince = -1;
  /// Its runs, as far as they are counted.
  std::atomic<Int> Runs = 0;
  std::atomic<bool> HasRunOnDevice = false;
  /// Of the GPU program's kernels.
  Int SourceBytes = 0;
  std::atomic<bool> IsToBeBuilt = false;

  /// What its runs on a device have saved, less the traffic of their data.
  std::atomic<double> Balance = 0;
  /// For this much more of the host's time, each run is charged that traffic.
  std::atomic<double> Rest = 0, RestingTraffic = 0;
  /// Keeper::lostBytes, at its last run on a device.
  std::atomic<Int> LostAtLastRun = 0;
  /// What the host has taken of its results since its last run on a device.
  std::atomic<Int> Pulled = 0;
  /// Of its input, between its runs on the threads; see HostRewrites.h.
  std::atomic<Int> RewrittenBytes = 0;
  std::atomic<double> WorkSinceSamples = 0;

  /// How often its kernels have checked their accesses.
  std::atomic<Int> CheckedRuns = 0;
  std::atomic<bool> HasMissed = false;
  /// countHeapRuns, when its rows lay in too many allocations, or in none. The
  /// tables of another construct may yet fill the gaps between them.
  std::atomic<Int> RowsScatteredAt = -1;
  std::atomic<bool> NeedsRowPassOnThreads = false;
  /// The most work at which its inspector has cost more than the threads could
  /// save.
  std::atomic<double> SlowToInspectUpTo = -1;
  /// Its counted work over its estimate; 0 until the threads have run it.
  std::atomic<double> WorkScale = 0;
  /// For accc_room: on a device, and on the threads.
  std::atomic<Int> Room[2] = {1, 1};
  SharedFindings Found;
  Backoff ErrorBranches;

  bool needsRowPass() const;
  void noteScatteredRows();
  bool hasRunBefore() const { return Runs > 1; }
  bool repeats() const { return Runs > 2; }
  /// Threads that share a construct are not to fight over its counter.
  void noteRun() {
    if (!repeats())
      ++Runs;
  }
};

ConstructState &stateOf(const accc_plan &Plan);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_CONSTRUCTSTATE_H
