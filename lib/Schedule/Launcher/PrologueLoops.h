//===- PrologueLoops.h - A prologue's loops, as functions -------*- C++ -*-===//
//
// Only the loops of a prologue are worth optimizing. Together in one function,
// they would take the host's compiler much longer than they do apart.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LAUNCHER_PROLOGUELOOPS_H
#define ACCC_SCHEDULE_LAUNCHER_PROLOGUELOOPS_H

#include "IR/Walk.h"

namespace accc::schedule {

struct PrologueLoops {
  explicit PrologueLoops(ir::Stmts Prologue);

  /// Those that lie in no other.
  std::vector<const ir::Stmt *> Loops;
  /// The variables whose values pass into a loop or out of it, and those that
  /// no loop has.
  ir::VarSet Shared;
};

/// A loop that always runs to the end of its statements.
struct ClosedLoop {
  /// In place of a jump out of \p Loop, it sets \p Exit to an index of Exits.
  ClosedLoop(const ir::Stmt &Loop, const ir::Var *Exit);

  ir::Body Stmts;
  /// The labels of those jumps.
  llvm::SmallSetVector<unsigned, 2> Exits;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LAUNCHER_PROLOGUELOOPS_H
