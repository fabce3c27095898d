//===- Meter.cpp - Work that only a run can tell --------------------------===//

#include "Region/Meter.h"

namespace accc::runtime {

accc_cost Meter::correct(accc_cost Cost) {
  Estimate = workOf(Cost);
  if (!isOn())
    return Cost;
  // Enough for all threads, and too little for a GPU.
  constexpr double LeastGuess = 1e7, MostShare = 1.0 / 16;
  double FirstGuess =
      std::max(std::min(Estimate, MostShare * workThatRepaysGpu()), LeastGuess);
  double Known = Run.construct().WorkScale;
  bool MayCount = Run.isOnThreads() || !Run.hasTriedThreads();
  double Scale = Known > 0 ? Known : MayCount ? FirstGuess / Estimate : 1;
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
  return Int(std::max(Most - double(Counted), 0.0) * Slack / double(Items));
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
