//===- Jam.h - Several points in one loop -----------------------*- C++ -*-===//
//
//   for i:                         for i in steps of 4:
//     for j: s += f(x[i], x[j])  =>  for j: s0 += f(x[i], x[j])
//     y[i] = s                              s1 += f(x[i + 1], x[j]) ...
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_JAM_H
#define ACCC_SCHEDULE_KERNELS_JAM_H

#include "Schedule/Kernels/ProgramWriter.h"

namespace accc::schedule {

constexpr int64_t JammedPoints = 4;

/// \p N, whose point is one sum, with neighbours along \p X as one point; if
/// they read much the same.
std::optional<Nest> jamPoints(ProgramWriter &W, const Nest &N, size_t X);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_JAM_H
