//===- Meter.h - Work that only a run can tell ------------------*- C++ -*-===//
//
// The tasks of a plan with ACCC_COUNTS_WORK count their operations, and that
// corrects the estimate of later runs. A launch begins with a sample of its
// work-items. If they go past their share of the work that would repay a GPU,
// the run is undone, and the region is weighed again.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_METER_H
#define ACCC_RUNTIME_REGION_METER_H

#include "Region/Execution.h"

namespace accc::runtime {

class Meter {
public:
  explicit Meter(Execution &Run) : Run(Run) {}

  accc_cost correct(accc_cost Cost);

  /// Work-items of a launch that run together.
  struct Stage {
    Int Count;
    /// The operations that they may do.
    Int Budget;
    /// Empty if they are all.
    std::vector<Int> Chosen = {};
  };

  /// Whether the run is to end if it has work enough for a GPU.
  bool hasBudget() const;
  /// For a launch of \p Items work-items on \p Threads.
  std::vector<Stage> stagesOf(Int Items, Int Threads) const;
  void count(Int Operations) { Counted += Operations; }
  /// Ends the run.
  void noteOverrun();
  bool hasOverrun() const { return HasOverrun; }
  /// Once the threads have run the region.
  void noteTotal();

private:
  bool isOn() const { return Run.hasFlag(ACCC_COUNTS_WORK) && Estimate > 0; }

  Execution &Run;
  /// The launcher's, and what is made of it.
  double Estimate = 0, Expected = 0;
  Int Counted = 0;
  bool HasOverrun = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_METER_H
