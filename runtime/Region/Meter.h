//===- Meter.h - Work that only a run can tell ------------------*- C++ -*-===//
//
// The tasks of a plan with ACCC_COUNTS_WORK count their operations, and that
// corrects the estimate of later runs. Each work-item also has its share of the
// work that would repay a GPU. If one goes past that, the run is undone, and
// the region is weighed again.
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
  /// For each of a launch's work-items, after \p Counted operations.
  Int budget(Int Counted, Int Items) const;
  /// Ends the run.
  void noteOverrun();
  bool hasOverrun() const { return HasOverrun; }
  /// Once the threads have run the region.
  void noteTotal(Int Counted);

private:
  bool isOn() const { return Run.hasFlag(ACCC_COUNTS_WORK) && Estimate > 0; }

  Execution &Run;
  /// The launcher's, and what is made of it.
  double Estimate = 0, Expected = 0;
  bool HasOverrun = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_METER_H
