//===- Trials.h - Times each way of one nest --------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TUNING_TRIALS_H
#define ACCC_RUNTIME_TUNING_TRIALS_H

#include "Tuning/TuningFile.h"
#include "Tuning/Ways.h"

#include <chrono>
#include <vector>

namespace accc::runtime {

class Trials {
public:
  Trials(const Ways &Offered, TuningKey Key);

  bool isOver() const { return Done == Order.size(); }
  /// Starts the clock, and returns the way to run.
  int start();
  /// That run is complete.
  void stop();
  /// Keeps the winner for later runs, and returns it.
  int decide() const;

private:
  using Clock = std::chrono::steady_clock;

  Ways Offered;
  TuningKey Key;
  std::vector<int> Order;
  size_t Done = 0;
  Clock::time_point Started;
  /// For each way, the shortest.
  std::vector<Clock::duration> Times;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TUNING_TRIALS_H
