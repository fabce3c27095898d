//===- Accesses.h - Where and when memory is touched ------------*- C++ -*-===//

#ifndef ACCC_ANALYSIS_ACCESSES_H
#define ACCC_ANALYSIS_ACCESSES_H

#include "Analysis/Solver.h"
#include "Symbolic/Bounds.h"

namespace accc::analysis {

using namespace sym;

/// The loops and branches around some code.
struct Path {
  llvm::SmallVector<LoopRange, 4> Loops;
  Conditions Guards;
  /// The code runs once for each point that the loops and guards admit.
  bool Certain = true;
  /// A loop of either kind is around it.
  bool Repeats = false;

  Path inside(const ir::For &Loop) const;
  Path under(const ir::ExprRef &Guard) const;
  /// The path into the body number \p Index of \p S.
  Path into(const ir::Stmt &S, unsigned Index) const;
  /// The bounds of the loops, and the guards.
  Conditions conditions() const;
};

struct Access {
  /// A Load.
  ir::ExprRef Place;
  bool Writes;
  /// For an atomic update whose old value nothing else reads, a mark of what it
  /// does. Those with equal marks may run in any order.
  ir::ExprRef Commutes;
  /// The loops and guards around it, within the list that was searched.
  Path Reach;
  /// The index of the statement of that list that holds it.
  unsigned Item;
  ir::Location Where;

  const ir::Array *memory() const { return Place->Memory; }
  const ir::ExprRef &offset() const { return Place->Ops[0]; }
  int64_t bytes() const { return ir::sizeOf(Place->Ty); }
  bool commutesWith(const Access &Other) const;
};

/// In the order of execution. An atomic update counts as a read and a write.
std::vector<Access> accessesOf(ir::Stmts List);
std::vector<Access> accessesOf(ir::Stmts List, const ir::Array *Memory);

/// Whether \p List writes memory or output.
bool hasEffects(ir::Stmts List);

/// The arrays that \p List declares.
ir::ArraySet arraysDeclared(ir::Stmts List);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_ACCESSES_H
