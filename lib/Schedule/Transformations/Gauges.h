//===- Gauges.h - What each iteration of a loop spans -----------*- C++ -*-===//
//
//   for c:                              for c:
//     for z in [first[c], last[c]):       low = first[c], high = last[c]
//       out[z] = ..                =>     for s in chunk c:
//     for s in chunk c:                     low = min(low, zone[s])
//       out[zone[s]] += ..                  high = max(high, zone[s] + 1)
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_TRANSFORMATIONS_GAUGES_H
#define ACCC_SCHEDULE_TRANSFORMATIONS_GAUGES_H

#include "Analysis/Accesses.h"
#include "Schedule/Planner.h"

namespace accc::schedule {

/// Where an access lies on some scale: from the I64 At, for Length.
struct Reading {
  ir::ExprRef At;
  int64_t Length;
};

struct Gauge {
  /// None for an access that it does not measure.
  std::function<std::optional<Reading>(const analysis::Access &)> Read;
  /// Half-open: the hull of the readings of the iteration at hand.
  const ir::Var *Low = nullptr, *High = nullptr;
};

/// A For that can run ahead of the For \p Loop, and whose iterations end with
/// Low and High set in each of \p Gauges.
std::optional<ir::Stmt> readGauges(Planner &P, const ir::Stmt &Loop,
                                   llvm::MutableArrayRef<Gauge> Gauges);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_TRANSFORMATIONS_GAUGES_H
