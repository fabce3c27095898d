//===- Timing.h - The median time of a run ----------------------*- C++ -*-===//

#ifndef ACCC_BENCH_TIMING_H
#define ACCC_BENCH_TIMING_H

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

struct Timing {
  double Seconds;
  /// Between the quartiles, over the median.
  double Spread;
  size_t Runs;
};

/// 15 runs, or as many as start within \p Budget seconds. Two come first and
/// are not counted, since each may build kernels: checked ones, and then plain
/// ones.
inline Timing measure(const std::function<void()> &Run, double Budget) {
  using Clock = std::chrono::steady_clock;
  Run();
  Run();
  std::vector<double> Times;
  double Spent = 0;
  while (Times.size() < 15 && Spent < Budget) {
    Clock::time_point Start = Clock::now();
    Run();
    Times.push_back(
        std::chrono::duration<double>(Clock::now() - Start).count());
    Spent += Times.back();
  }
  std::ranges::sort(Times);
  size_t Runs = Times.size(), Last = Runs - 1;
  double Median = (Times[Runs / 2] + Times[Last / 2]) / 2;
  return {Median, (Times[Last - Runs / 4] - Times[Runs / 4]) / Median, Runs};
}

#endif // ACCC_BENCH_TIMING_H
