//===- TuningFile.h - The ways that won, kept on disk -----------*- C++ -*-===//
//
// The file is only ever added to, a line in one write, so many processes may
// share it. Each line starts with its format's version. See docs/kernels.md.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_TUNING_TUNINGFILE_H
#define ACCC_RUNTIME_TUNING_TUNINGFILE_H

#include <compare>
#include <string>

namespace accc::runtime {

struct TuningKey {
  std::string Device;
  std::string File;
  std::string Function;
  std::string Nest;
  /// The number of bits in the count of its iterations.
  int Size = 0;

  auto operator<=>(const TuningKey &) const = default;
};

bool hasTunings();
/// Empty if there is none.
std::string tunedWay(const TuningKey &Key);
/// Returns whether \p Key is new to this run's tuning.
bool claimForTuning(const TuningKey &Key);
void recordTuning(const TuningKey &Key, const std::string &Way);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TUNING_TUNINGFILE_H
