//===- Inspector.h - Footprints that depend on data -------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LAUNCHER_INSPECTOR_H
#define ACCC_SCHEDULE_LAUNCHER_INSPECTOR_H

#include "Schedule/Launcher/Rounding.h"
#include "Schedule/Planner.h"
#include "Schedule/Reordering.h"

namespace accc::schedule {

/// A Load of the region's, whose bytes an inspector is to find.
struct Sought {
  ir::ExprRef Place;
  bool Reads, Writes;
};

/// Bytes [Begin, End) of an array; or of a row, whose pointer lies at the
/// offset Slot of its table.
struct Touch {
  ir::ExprRef Begin, End;
  bool Reads, Writes;
  ir::ExprRef Row, Slot;
};

struct Inspection {
  /// Host code that reads memory in place, and changes none of the region's
  /// variables. Markers stand where it touches the array.
  ir::Body Stmts;
  /// It may touch more than the region does.
  bool Loose = false;
  /// Kernels touch the same only if they round each multiply and each add.
  bool RoundsApart = false;
  Agreement WithKernels = Agreement::Exact;
  /// An F64, as in accc_cost.
  ir::ExprRef Work;

  /// Stmts, with what \p Note gives for each marker.
  ir::Body with(llvm::function_ref<ir::Body(const Touch &)> Note,
                ir::Symbols &Names) const;
};

/// The part of the region that finds where all of \p Places go. There is none
/// if that depends on what the region writes.
std::optional<Inspection> inspect(Planner &P, const Reordering &Reordered,
                                  llvm::ArrayRef<Sought> Places);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_INSPECTOR_H
