//===- Repeats.h - Names for values that are computed again -----*- C++ -*-===//
//
//   if (0 <= (up ? k : n - k) ...)        choice = up ? k : n - k;
//     a[up ? k : n - k] = 0;        =>    if (0 <= choice ...) a[choice] = 0;
//
// Analysis needs each subscript and bound whole. Printed so, they are hard to
// read, and slow to compile.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_REPEATS_H
#define ACCC_SCHEDULE_REPEATS_H

#include "Schedule/Plan.h"

namespace accc::schedule {

/// In the kernels and the launcher of \p Result. Nothing is computed where it
/// was not before. Returns whether anything changed.
bool nameRepeats(ir::Symbols &Names, Plan &Result);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_REPEATS_H
