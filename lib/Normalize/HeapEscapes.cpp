//===- HeapEscapes.cpp - Blocks that cross the region's edge --------------===//

#include "IR/Messages.h"
#include "Normalize/Heap.h"
#include "Normalize/Steps.h"
#include "Symbolic/Polynomial.h"

namespace accc::norm {

/// The arrays of the blocks that \p Last gets, if it gets nothing else.
static ArraySet blocksGivenTo(const Result &Last, const Context &C,
                              PointsTo &Pointers, const ArraySet &Freed) {
  ArraySet Given;
  bool GetsOthers = anyStmt(C.R.Stmts, [&](const Stmt &S) {
    if (varSetBy(S) != Last.Source)
      return false;
    ExprRef Value = exprsOf(S).back();
    if (const Var *Start = asVar(Value); C.isInput(Start))
      return C.valueOf(Start)->Kind != Op::Load ||
             !same(C.valueOf(Start)->Ops[0], Last.Address);
    return llvm::any_of(Pointers.targetsOf(Value), [&](const auto &Target) {
      Given.insert(Target.Object->Memory);
      return !Freed.contains(Target.Object->Memory);
    });
  });
  return GetsOthers ? ArraySet() : Given;
}

bool dropDanglingResults(Context &C) {
  ArraySet Pools = poolsIn(C.R.Stmts), Freed, Dangling;
  if (Pools.empty())
    return false;
  PointsTo Pointers(C);
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    if (const Effect *Release = asEffect(S, Intrinsic::Free))
      Freed.set_union(poolsBehind(Release->Args[0], Pointers, Pools));
  });
  llvm::erase_if(C.R.Results, [&](const Result &Last) {
    ArraySet Given = Last.Source->Ty == Type::Ptr
                         ? blocksGivenTo(Last, C, Pointers, Freed)
                         : ArraySet();
    Dangling.set_union(Given);
    return !Given.empty();
  });
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    if (asEffect(S, Intrinsic::Allocate) &&
        Dangling.contains(S.as<Effect>()->Args[Pool]->Memory))
      S.as<Effect>()->Args[MustBeFreed] = boolean(true);
    Out.push_back(std::move(S));
  });
  return !Dangling.empty();
}

namespace {

class EscapeFinder {
public:
  explicit EscapeFinder(Context &C) : Pools(poolsIn(C.R.Stmts)), Pointers(C) {
    for (const Result &Last : C.R.Results)
      Results.insert(Last.Source);
  }

  bool Changed = false;

  /// A library that grows a container of the program's also has a way that does
  /// not allocate, and that would write past the container's end. So the
  /// obstacle takes the place of the whole call, whose statements all have its
  /// place. Returns one that belongs in the place of the statement at \p
  /// Around.
  std::optional<Stmt> refuseIn(Body &List, const Location &Around) {
    std::optional<Stmt> ForCall;
    for (size_t Index = 0; Index < List.size(); ++Index) {
      Stmt &S = List[Index];
      std::optional<Stmt> Refusal = obstacleFor(S);
      for (Body *Inner : bodiesOf(S))
        if (std::optional<Stmt> Raised = refuseIn(*Inner, S.Where))
          Refusal = std::move(Raised);
      if (!Refusal)
        continue;
      Changed = true;
      if (Refusal->is<If>())
        List.insert(List.begin() + static_cast<ptrdiff_t>(Index++), *Refusal);
      else if (!Around.Line || Refusal->Where != Around)
        S = std::move(*Refusal);
      else if (!ForCall)
        ForCall = std::move(Refusal);
    }
    return ForCall;
  }

private:
  bool isBlock(const ExprRef &E) {
    return !poolsBehind(E, Pointers, Pools).empty();
  }

  /// Whether a block's address could be found again from the number \p E.
  bool showsAddress(const ExprRef &E) {
    auto IsAddress = [&](const ExprRef &Part) {
      return Part->Kind == Op::Cast && isBlock(Part->Ops[0]);
    };
    if (E->Ty == Type::Bool || E->Ty == Type::Ptr || E->Kind == Op::Load)
      return false;
    if (IsAddress(E))
      return true;
    // These test its alignment.
    if ((E->Kind == Op::BitAnd || E->Kind == Op::Rem) && asInt(E->Ops[1]) > 0 &&
        E->Ops[1]->Int <= INT16_MAX)
      return false;
    if ((E->Kind != Op::Add && E->Kind != Op::Sub) || !isInteger(E->Ty) ||
        sizeOf(E->Ty) < 8)
      return llvm::any_of(E->Ops,
                          [&](const ExprRef &Op) { return showsAddress(Op); });
    // In a difference, the addresses cancel.
    Polynomial Sum = Polynomial::linear(E);
    int64_t Addresses = 0;
    for (const Term &T : Sum.variableTerms())
      if (T.atom()->Kind == Op::Cast && T.atom()->Ops[0]->Ty == Type::Ptr)
        Addresses += T.Coefficient;
      else if (!same(T.atom(), E) && showsAddress(T.atom()))
        return true;
    return Addresses != 0 &&
           llvm::any_of(Sum.variableTerms(),
                        [&](const Term &T) { return IsAddress(T.atom()); });
  }

  static bool isOwn(const MemoryRange &Target) {
    return Target.Object->Memory || Target.Object->Kind == Root::Null;
  }

  bool letsOut(const Stmt &S) {
    ExprRef Place = placeWrittenBy(S);
    if (Pools.empty() || (!Place && !S.is<Assign>()))
      return false;
    ExprRef Value = exprsOf(S).back();
    if (!isBlock(Value))
      return showsAddress(Value);
    return Place ? !llvm::all_of(Pointers.targetsOf(Place->Ops[0]), isOwn)
                 : Results.contains(varSetBy(S));
  }

  std::optional<Stmt> obstacleFor(const Stmt &S) {
    if (letsOut(S))
      return obstacle(S.Where, msg::StoredAllocation(), msg::OutlivesRegion(),
                      msg::AllocateOutside());
    const Effect *Release = asEffect(S, Intrinsic::Free);
    if (!Release || llvm::all_of(Pointers.targetsOf(Release->Args[0]), isOwn))
      return std::nullopt;
    Stmt Refusal = obstacle(S.Where, msg::CallTo(Release->Text),
                            msg::FreesOutsideMemory(Release->Text),
                            msg::AllocateOutside());
    const ExprRef &Pointer = Release->Args[0];
    if (asInt(Release->Args[1]) == 1 || !isBlock(Pointer))
      return Refusal;
    ExprRef IsForeign = ne(Pointer, constant(Type::Ptr, 0));
    for (const Array *Memory : poolsBehind(Pointer, Pointers, Pools))
      IsForeign = both(IsForeign, negate(pointsInto(Pointer, Memory)));
    return Stmt{If{IsForeign, {Refusal}, {}}};
  }

  const ArraySet Pools;
  PointsTo Pointers;
  VarSet Results;
};

} // namespace

bool refuseHeapEscapes(Context &C) {
  if (!anyStmt(C.R.Stmts, [](const Stmt &S) {
        return asEffect(S, Intrinsic::Allocate) || asEffect(S, Intrinsic::Free);
      }))
    return false;
  EscapeFinder Finder(C);
  Finder.refuseIn(C.R.Stmts, {});
  return Finder.Changed;
}

} // namespace accc::norm
