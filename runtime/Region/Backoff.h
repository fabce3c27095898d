//===- Backoff.h - Resting from kernels that keep failing -------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_BACKOFF_H
#define ACCC_RUNTIME_REGION_BACKOFF_H

#include <algorithm>
#include <atomic>

namespace accc::runtime {

/// After two runs in a row have met an error branch, the host has the next two.
/// Each further one doubles that, and one that meets none ends it.
class Backoff {
public:
  /// Whether this run is the host's.
  bool takeRest() { return RunsToRest > 0 && RunsToRest-- > 0; }
  void noteFailure() {
    constexpr int MostDoublings = 8;
    if (int Earlier = Failures++)
      RunsToRest = 1 << std::min(Earlier, MostDoublings);
    if (Failures > MostDoublings)
      Failures = MostDoublings;
  }
  void noteSuccess() {
    // Threads that share a construct are not to fight over it.
    if (Failures)
      Failures = 0;
  }

private:
  std::atomic<int> Failures = 0, RunsToRest = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_BACKOFF_H
