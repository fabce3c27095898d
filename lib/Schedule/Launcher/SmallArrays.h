//===- SmallArrays.h - A private array as variables -------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_SMALLARRAYS_H
#define ACCC_SCHEDULE_LAUNCHER_SMALLARRAYS_H

#include "IR/Region.h"
#include "IR/Walk.h"

namespace accc::schedule {

/// Gives each element of \p Memory a variable, which a slice can follow. Fails,
/// and changes nothing, unless \p List declares a few elements of one type.
bool turnIntoVariables(ir::Body &List, const ir::Array *Memory,
                       ir::Symbols &Names);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_SMALLARRAYS_H
