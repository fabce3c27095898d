//===- Transposition.h - Reads that run across the stores -------*- C++ -*-===//
//
// A work-group reads a tile into local memory along the dimension in which the
// reads are contiguous, and runs its points along that of the stores.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_TRANSPOSITION_H
#define ACCC_SCHEDULE_KERNELS_TRANSPOSITION_H

#include "Schedule/Kernels/Ways.h"

namespace accc::schedule {

std::optional<Way> findTransposition(ProgramWriter &W, const Nest &N,
                                     Mapping &Map);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_TRANSPOSITION_H
