//===- Continuation.cpp - What follows a call in its function -------------===//

#include "IR/Continuation.h"

#include "IR/Build.h"

#include "llvm/ADT/DenseSet.h"

namespace accc::ir {

static bool fallsThrough(Stmts List) {
  return llvm::all_of(List, [](const Stmt &S) {
    if (const auto *Branch = S.as<If>())
      return fallsThrough(Branch->Then) || fallsThrough(Branch->Else);
    if (const auto *Labelled = S.as<Block>())
      return fallsThrough(Labelled->Stmts) || anyStmt(S, [&](const Stmt &Part) {
               return Part.is<Leave>() &&
                      Part.as<Leave>()->Label == Labelled->Label;
             });
    return !S.is<Leave>() && !S.is<Trap>();
  });
}

/// The iterations of \p Loop after the present one.
static Body laterIterations(Stmt Loop, Symbols &Names) {
  auto *Counted = Loop.as<For>();
  if (!Counted)
    return {std::move(Loop)};
  const Var *Next = Names.makeVar("next", Counted->Counter->Ty);
  Counted->Begin = use(Next);
  return {{Declare{Next}, Loop.Where},
          {Assign{Next, use(Counted->Counter) + 1}, Loop.Where},
          Loop};
}

namespace {

/// What may have a value at a call.
struct Earlier {
  VarSet Vars;
  ArraySet Arrays;
  /// Those of either kind that are declared by then. An earlier iteration of a
  /// loop around that place has had its own.
  llvm::DenseSet<const void *> Declared;

  void add(Stmts List) {
    for (const Var *V : varsWritten(List))
      if (!Declared.contains(V))
        Vars.insert(V);
    forEachNode(List, [&](const ExprRef &E) {
      if (E->Memory && !Declared.contains(E->Memory))
        Arrays.insert(E->Memory);
    });
  }
};

} // namespace

/// What follows \p Call in \p List; nothing if it is not there.
static std::optional<Body> restOf(Stmts List, const Stmt &Call, Earlier &Set,
                                  Symbols &Names) {
  for (auto [Index, S] : llvm::enumerate(List)) {
    std::optional<Body> Rest;
    if (&S == &Call)
      Rest.emplace();
    for (const Body *Inner : bodiesOf(S))
      if (!Rest)
        Rest = restOf(*Inner, Call, Set, Names);
    if (!Rest)
      continue;
    Set.add(List.take_front(Index + (isLoop(S) || &S == &Call)));
    for (const Stmt &Before : List.take_front(Index))
      if (const auto *Life = Before.as<Declare>(); Life)
        Set.Declared.insert(Life->Memory
                                ? static_cast<const void *>(Life->Memory)
                                : Life->Variable);
    if (const auto *Labelled = S.as<Block>())
      Rest = Body{{Block{Labelled->Label, std::move(*Rest)}, S.Where}};
    else if (isLoop(S) && fallsThrough(*Rest))
      append(*Rest, laterIterations(S, Names));
    for (const Stmt &Next : List.drop_front(Index + 1))
      if (Rest->empty() || fallsThrough(Rest->back()))
        Rest->push_back(Next);
    return Rest;
  }
  return std::nullopt;
}

/// The variables whose values matter ahead of \p List, if \p Live are those
/// after it.
static VarSet liveBefore(Stmts List, VarSet Live,
                         llvm::DenseMap<unsigned, VarSet> &AfterBlock) {
  for (const Stmt &S : llvm::reverse(List)) {
    if (const auto *Labelled = S.as<Block>())
      AfterBlock[Labelled->Label] = Live;
    else if (const auto *Jump = S.as<Leave>())
      Live = AfterBlock.lookup(Jump->Label);
    else if (const auto *Set = S.as<Assign>())
      Live.remove(Set->Target);
    VarSet Before = S.is<If>() || S.is<Block>() ? VarSet() : Live;
    for (const Body *Inner : bodiesOf(S))
      Before.set_union(liveBefore(*Inner, Live, AfterBlock));
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        if (Node->Variable)
          Before.insert(Node->Variable);
      });
    Live = std::move(Before);
  }
  return Live;
}

Continuation continuationOf(const Stmt &Call, Stmts Function, Symbols &Names) {
  Earlier Set = {varsRead(Function.front()), {}, {}};
  Continuation Rest = {*restOf(Function, Call, Set, Names), {}, {}};
  llvm::DenseSet<const void *> Fresh;
  forEachStmt(Rest.Stmts, [&](const Stmt &S) {
    if (const auto *Life = S.as<Declare>()) {
      Fresh.insert(Life->Variable);
      Fresh.insert(Life->Memory);
    } else if (!S.is<Assign>()) {
      Fresh.insert(varSetBy(S));
    }
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        if (Set.Vars.contains(Node->Variable) &&
            !Fresh.contains(Node->Variable))
          Rest.Vars.insert(Node->Variable);
        if (Node->Memory && !Fresh.contains(Node->Memory))
          Rest.Arrays.insert(Node->Memory);
      });
  });
  llvm::DenseMap<unsigned, VarSet> AfterBlock;
  VarSet Live = liveBefore(Rest.Stmts, {}, AfterBlock);
  Rest.Vars.remove_if([&](const Var *V) { return !Live.contains(V); });
  // One that only waits for the call's result can as well begin after it.
  Rest.Arrays.remove_if([&](const Array *Memory) {
    bool IsUnset =
        Set.Declared.contains(Memory) && !Set.Arrays.contains(Memory);
    if (IsUnset)
      Rest.Stmts.insert(Rest.Stmts.begin(),
                        {Declare{.Memory = Memory}, Call.Where});
    return IsUnset;
  });
  return Rest;
}

bool onlyReturns(Stmts Rest, const Escapes &Addresses) {
  Substitution Values;
  std::vector<Store> Copies;
  auto ValueOf = [&](const ExprRef &E) {
    return rewrite(substitute(E, Values), [&](const ExprRef &Node) {
      for (const Store &Copy : llvm::reverse(Copies))
        if (same(Copy.Place, Node))
          return Copy.Value;
      return Node;
    });
  };
  // What cannot be reached has been left out, so all of it runs, in order.
  return !anyStmt(Rest, [&](const Stmt &S) {
    if (const auto *Set = S.as<Assign>())
      Values[Set->Target] = ValueOf(Set->Value);
    const auto *Write = S.as<Store>();
    if (!Write)
      return !S.is<Assign>() && !S.is<Declare>() && !S.is<Block>() &&
             !S.is<Leave>();
    ExprRef Start = Write->Place->Ops[0], Value = ValueOf(Write->Value);
    if (Start->Kind == Op::Add && asInt(Start->Ops[1]))
      Start = Start->Ops[0];
    if (Start->Kind != Op::AddressOf)
      return true;
    if (!Addresses.isOwn(Start->Memory))
      return !same(Value, Write->Place);
    Copies.push_back({Write->Place, Value});
    return false;
  });
}

} // namespace accc::ir
