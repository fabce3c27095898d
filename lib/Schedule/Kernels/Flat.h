//===- Flat.h - A work-item for each point ----------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_KERNELS_FLAT_H
#define ACCC_SCHEDULE_KERNELS_FLAT_H

#include "Schedule/Kernels/Ways.h"

namespace accc::schedule {

/// Whether the points of \p N go their own ways for long, so that they gain
/// nothing by sharing a warp while there are warps to spare.
bool hasLoneWalks(const Nest &N);
/// So many of those get a warp each, on one compute unit.
constexpr int64_t WalksPerUnit = 16;

/// What a work-item of a flat way takes at a time.
enum class Grain { Point, Patch, March };

/// A way for \p N that is always possible and preferred. It gives a work-item
/// to each point of \p Form, a nest with the same effect.
Way flatWay(ProgramWriter &W, const Nest &N, std::string Name, Nest Form,
            Grain Each);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_FLAT_H
