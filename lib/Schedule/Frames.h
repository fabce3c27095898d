//===- Frames.h - Offsets that only a stack's depth decides -----*- C++ -*-===//
//
// Whatever data a checked kernel meets, it stays in its own frames as long as
// each call tests the depth, and no subscript of the user's leads into them.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_FRAMES_H
#define ACCC_SCHEDULE_FRAMES_H

#include "IR/Region.h"
#include "IR/Walk.h"

#include "llvm/ADT/DenseSet.h"

namespace accc::schedule {

/// The variable that holds Intrinsic::Room; null if \p R has no use for it.
const ir::Var *roomOf(const ir::Region &R);
/// Whether \p S is the loop that stands for recursive calls.
bool runsRecursion(const ir::Stmt &S);
/// The depth, if \p S is a kernel's test for a full stack; else null.
const ir::Var *depthTestedBy(const ir::Stmt &S);

class FrameOffsets {
public:
  FrameOffsets(const ir::Region &R, ir::Stmts Kernel);

  /// Whether the access \p Place needs no check.
  bool isSafe(const ir::ExprRef &Place) const {
    return !Depths.empty() && !Outside.contains(Place->Memory) &&
           isTame(Place->Ops[0]);
  }

private:
  bool isTame(const ir::ExprRef &E) const;
  bool mayDrift(const ir::ExprRef &E) const;
  bool untame(const ir::Stmt &S);

  const ir::Var *Room;
  ir::VarSet Depths;
  /// The arrays that others than this work-item may write.
  ir::ArraySet Outside;
  /// The variables and arrays that hold only offsets of that kind.
  llvm::DenseSet<const void *> Tame;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_FRAMES_H
