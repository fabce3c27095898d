//===- Outline.h - A region as kernels and host code ------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_LOOPS_OUTLINE_H
#define ACCC_SCHEDULE_LOOPS_OUTLINE_H

#include "Schedule/Loops/Cost.h"
#include "Schedule/Reordering.h"

#include <map>

namespace accc::schedule {

/// Statements with the region's effect, in which some Blocks are kernels.
struct Outline {
  ir::Body Stmts;
  /// By the label of the Block, which holds Nest::Source.
  std::map<unsigned, Nest> Kernels;
  Cost Estimate;
  Obligations Owed;

  const Nest *kernelAt(const ir::Stmt &S) const;
  void append(Outline More);
  /// What its reductions, scans and atomic updates make in another order.
  Reordering reordered() const;
};

/// Weighs the legal schedules of each loop nest, and takes the cheapest. What
/// has no parallel loop is left outside the kernels.
Outline outline(Planner &P);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_OUTLINE_H
