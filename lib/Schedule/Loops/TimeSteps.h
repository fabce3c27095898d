//===- TimeSteps.h - Two sweeps of a stencil in one -------------*- C++ -*-===//
//
//   for t:                     for every other t:
//     for p: b[p] = f(a)   =>    for p: b[p] = g(f(a))
//     for p: a[p] = g(b)         for p: a[p] = g(f(b))
//
// That halves the launches and the traffic, for some arithmetic done twice. In
// between, b holds the values of a. Outside the box of p, each array keeps its
// own, so a read there goes to the array that the source names.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_TIMESTEPS_H
#define ACCC_SCHEDULE_LOOPS_TIMESTEPS_H

#include "Schedule/Planner.h"

namespace accc::schedule {

struct FusedSteps {
  /// Two parallel nests, which do two iterations of the loop. They leave the
  /// first array right, but not the second.
  ir::Body Nests;
  /// For the host: whether they may.
  ir::ExprRef Possible;
};

/// \p Loop is a For.
std::optional<FusedSteps> fuseSteps(Planner &P, const ir::Stmt &Loop,
                                    const Site &At);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_TIMESTEPS_H
