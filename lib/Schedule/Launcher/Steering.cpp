//===- Steering.cpp - What decides where kernels go -----------------------===//

#include "Schedule/Launcher/Steering.h"

#include "Analysis/Liveness.h"
#include "Analysis/Slice.h"
#include "IR/Edit.h"
#include "IR/Intrinsics.h"
#include "IR/Parts.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Adds the subscripts of the accesses in \p E to \p Unproved arrays, and the
/// tests that guard them. Returns whether there are any.
static bool collect(const ExprRef &E, const ArraySet &Unproved,
                    std::vector<ExprRef> &Into) {
  bool Found = Unproved.contains(E->Memory);
  if (Found)
    llvm::append_range(Into, E->Ops);
  for (auto [Index, Operand] : llvm::enumerate(E->Ops)) {
    if (!collect(Operand, Unproved, Into))
      continue;
    Found = true;
    if (ExprRef Guard = guardOfOperand(E, Index))
      Into.push_back(Guard);
  }
  return Found;
}

static ExprRef bitsOf(const Var *V) {
  ExprRef Value = use(V);
  if (isFloat(V->Ty))
    Value = bitcast(V->Ty == Type::F64 ? Type::I64 : Type::I32, Value);
  return cast(Type::I64, Value);
}

void describeSteering(const Region &R, Plan &Result) {
  ArraySet Unproved;
  for (const Transfer &T : Result.Transfers)
    if (!T.IsExact)
      Unproved.insert(T.Memory);
  if (Unproved.empty() || Result.Undoable)
    return;
  Body Marked = R.Stmts;
  expandStmts(Marked, [&](Stmt &S, Body &Out) {
    Effect Marker = {Intrinsic::Steer};
    for (const ExprRef &E : exprsOf(std::as_const(S)))
      collect(E, Unproved, Marker.Args);
    if (!Marker.Args.empty()) {
      Out.push_back({Marker});
      if (auto *Loop = S.as<While>())
        Loop->Stmts.push_back({Marker});
    }
    Out.push_back(std::move(S));
  });
  Body Slice = sliceFor(Marked, {}, [](const Stmt &S) {
    return asEffect(S, Intrinsic::Steer) != nullptr;
  });
  ArraySet Read = arraysUsed(Slice), Written = arraysWritten(R.Stmts);
  if (llvm::any_of(Read, [&](auto *A) { return Written.contains(A); }))
    return;
  Result.Repeats = true;
  for (Transfer &T : Result.Transfers)
    T.Steers = Read.contains(T.Memory) && T.Memory->Kind != Storage::Constant;
  VarSet Needed = exposedIn(Slice);
  for (const Input &In : R.Entry)
    if (Needed.contains(In.Target))
      Result.Prologue.push_back(
          {Effect{Intrinsic::Steer, {bitsOf(In.Target)}}});
}

} // namespace accc::schedule
