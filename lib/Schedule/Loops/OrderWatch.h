//===- OrderWatch.h - Noticing when a reduction's order shows ---*- C++ -*-===//
//
//                              start = s; doubt = 0
//   for i:                     for i, in any order:
//     b[i] = a[i] + 1            b[i] = a[i] + 1
//     s += b[i]          =>      doubt |= is_huge(b[i]); s += b[i]
//                              if doubt:
//                                s = start; for i, in order: s += b[i]
//
// Only what leads to the reduction runs again, so nothing is kept for it. Where
// the loop overwrites what that reads, a doubt sends the region to the host.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_ORDERWATCH_H
#define ACCC_SCHEDULE_LOOPS_ORDERWATCH_H

#include "Analysis/Hazards.h"
#include "Schedule/Builder.h"
#include "Schedule/Loops/Nest.h"
#include "Schedule/Loops/Redo.h"

namespace accc::schedule {

class OrderWatch {
public:
  /// Of the updates that \p Source makes to \p Reductions and \p Updates.
  OrderWatch(Planner &P, ir::Stmts Source,
             llvm::ArrayRef<analysis::Reduction> Reductions,
             const Scatters &Updates = {});

  bool empty() const { return Targets.empty(); }
  /// Whether an operand could make the order show, and not only a start.
  bool hasOperandsToWatch() const;
  /// The user's name for what is watched first.
  std::string name() const;

  /// What makes the results again once the source has run; see findRedo.
  std::optional<Redo> redo(const ir::VarSet &Parallel) const;

  /// Lets sums run scaled up instead, so that a huge term overflows, which
  /// shows in the result. That is cheaper, but a NaN raises a doubt too.
  void scaleSums();
  /// The same for sums that must keep their scale: each gets a scaled twin.
  void twinSums();
  /// Lets the flag alone tell all doubts, with the help of noteStarts.
  void takeStartsAsOperands();
  /// Defines the variables that note doubts, and returns their reductions.
  std::vector<analysis::Reduction> open(Builder &Out);
  /// Makes \p List, the source or a form of it, note its doubts. With
  /// \p Defers, it leaves huge terms for elements to the redo.
  void instrument(ir::Body &List, bool Defers) const;
  /// Notes a doubt if the present values are such as operands are watched for.
  void noteStarts(Builder &Out) const;
  /// For sums of one sign that cannot be redone: from a huge start of the other
  /// sign, \p List adds half of each term, which cannot overflow unless the
  /// source does. Returns what then adds the other half.
  ir::Body halveTerms(ir::Body &List, const ir::Substitution &Starts) const;
  /// Not 0 once a doubt is noted; null if there are no such.
  const ir::Var *flag() const { return Flag; }

  /// Keeps the present values, and scales the sums. With \p All, also those
  /// that only a redo needs.
  ir::Substitution start(Builder &Out, bool All) const;
  /// After the loop: whether the order may have shown.
  ir::ExprRef doubts(const ir::Substitution &Starts) const;
  /// Runs \p Again from \p Starts if \p Doubts, and else scales the sums back.
  void settle(Builder &Out, const ir::ExprRef &Doubts,
              const ir::Substitution &Starts, ir::Stmts Again) const;

private:
  struct Target {
    const ir::Var *Variable;
    const ir::Array *Memory;
    analysis::Hazards Risks;
    bool Scaled = false, HasTwin = false;
    const ir::Var *Twin = nullptr;
    /// The products of a product's factors above 1, and of those below.
    const ir::Var *Rise = nullptr, *Fall = nullptr;
  };

  ir::ExprRef doubtOf(const Target &T, ir::Type Ty,
                      const ir::ExprRef &Operand) const;
  ir::ExprRef scaled(const analysis::RunningUpdate &Found) const;
  void instrument(Builder &Out, ir::Stmt S, const Target &T,
                  analysis::RunningUpdate Found, bool Defers) const;

  Planner &P;
  ir::Body Source;
  std::vector<Target> Targets;
  const ir::Var *Flag = nullptr;
};

/// Whether \p V notes doubts, and so is no matter for the report.
inline bool belongsToWatch(const ir::Var *V) {
  return V->Name.ends_with("#watch");
}

/// Whether the inner \p Loop may make \p Reductions in parts, and redo them.
bool mayShare(Planner &P, const ir::Stmt &Loop,
              llvm::ArrayRef<analysis::Reduction> Reductions);

/// What goes around statements whose doubts send the region to the host.
struct DoubtTrap {
  ir::Body Before, After;
  std::vector<analysis::Reduction> Doubts;
  ir::Message Note;
};
/// Opens \p Watched for that.
DoubtTrap trapDoubts(Planner &P, OrderWatch &Watched,
                     const ir::Location &Where);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_ORDERWATCH_H
