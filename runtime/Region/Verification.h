//===- Verification.h - A region's part in ACCC_VERIFY ----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_VERIFICATION_H
#define ACCC_RUNTIME_REGION_VERIFICATION_H

#include "Region/Placement.h"
#include "Verify/Replay.h"

namespace accc::runtime {

class Verification {
public:
  Verification(Execution &Run, Placement &Placed) : Run(Run), Placed(Placed) {}

  // For the accc_replay functions.
  bool startReplay();
  Replay &replay() { return *Replayed; }
  void replayScalar(Span Bytes);

  /// A step of accc_map: reports what the replay has found, and decides whether
  /// the host runs the region too.
  void start(std::span<const accc_array> Arrays);
  bool isComparing() const { return Verified != nullptr; }
  /// Keeps the device's results, and leaves the region to the host.
  void putResultsAside();
  /// What the host's run is to be compared with, or null.
  std::unique_ptr<Comparison> takeComparison() { return std::move(Verified); }

private:
  Execution &Run;
  Placement &Placed;
  std::unique_ptr<Comparison> Verified;
  std::unique_ptr<Replay> Replayed;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_VERIFICATION_H
