//===- ConstructState.h - What lasts from run to run ------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_CONSTRUCTSTATE_H
#define ACCC_RUNTIME_REGION_CONSTRUCTSTATE_H

#include "Support/Span.h"
#include "accc_runtime.h"

#include <atomic>

namespace accc::runtime {

/// What the runtime keeps for one compute construct.
struct ConstructState {
  /// The seconds that a device would have saved, had it been ready.
  std::atomic<double> Forgone = 0;
  /// Of the last run that found its footprints; the work is 0 until one has.
  std::atomic<double> LastWork = 0, LastSearchWork = 0;
  std::atomic<Int> LastBytes = 0, LastMovedBytes = 0;
  /// How often its kernels have checked their accesses.
  std::atomic<Int> CheckedRuns = 0;
  std::atomic<bool> HasMissed = false;
  /// Its inspector has cost more than the threads could save.
  std::atomic<bool> IsSlowToInspect = false;
};

ConstructState &stateOf(const accc_plan &Plan);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_CONSTRUCTSTATE_H
