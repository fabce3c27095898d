//===- Planner.h - What the passes of one region share ----------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_PLANNER_H
#define ACCC_SCHEDULE_PLANNER_H

#include "Analysis/Dependences.h"
#include "Analysis/Reductions.h"
#include "Schedule/Plan.h"

#include "llvm/ADT/MapVector.h"

namespace accc::schedule {

/// Where some statements stand.
struct Site {
  analysis::Path Around;
  /// What may be read after them.
  ir::VarSet Live;

  /// The site of the body number \p Index of \p S, which stands here.
  Site into(const ir::Stmt &S, unsigned Index = 0) const;
  /// The sites of the statements of \p List, which stands here.
  std::vector<Site> ofEach(ir::Stmts List) const;
};

/// Arrays that iterations share, but only update.
using Scatters = llvm::MapVector<const ir::Array *, analysis::Update>;

/// Whether the iterations of a loop may run at once.
struct Verdict {
  analysis::LoopScalars Scalars;
  std::vector<analysis::Collision> Collisions;
  /// Those arrays of the collisions that atomics would settle.
  Scatters Updates;
  analysis::Tests Needed;
  /// A cause other than data: a clause, a jump, output.
  bool Forbidden = false;
  /// It rests on analysis, and so on different arrays being apart.
  bool Proved = false;

  bool parallelWithAtomics() const {
    return !Forbidden && Scalars.Carried.empty() && Scalars.Scans.empty() &&
           Collisions.size() == Updates.size();
  }
  bool parallel() const { return parallelWithAtomics() && Updates.empty(); }
};

enum class SortOrder { None, Ascending, Descending };

class Planner {
public:
  Planner(ir::Region &R, const Options &Opts);

  ir::Region &R;
  const Options &Opts;
  analysis::Knowledge Known;
  /// What the passes before the choice of kernels did.
  std::vector<ir::Remark> Remarks;
  /// They have moved accesses on the ground that different arrays are apart.
  bool AssumesApart = R.AssumesApart;
  /// The sorts of plain numbers, by the variable that their While doubles.
  llvm::DenseMap<const ir::Var *, SortOrder> Sorts;
  /// For each search, the most iterations that its arrays have room for.
  ir::VarSet Caps;
  /// The floating sums and products that some kernel makes in another order.
  ir::VarSet Reordered;
  /// The arrays that hold such sums.
  ir::ArraySet ReorderedArrays;
  /// For a variable that stands for an element: its array.
  llvm::DenseMap<const ir::Var *, const ir::Array *> Homes;

  /// The site of the region's own statements.
  Site top() const;
  /// \p Loop is a For.
  Verdict judge(const ir::Stmt &Loop, const Site &At);
  /// Whether the user, and not a pass, has allowed the For \p Loop any order.
  bool allowsAnyOrder(const ir::Stmt &Loop) const;
  /// For what a kernel will make in parts.
  void noteReordered(llvm::ArrayRef<analysis::Reduction> Sums);
  void noteReordered(const ir::Var *Sum);

private:
  bool isAsserted(const ir::For &Loop, const ir::Array *Memory) const;

  ir::ArraySet Reduced;
  std::vector<ir::Location> InAnyOrder;
  llvm::StringMap<std::pair<std::vector<analysis::Collision>, analysis::Tests>>
      Carried;
};

/// Whether \p Loop is better unrolled, so that the one around it fills lanes.
bool isShortForLanes(const ir::For &Loop);

/// Marks the innermost loops that are parallel and have sums, so that a CPU's
/// compiler may put those into vector lanes.
void markVectorLoops(Planner &P, ir::Body &List, const Site &At);

/// Whether the user has said that \p Loop is not to run in parallel.
bool isKeptSequential(const ir::For &Loop);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_PLANNER_H
