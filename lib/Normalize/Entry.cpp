//===- Entry.cpp - What the host computes before the region ---------------===//

#include "IR/Intrinsics.h"
#include "Normalize/Steps.h"

namespace accc::norm {

bool readCaptures(Context &C) {
  llvm::DenseMap<int64_t, const Var *> Inputs;
  const Var *Room = nullptr;
  bool Changed = rewrite(C.R.Stmts, [&](const ExprRef &Node) {
    if (Node->Callee == Intrinsic::Room)
      return use(Room ? Room : Room = C.addInput("room", Node));
    if (Node->Kind != Op::Capture)
      return Node;
    const Var *&V = Inputs[Node->Int];
    const Capture &Captured = C.R.Captures[Node->Int];
    const std::string &Name =
        Captured.Name.empty() ? Captured.Text : Captured.Name;
    if (!V)
      V = C.addInput((Captured.Kind == Capture::Address ? "&" : "") + Name,
                     Node);
    return use(V);
  });
  Changed |= eraseStmts(C.R.Stmts, [&](const Stmt &S) {
    const Effect *Said = asEffect(S, Intrinsic::Original);
    if (Said)
      C.Originals[Said->Args[0]->Memory] = Said->Args[1];
    return Said != nullptr;
  });
  return Changed;
}

/// Makes the source of \p Last an Input. It takes over the load of its place,
/// and the Input that did that becomes a copy.
static void loadAtEntry(Context &C, const Result &Last) {
  std::vector<Input> &Entry = C.R.Entry;
  auto Loader = llvm::find_if(Entry, [&](const Input &Step) {
    return Step.Value->Kind == Op::Load &&
           same(Step.Value->Ops[0], Last.Address);
  });
  const Var *Start = std::exchange(Loader->Target, Last.Source);
  Entry.insert(Loader + 1, {Start, use(Last.Source)});
  Body &Code = C.R.Stmts;
  eraseStmts(Code, [&](const Stmt &S) {
    return S.is<Declare>() && S.as<Declare>()->Variable == Last.Source;
  });
  auto First = llvm::find_if(Code, [&](const Stmt &S) {
    return varsWritten(S).contains(Last.Source);
  });
  if (First != Code.end() && First->is<Assign>() &&
      asVar(First->as<Assign>()->Value) == Start)
    Code.erase(First);
}

static void dropUnusedInputs(Region &R) {
  VarSet Used = varsRead(R.Stmts);
  auto Note = [&](const ExprRef &E) {
    if (E)
      forEachNode(E, [&](const ExprRef &Node) { Used.insert(Node->Variable); });
  };
  for (const Array *Memory : arraysUsed(R.Stmts)) {
    Note(Memory->Base);
    Note(Memory->Bytes);
    Note(Memory->LikelyBytes);
  }
  for (const Assumption &Fact : R.Assumptions)
    Note(Fact.Holds);
  for (const Result &Last : R.Results) {
    Used.insert(Last.Source);
    Note(Last.Address);
  }
  for (const Input &Step : llvm::reverse(R.Entry)) {
    // A load may be unused only because a step took it that no store changes
    // it. The launch tests that for the loads that stay.
    if (Step.Value->Kind == Op::Load && !Step.HostCopy)
      Used.insert(Step.Target);
    if (Used.contains(Step.Target))
      Note(Step.Value);
  }
  llvm::erase_if(
      R.Entry, [&](const Input &Step) { return !Used.contains(Step.Target); });
}

bool finishEntry(Context &C) {
  Region &R = C.R;
  for (const Result &Last : R.Results)
    loadAtEntry(C, Last);
  Substitution Captures;
  for (Input &Step : R.Entry) {
    if (Step.Value->Kind == Op::Capture)
      Captures[Step.Target] = Step.Value;
    else if (Step.Value->Kind == Op::Load)
      Step.Value = substitute(Step.Value, Captures);
  }
  dropUnusedInputs(R);
  return true;
}

} // namespace accc::norm
