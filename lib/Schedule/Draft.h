//===- Draft.h - A region between two steps of Schedule ---------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_DRAFT_H
#define ACCC_SCHEDULE_DRAFT_H

#include "Schedule/Launcher/Programs.h"

namespace accc::schedule {

/// What a step writes, and so what its dump shows.
enum class Product { Region, Outline, Plan };

/// Each step fills in some of this from what the earlier ones have.
struct Draft {
  Draft(ir::Region &R, const Options &Opts) : P(R, Opts) {}

  Planner P;
  /// That of the latest step.
  Product Latest = Product::Region;
  /// The region stays on the host, and no further step runs.
  bool Refused = false;

  /// For what was changed in the region itself.
  std::vector<ir::Remark> Prepared;
  /// What the pass of BlockSizes.h sets.
  ir::VarSet BlockSizes;

  Outline Cut;
  Cells Scalars;
  std::optional<Chunks> Parts;

  RemarksByNest OfNests;
  KernelEffects Effects;
  /// No array was left without its inspector for lack of room.
  bool InspectorsFit = true;
  Plan Result;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_DRAFT_H
