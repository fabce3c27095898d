//===- Meter.cpp - Work that only a run can tell --------------------------===//

#include "Region/Meter.h"

namespace accc::runtime {

accc_cost Meter::correct(accc_cost Cost) {
  // Enough for all threads, and too little for a GPU.
  constexpr double FirstGuess = 1e7;
  Estimate = workOf(Cost);
  if (!isOn())
    return Cost;
  double Known = Run.construct().WorkScale;
  double Scale = Known > 0 ? Known : FirstGuess / Estimate;
  for (double *Work : {&Cost.parallel_work, &Cost.serial_work,
                       &Cost.threads_work, &Cost.one_thread_work})
    *Work *= Scale;
  Expected = workOf(Cost);
  return Cost;
}

Int Meter::budget(Int Counted, Int Items) const {
  // Work-items differ.
  constexpr double Slack = 1.5;
  double Most = workThatRepaysGpu();
  if (!isOn() || !Run.mayLeaveThreads() || Expected >= Most)
    return AllAddresses.End;
  return Int((Most - double(Counted)) * Slack / double(Items));
}

void Meter::noteOverrun() {
  HasOverrun = true;
  Run.construct().WorkScale = 2 * workThatRepaysGpu() / Estimate;
  Run.declineFor("it has more work than was estimated");
}

void Meter::noteTotal(Int Counted) {
  if (isOn())
    Run.construct().WorkScale = double(Counted + 1) / Estimate;
}

} // namespace accc::runtime
