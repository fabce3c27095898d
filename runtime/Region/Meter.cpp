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

bool Meter::hasBudget() const {
  return isOn() && Run.mayLeaveThreads() && Expected < workThatRepaysGpu();
}

std::vector<Meter::Stage> Meter::stagesOf(Int Items, Int Threads) const {
  // Once a sample has passed, more is lost by starting again.
  constexpr Int ItemsForEachSample = 64, Slack = 3;
  double Most = workThatRepaysGpu();
  auto Left = [&](double All) { return std::max(All - double(Counted), 0.0); };
  Int Samples =
      std::max(Items / ItemsForEachSample / Threads, Int{1}) * Threads;
  if (Items < 2 * Samples)
    return {{Items, Int(Left(Most))}};
  Stage Sample = {Samples, Int(Left(Most) * double(Samples) / double(Items))};
  Stage Rest = {Items - Samples, Int(Left(Slack * Most))};
  for (Int Item = 0; Item < Items; ++Item) {
    Int Next = (2 * std::ssize(Sample.Chosen) + 1) * Items / (2 * Samples);
    (Item == Next ? Sample : Rest).Chosen.push_back(Item);
  }
  return {std::move(Sample), std::move(Rest)};
}

void Meter::noteOverrun() {
  HasOverrun = true;
  Run.construct().WorkScale = 2 * workThatRepaysGpu() / Estimate;
  Run.declineFor("it has more work than was estimated");
}

void Meter::noteTotal() {
  if (isOn())
    Run.construct().WorkScale = double(Counted + 1) / Estimate;
}

} // namespace accc::runtime
