//===- Redo.h - Making a loop's results again, in order ---------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LOOPS_REDO_H
#define ACCC_SCHEDULE_LOOPS_REDO_H

#include "IR/Walk.h"

#include <optional>

namespace accc::schedule {

struct Redo {
  ir::Body Stmts;
  /// It reads arrays that must be apart from those stored to.
  bool NeedsApart = false;
};

/// What repeats the updates that \p Source has made to \p Results and
/// \p Arrays, and changes no other memory. None if the source overwrites what
/// that would read. The iterations of the loops with the counters \p Parallel
/// do not meet.
std::optional<Redo> findRedo(ir::Stmts Source, const ir::VarSet &Results,
                             const ir::ArraySet &Arrays,
                             const ir::VarSet &Parallel);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_REDO_H
