//===- SmallRoom.h - Stacks in a work-item's own memory ---------*- C++ -*-===//
//
// Until a stack or a heap has been full, its size is a constant. A GPU then
// keeps what is stored there in its nearest cache, and a CPU needs no registers
// for its address and size.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_SMALLROOM_H
#define ACCC_SCHEDULE_KERNELS_SMALLROOM_H

#include "IR/Region.h"

namespace accc::schedule {

/// Changes \p List for the first room, if its stacks and heaps then take at
/// most \p MostBytes. Returns the host's test for that room; or null, and
/// \p List is of no use.
ir::ExprRef assumeSmallRoom(ir::Region &R, ir::Body &List, int64_t MostBytes);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_SMALLROOM_H
