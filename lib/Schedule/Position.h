//===- Position.h - Where statements stand ----------------------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_POSITION_H
#define ACCC_SCHEDULE_POSITION_H

#include "Analysis/Accesses.h"

namespace accc::schedule {

/// What the compiler has established about some statements, and cannot read off
/// them again. The user's promises are apart from this, in ir::LoopHints.
struct Facts {
  /// The counters of loops whose iterations do not conflict in memory.
  ir::VarSet Parallel;
  /// The counters of loops that a transformation has made to run in order.
  ir::VarSet InOrder;
  /// Limits on a loop's end that are seldom reached, and so are not estimated.
  ir::VarSet Caps;
  /// By its counter, an F64: how often a loop runs, where its bounds hide that.
  llvm::DenseMap<const ir::Var *, ir::ExprRef> Trips{};
  /// By a nest's outermost counter, statements that move as much data as one of
  /// its points. The point's other work is on values in registers and caches.
  llvm::DenseMap<const ir::Var *, ir::Body> Traffic{};
  /// The array of each variable that stands for an element.
  llvm::DenseMap<const ir::Var *, const ir::Array *> Homes{};

  void add(const Facts &More);
};

struct Position {
  analysis::Path Around;
  /// What may be read after the statements.
  ir::VarSet Live;
  Facts Given = {};

  /// The position of the body number \p Index of \p S, which stands here.
  Position into(const ir::Stmt &S, unsigned Index = 0) const;
  /// The positions of the statements of \p List, which stands here.
  std::vector<Position> ofEach(ir::Stmts List) const;
  /// The position just ahead of \p List, which stands here.
  Position before(ir::Stmts List) const;
  Position given(const Facts &More) const;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_POSITION_H
