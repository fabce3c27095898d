//===- Inspector.h - Footprints that depend on data -------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_INSPECTOR_H
#define ACCC_SCHEDULE_LAUNCHER_INSPECTOR_H

#include "Schedule/Planner.h"

namespace accc::schedule {

/// What the host does to touch bytes [Begin, End) of an array; or of a row,
/// whose pointer lies at the offset Slot of its table.
using Toucher = llvm::function_ref<ir::Body(
    const ir::ExprRef &Begin, const ir::ExprRef &End, const ir::ExprRef &Row,
    const ir::ExprRef &Slot)>;

struct Inspection {
  /// Host code that reads memory in place, and changes none of the region's
  /// variables. Markers stand where it touches the array.
  ir::Body Stmts;
  /// It may touch more than the region does.
  bool Loose = false;
  /// Kernels touch the same only if they round each multiply and each add.
  bool RoundsApart = false;
  /// An F64, as in accc_cost.
  ir::ExprRef Work;

  /// Stmts, with the code of \p Touch for the markers.
  ir::Body with(Toucher Touch, ir::Symbols &Names) const;
};

/// The part of the region that finds where \p Place, one of its Loads, goes.
/// There is none if that depends on what the region writes.
std::optional<Inspection> inspect(Planner &P, const ir::ExprRef &Place);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_INSPECTOR_H
