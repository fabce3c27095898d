//===- Links.cpp - Pointers that are followed as addresses ----------------===//
//
//   p = head; while (p) p = p->next;   becomes   ... p = linked_data[p + 8];
//
// A pointer that no array can be found for keeps the host's address, and all
// such pointers lead into one array. The runtime tests that it has no byte in
// common with another, if either is written.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Links.h"

#include "IR/Links.h"
#include "Normalize/Steps.h"

namespace accc::norm {

ExprRef inLinkedData(Context &C, const ExprRef &Access, ExprRef Address) {
  if (!C.Linked) {
    C.Linked = C.R.Names.makeArray("linked_data", Storage::Linked);
    // Such a pointer may lead to scratch, which must then really be written.
    for (Capture &Captured : C.R.Captures)
      Captured.IsScratch = Captured.OwnsScratch = false;
  }
  return std::make_shared<Expr>(Expr{.Kind = Op::Load,
                                     .Ty = Access->Ty,
                                     .Ops = {std::move(Address)},
                                     .Memory = C.Linked,
                                     .Line = Access->Line,
                                     .Spelling = Access->Spelling});
}

static bool isTraced(PointsTo &Pointers, const ExprRef &Pointer) {
  return PointsTo::areTraced(Pointers.targetsOf(Pointer));
}

void findAddressHolders(const Context &C, PointsTo &Pointers,
                        llvm::DenseSet<const Root *> Holders) {
  for (bool Grew = true; std::exchange(Grew, false);) {
    Pointers.setPunned(Holders);
    auto Note = [&](const ExprRef &Place, const ExprRef &Value) {
      if (Place->Ty != Type::Ptr ||
          (isTraced(Pointers, Place->Ops[0]) && isTraced(Pointers, Value)))
        return;
      for (const MemoryRange &Holder : Pointers.targetsOf(Place->Ops[0]))
        if (Pointers.holdsTags(Holder.Object))
          Grew |= Holders.insert(Holder.Object).second;
    };
    forEachRead(C.R.Stmts, [&](const ExprRef &Read) { Note(Read, Read); });
    forEachStmt(C.R.Stmts, [&](const Stmt &S) {
      if (ExprRef Place = placeWrittenBy(S))
        Note(Place, exprsOf(S).back());
    });
  }
}

bool launders(const Context &C, PointsTo &Pointers) {
  bool Exposes = false, Recovers = false;
  forEachNode(C.R.Stmts, [&](const ExprRef &E) {
    if (E->Kind != Op::Cast || E->Ty == Type::Bool)
      return;
    Recovers |= E->Ty == Type::Ptr;
    if (E->Ops[0]->Ty == Type::Ptr)
      Exposes |= llvm::any_of(
          Pointers.targetsOf(E->Ops[0]),
          [](const MemoryRange &Target) { return Target.Object->Memory; });
  });
  return Exposes && Recovers;
}

bool findLinks(Context &C) {
  C.FollowsLinks = true;
  PointsTo Pointers(C);
  bool Found = false;
  forEachNode(C.R.Stmts, [&](const ExprRef &E) {
    Found |= E->Kind == Op::Load && !isTraced(Pointers, E->Ops[0]);
  });
  return Found;
}

/// Rows need a pass over their subscripts, which cannot follow links.
bool followRows(Context &C) {
  if (C.Wanted.Follows == Following::WhereNeeded && !linkedDataIn(C.R.Stmts))
    return false;
  ArraySet Kept;
  if (C.Wanted.Follows != Following::AllRows)
    Kept = arraysWritten(C.R.Stmts);
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    if (const LoopHints *Hints = hintsOf(const_cast<Stmt &>(S)))
      for (const ReductionClause &Clause : Hints->Reductions)
        if (Clause.Memory)
          Kept.insert(Clause.Memory);
  });
  for (size_t I = 0; I < Kept.size(); ++I)
    if (Kept[I]->Parent)
      Kept.insert(Kept[I]->Parent);
  return rewrite(C.R.Stmts, [&](const ExprRef &E) {
    if (!E->Memory || E->Memory->Kind != Storage::Rows ||
        Kept.contains(E->Memory))
      return E;
    return inLinkedData(C, E, cast(Type::I64, E->Ops[1]) + E->Ops[0]);
  });
}

} // namespace accc::norm
