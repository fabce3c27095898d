//===- Edit.cpp - Changing statements in place ----------------------------===//

#include "IR/Edit.h"

#include "IR/Build.h"
#include "IR/Messages.h"

#include "llvm/ADT/STLExtras.h"

namespace accc::ir {

void expandStmts(Body &List, llvm::function_ref<void(Stmt &, Body &)> Expand) {
  Body Out;
  Out.reserve(List.size());
  for (Stmt &S : List) {
    for (Body *Inner : bodiesOf(S))
      expandStmts(*Inner, Expand);
    Expand(S, Out);
  }
  List = std::move(Out);
}

void replaceStmts(Body &List, llvm::function_ref<Body(Stmt &)> Change) {
  expandStmts(List, [&](Stmt &S, Body &Out) {
    std::ranges::move(Change(S), std::back_inserter(Out));
  });
}

bool eraseStmts(Body &List, llvm::function_ref<bool(const Stmt &)> Test) {
  bool Changed = std::erase_if(List, Test) > 0;
  for (Stmt &S : List)
    for (Body *Inner : bodiesOf(S))
      Changed |= eraseStmts(*Inner, Test);
  return Changed;
}

Body withoutLines(Body List) {
  replaceStmts(List, [](Stmt &S) { return Body{{std::move(S.Node)}}; });
  return List;
}

void renewCounters(Body &List, Symbols &Names) {
  replaceStmts(List, [&](Stmt &S) {
    const Var *Counter = counterOf(S);
    Body Loop;
    Loop.push_back(std::move(S));
    if (Counter)
      renewVar(Loop, Counter, Names);
    return Loop;
  });
}

Substitution renewVars(Body &List, const VarSet &Vars, Symbols &Names) {
  Substitution Fresh;
  for (const Var *V : Vars)
    Fresh[V] = use(Names.makeVar(V->Name, V->Ty));
  substitute(List, Fresh);
  auto Renew = [&](const Var *&V) {
    if (ExprRef New = Fresh.lookup(V))
      V = asVar(New);
  };
  expandStmts(List, [&](Stmt &S, Body &Out) {
    if (auto *Declaration = S.as<Declare>())
      Renew(Declaration->Variable);
    else if (auto *Set = S.as<Assign>())
      Renew(Set->Target);
    else if (auto *Update = S.as<Atomic>())
      Renew(Update->Old);
    else if (auto *Loop = S.as<For>())
      Renew(Loop->Counter);
    else if (auto *Keys = S.as<Sort>())
      Renew(Keys->Index);
    Out.push_back(std::move(S));
  });
  return Fresh;
}

const Var *renewVar(Body &List, const Var *V, Symbols &Names) {
  return asVar(renewVars(List, VarSet(&V, &V + 1), Names).at(V));
}

void moveToMemory(Body &List, const Substitution &Places) {
  substitute(List, Places);
  replaceStmts(List, [&](Stmt &S) -> Body {
    if (const auto *Fresh = S.as<Declare>();
        Fresh && Places.contains(Fresh->Variable))
      return {};
    if (const auto *Set = S.as<Assign>(); Set && Places.contains(Set->Target))
      return {{Store{Places.lookup(Set->Target), Set->Value}, S.Where}};
    return {std::move(S)};
  });
}

void replaceValue(Body &List, const ExprRef &Old, const ExprRef &New) {
  rewrite(List, [&](const ExprRef &E) { return same(E, Old) ? New : E; });
}

void undeclare(Body &List, const Array *Memory) {
  eraseStmts(List, [&](const Stmt &S) {
    return S.is<Declare>() && S.as<Declare>()->Memory == Memory;
  });
}

void redirect(Body &List, const Array *From, const Array *To,
              const ExprRef &Shift) {
  rewrite(List, [&](const ExprRef &E) -> ExprRef {
    if (E->Memory != From)
      return E;
    Expr Moved = *E;
    Moved.Memory = To;
    Moved.Ops = {E->Ops[0] + Shift};
    return std::make_shared<Expr>(std::move(Moved));
  });
}

Stmt obstacle(const Location &Where, const Message &What, Message Cause,
              Message Remedy) {
  return {Obstacle{explained(Where, msg::Prevents(What), std::move(Cause),
                             std::move(Remedy))},
          Where};
}

} // namespace accc::ir
