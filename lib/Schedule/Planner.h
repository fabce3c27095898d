//===- Planner.h - What the passes of one region share ----------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_PLANNER_H
#define ACCC_SCHEDULE_PLANNER_H

#include "Analysis/Dependences.h"
#include "Analysis/Reductions.h"
#include "Schedule/Plan.h"
#include "Schedule/Position.h"

#include "llvm/ADT/MapVector.h"

namespace accc::schedule {

/// What the launch must test before some code may run.
struct Obligations {
  analysis::Tests Tests;
  /// No array that is written overlaps another.
  bool ArraysApart = false;

  void add(const Obligations &More);
};

/// Arrays that iterations share, but only update.
using Scatters = llvm::MapVector<const ir::Array *, analysis::Update>;

/// Whether the iterations of a loop may run at once.
struct Verdict {
  analysis::LoopScalars Scalars;
  std::vector<analysis::Dependence> Dependences;
  /// Those arrays of the dependences that atomics would settle.
  Scatters Updates;
  Obligations Owed;
  /// A cause other than data: a clause, a jump, output.
  bool Forbidden = false;

  /// Whether nothing but Dependences could keep the iterations in order.
  bool onlyMemoryOrders() const {
    return !Forbidden && Scalars.Carried.empty() && Scalars.Scans.empty();
  }
  bool parallelWithAtomics() const {
    return onlyMemoryOrders() && Dependences.size() == Updates.size();
  }
  bool parallel() const { return parallelWithAtomics() && Updates.empty(); }
};

class Planner {
public:
  Planner(ir::Region &R, const Options &Opts);

  ir::Region &R;
  const Options &Opts;
  analysis::Knowledge Known;

  /// The position of the region's own statements.
  Position top() const;
  /// \p Loop is a For.
  Verdict judge(const ir::Stmt &Loop, const Position &At);

private:
  bool isAsserted(const ir::For &Loop, const ir::Array *Memory) const;

  /// The arrays that reduction clauses name.
  ir::ArraySet Reduced;
  /// What carriedBy has found, by the form of the loop.
  llvm::StringMap<std::pair<std::vector<analysis::Dependence>, analysis::Tests>>
      Carried;
};

/// Whether the user has allowed the For \p Loop any order.
bool allowsAnyOrder(const ir::For &Loop);

/// Whether the user has said that \p Loop is not to run in parallel.
bool isKeptSequential(const ir::For &Loop);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_PLANNER_H
