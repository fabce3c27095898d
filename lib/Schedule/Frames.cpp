//===- Frames.cpp - Offsets that only a stack's depth decides -------------===//

#include "Schedule/Frames.h"

#include "Analysis/Accesses.h"
#include "IR/Build.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/Parts.h"

using namespace accc::ir;

namespace accc::schedule {

/// Whether \p S adds 1 or -1 to its own variable.
static bool steps(const Stmt &S) {
  const auto *Set = S.as<Assign>();
  return Set && (same(Set->Value, use(Set->Target) + 1) ||
                 same(Set->Value, use(Set->Target) - 1));
}

const Var *roomOf(const Region &R) {
  for (const Input &In : R.Entry)
    if (In.Value->Callee == Intrinsic::Room)
      return In.Target;
  return nullptr;
}

bool runsRecursion(const Stmt &S) {
  return S.is<While>() && S.as<While>()->Uncounted.is(msg::RunsRecursion);
}

const Var *depthTestedBy(const Stmt &S) {
  const auto *Test = S.as<If>();
  return Test && !Test->Then.empty() &&
                 asEffect(Test->Then.front(), Intrinsic::NoRoom) &&
                 Test->Condition->Kind == Op::Le
             ? asVar(Test->Condition->Ops[1])
             : nullptr;
}

FrameOffsets::FrameOffsets(const Region &R, Stmts Kernel) : Room(roomOf(R)) {
  forEachStmt(Kernel, [&](const Stmt &S) {
    if (const Var *Depth = depthTestedBy(S))
      Depths.insert(Depth);
  });
  if (Depths.empty())
    return;
  // A slice is the work-item's own, and its place rests on the room.
  ArraySet Own = analysis::arraysDeclared(Kernel), Stacks;
  forEachNode(Kernel, [&](const ExprRef &E) {
    if (E->Kind == Op::Load &&
        (E->Memory->Kind == Storage::Scratch || mentions(E->Ops[0], Depths)))
      Stacks.insert(E->Memory);
    if (E->Kind == Op::Load && !Own.contains(E->Memory) &&
        (E->Memory->Kind != Storage::Scratch || !mentions(E->Ops[0], Room)))
      Outside.insert(E->Memory);
  });
  Tame.insert_range(varsWritten(Kernel));
  for (const Input &In : R.Entry)
    Tame.erase(In.Target);
  for (const Array *Memory : arraysWritten(Kernel))
    if (!Outside.contains(Memory))
      Tame.insert(Memory);
  for (bool Shrank = true; std::exchange(Shrank, false);)
    forEachStmt(Kernel, [&](const Stmt &S) { Shrank |= untame(S); });
  // A wild store could change where a call returns, and so the depth.
  if (anyStmt(Kernel, [&](const Stmt &S) {
        ExprRef Place = placeWrittenBy(S);
        return Place && Stacks.contains(Place->Memory) &&
               !Outside.contains(Place->Memory) && !isTame(Place->Ops[0]);
      }))
    Depths.clear();
}

bool FrameOffsets::isTame(const ExprRef &E) const {
  if (E->Kind == Op::Mul && mentions(E, Room) && !readsMemory(E))
    return true;
  if (E->Variable || E->Memory)
    if (!Tame.contains(E->Variable) && !Tame.contains(E->Memory))
      return false;
  // Either choice is in range, whatever decides it.
  return E->Kind != Op::Call &&
         llvm::all_of(llvm::drop_begin(E->Ops, E->Kind == Op::Select),
                      [&](const ExprRef &Operand) { return isTame(Operand); });
}

/// Whether \p E moves an offset on, which a loop may do as often as data says.
/// Normalize keeps a pointer's tag in the low bits of its offset.
bool FrameOffsets::mayDrift(const ExprRef &E) const {
  auto Varies = [&](const ExprRef &Part) {
    return anyNode(Part, [&](const Expr &Node) {
      return Node.Memory || (Node.Variable && !Depths.contains(Node.Variable));
    });
  };
  if (E->Kind == Op::Load || !Varies(E))
    return false;
  if (E->Kind == Op::Add && E->Ops[0]->Kind == Op::Mul &&
      asInt(E->Ops[0]->Ops[1]) == 1 << 16)
    return mayDrift(E->Ops[0]->Ops[0]);
  if (E->Kind == Op::Select)
    return mayDrift(E->Ops[1]) || mayDrift(E->Ops[2]);
  if (E->Kind == Op::Cast || E->Kind == Op::Shr || E->Kind == Op::BitAnd)
    return mayDrift(E->Ops[0]);
  return !E->Variable;
}

/// Returns whether \p S has made something wild.
bool FrameOffsets::untame(const Stmt &S) {
  if (ExprRef Place = placeWrittenBy(S))
    if (!S.is<Store>() || !isTame(Place->Ops[0]) ||
        !isTame(exprsOf(S).back()) || mayDrift(exprsOf(S).back()))
      if (Tame.erase(Place->Memory))
        return true;
  const Var *V = varSetBy(S);
  if (!V || (Depths.contains(V) && steps(S)))
    return false;
  bool Stays = llvm::all_of(exprsOf(S), [&](const ExprRef &E) {
    return S.is<For>() ? asInt(E).has_value() : isTame(E) && !mayDrift(E);
  });
  return (!Stays || S.is<Atomic>()) && Tame.erase(V);
}

} // namespace accc::schedule
