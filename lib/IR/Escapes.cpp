//===- Escapes.cpp - Where the addresses of local arrays get to -----------===//

#include "IR/Escapes.h"

#include "IR/Intrinsics.h"

namespace accc::ir {

Escapes::Escapes(Stmts Code, const VarSet &Inbound) : Set(varsWritten(Code)) {
  forEachStmt(Code, [&](const Stmt &S) {
    if (const auto *Life = S.as<Declare>(); Life && Life->Memory)
      Own.insert(Life->Memory);
  });
  for (const Var *V : Inbound)
    if (V->Ty == Type::Ptr)
      Held[V].insert(Elsewhere);
  for (bool Grew = true; std::exchange(Grew, false);)
    forEachStmt(Code, [&](const Stmt &S) { Grew |= note(S); });
}

/// An address may pass through any value of its size.
ArraySet Escapes::targetsOf(const ExprRef &E) const {
  ArraySet Found;
  if (E->Kind == Op::AddressOf)
    Found.insert(Own.contains(E->Memory) ? E->Memory : Elsewhere);
  else if (E->Kind == Op::Capture ||
           (E->Variable && !Set.contains(E->Variable)))
    Found.insert(Elsewhere);
  else if (E->Variable)
    Found = Held.lookup(E->Variable);
  for (const ExprRef &Operand : E->Ops) {
    if (E->Ty == Type::Bool ||
        (E->Ty == Type::Ptr && E->Kind == Op::Add && Operand != E->Ops.front()))
      continue;
    for (const Array *Target : targetsOf(Operand)) {
      if (E->Kind == Op::Load)
        Found.set_union(Held.lookup(Target));
      if (E->Kind != Op::Load || Target == Elsewhere)
        Found.insert(Target);
    }
  }
  if (E->Ty != Type::Ptr)
    Found.remove(Elsewhere);
  else if (E->Kind == Op::Cast || E->Kind == Op::Bitcast)
    Found.insert(Elsewhere);
  return Found;
}

bool Escapes::note(const Stmt &S) {
  bool Grew = false;
  auto Add = [&](const void *Holder, const ArraySet &Targets) {
    if (!Targets.empty())
      Grew |= Held[Holder].set_union(Targets);
  };
  if (const auto *Update = S.as<Atomic>())
    Add(Update->Old, targetsOf(Update->Place));
  if (const auto *Copy = S.as<Assign>())
    Add(Copy->Target, targetsOf(Copy->Value));
  if (ExprRef Place = placeWrittenBy(S))
    for (const Array *Holder : targetsOf(Place->Ops[0]))
      Add(Holder, targetsOf(exprsOf(S).back()));
  // What another file's routine does is not known yet.
  if (const auto *Call = S.as<Effect>();
      Call && !has(Call->Callee, trait::Describes))
    for (const ExprRef &Argument : Call->Args)
      Add(Elsewhere, targetsOf(Argument));
  return Grew;
}

ArraySet Escapes::closure(ArraySet Found) const {
  for (size_t I = 0; I < Found.size(); ++I)
    Found.set_union(Held.lookup(Found[I]));
  Found.remove(Elsewhere);
  return Found;
}

ArraySet Escapes::reachedFrom(const ExprRef &E) const {
  return closure(targetsOf(E));
}

} // namespace accc::ir
