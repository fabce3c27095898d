//===- Sampler.h - Timing only some of many short commands ------*- C++ -*-===//
//
// An event costs about 12 microseconds on NVIDIA's driver, which is more than a
// small kernel takes. So once a command has proved short, only some of its runs
// get one, and the others are taken to last as long as those.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_TRACE_SAMPLER_H
#define ACCC_RUNTIME_TRACE_SAMPLER_H

#include "Support/Span.h"

namespace accc::runtime::profile {

/// For one kernel, or for the transfers of one variable at one line.
class Sampler {
public:
  /// The runs that are all timed. The first may include a driver's compilation.
  static constexpr Int FirstRuns = 12;

  /// Whether the times so far should be read before the next run.
  bool isDeciding() const { return Runs == FirstRuns; }

  /// Counts a run, and returns whether to time it.
  bool next() {
    bool Skips = ++Runs > FirstRuns && Timed > 1 && mean() < ShortSeconds &&
                 Runs % Stride != 0;
    Skipped += Skips;
    return !Skips;
  }

  /// The times come in the order of the runs.
  void note(double Seconds) {
    // Each time stands for the runs since the last one that was timed.
    double Weight = ++Timed == 1                   ? 0
                    : Timed > FirstRuns && Skipped ? Stride
                                                   : 1;
    Sum += Weight * Seconds;
    Weights += Weight;
  }

  double skippedSeconds() const {
    return Skipped ? double(Skipped) * mean() : 0;
  }

private:
  static constexpr double ShortSeconds = 500e-6;
  /// A prime, so as not to fall in step with a cycle of sizes.
  static constexpr Int Stride = 17;

  double mean() const { return Sum / Weights; }

  Int Runs = 0, Timed = 0, Skipped = 0;
  double Sum = 0, Weights = 0;
};

} // namespace accc::runtime::profile

#endif // ACCC_RUNTIME_TRACE_SAMPLER_H
