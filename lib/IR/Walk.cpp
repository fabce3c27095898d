//===- Walk.cpp - Visiting and rewriting the IR ---------------------------===//

#include "IR/Walk.h"

#include "IR/Build.h"
#include "IR/Intrinsics.h"
#include "IR/Parts.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using llvm::function_ref;
using llvm::SmallVector;

namespace accc::ir {

SmallVector<Body *, 2> bodiesOf(Stmt &S) {
  if (auto *Branch = S.as<If>())
    return {&Branch->Then, &Branch->Else};
  if (auto *Loop = S.as<For>())
    return {&Loop->Stmts};
  if (auto *Loop = S.as<While>())
    return {&Loop->Stmts};
  if (auto *Labelled = S.as<Block>())
    return {&Labelled->Stmts};
  return {};
}

SmallVector<const Body *, 2> bodiesOf(const Stmt &S) {
  auto Bodies = bodiesOf(const_cast<Stmt &>(S));
  return {Bodies.begin(), Bodies.end()};
}

SmallVector<ExprRef *, 2> exprsOf(Stmt &S) {
  if (auto *Set = S.as<Assign>())
    return {&Set->Value};
  if (auto *Write = S.as<Store>())
    return {&Write->Place, &Write->Value};
  if (auto *Update = S.as<Atomic>()) {
    if (Update->Value)
      return {&Update->Place, &Update->Value};
    return {&Update->Place};
  }
  if (auto *Branch = S.as<If>())
    return {&Branch->Condition};
  if (auto *Loop = S.as<For>()) {
    if (Loop->Step)
      return {&Loop->Begin, &Loop->End, &Loop->Step};
    return {&Loop->Begin, &Loop->End};
  }
  if (auto *Loop = S.as<While>())
    return {&Loop->Condition};
  if (auto *Call = S.as<Effect>())
    return llvm::to_vector<2>(llvm::make_pointer_range(Call->Args));
  if (auto *Keys = S.as<Sort>())
    return {&Keys->Key, &Keys->Count};
  return {};
}

SmallVector<ExprRef, 2> exprsOf(const Stmt &S) {
  SmallVector<ExprRef, 2> Exprs;
  for (ExprRef *E : exprsOf(const_cast<Stmt &>(S)))
    Exprs.push_back(*E);
  return Exprs;
}

LoopHints *hintsOf(Stmt &S) {
  if (auto *Loop = S.as<For>())
    return &Loop->Hints;
  auto *Loop = S.as<While>();
  return Loop ? &Loop->Hints : nullptr;
}

ExprRef placeAccessedBy(const Stmt &S) {
  if (const auto *Write = S.as<Store>())
    return Write->Place;
  if (const auto *Keys = S.as<Sort>())
    return Keys->Key;
  const auto *Update = S.as<Atomic>();
  return Update ? Update->Place : nullptr;
}

ExprRef placeWrittenBy(const Stmt &S) {
  const auto *Update = S.as<Atomic>();
  return Update && !Update->Value ? nullptr : placeAccessedBy(S);
}

const Var *counterOf(const Stmt &S) {
  if (const auto *Keys = S.as<Sort>())
    return Keys->Index;
  const auto *Loop = S.as<For>();
  return Loop ? Loop->Counter : nullptr;
}

const Var *varSetBy(const Stmt &S) {
  if (const auto *Set = S.as<Assign>())
    return Set->Target;
  if (const auto *Update = S.as<Atomic>())
    return Update->Old;
  return counterOf(S);
}

void forEachStmt(Stmts List, function_ref<void(const Stmt &)> Visit) {
  for (const Stmt &S : List) {
    Visit(S);
    for (const Body *Inner : bodiesOf(S))
      forEachStmt(*Inner, Visit);
  }
}

void forEachNode(const ExprRef &E, function_ref<void(const ExprRef &)> Visit) {
  Visit(E);
  for (const ExprRef &Operand : E->Ops)
    forEachNode(Operand, Visit);
}

void forEachNode(Stmts List, function_ref<void(const ExprRef &)> Visit) {
  forEachStmt(List, [&](const Stmt &S) {
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, Visit);
  });
}

void forEachRead(Stmts List, function_ref<void(const ExprRef &)> Visit) {
  forEachStmt(List, [&](const Stmt &S) {
    bool IsPlace = S.is<Store>();
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        if (!std::exchange(IsPlace, false) && Node->Kind == Op::Load)
          Visit(Node);
      });
  });
}

bool anyStmt(Stmts List, function_ref<bool(const Stmt &)> Test) {
  return llvm::any_of(List, [&](const Stmt &S) {
    return Test(S) || llvm::any_of(bodiesOf(S), [&](const Body *Inner) {
             return anyStmt(*Inner, Test);
           });
  });
}

bool anyNode(const ExprRef &E, function_ref<bool(const Expr &)> Test) {
  return Test(*E) || llvm::any_of(E->Ops, [&](const ExprRef &Operand) {
           return anyNode(Operand, Test);
         });
}

bool mentions(const ExprRef &E, const Var *V) {
  return anyNode(E, [&](const Expr &Node) { return Node.Variable == V; });
}

bool mentions(const ExprRef &E, const VarSet &Vars) {
  return anyNode(E, [&](const Expr &Node) {
    return Node.Variable && Vars.contains(Node.Variable);
  });
}

bool readsMemory(const ExprRef &E) {
  return anyNode(E, [](const Expr &Node) { return Node.Kind == Op::Load; });
}

VarSet varsRead(Stmts List) {
  VarSet Vars;
  forEachNode(List, [&](const ExprRef &Node) {
    if (Node->Variable)
      Vars.insert(Node->Variable);
  });
  return Vars;
}

VarSet varsWritten(Stmts List) {
  VarSet Vars;
  forEachStmt(List, [&](const Stmt &S) {
    if (const Var *V = varSetBy(S))
      Vars.insert(V);
  });
  return Vars;
}

ArraySet arraysUsed(Stmts List) {
  ArraySet Arrays;
  forEachNode(List, [&](const ExprRef &Node) {
    if (Node->Memory)
      Arrays.insert(Node->Memory);
  });
  return Arrays;
}

ArraySet arraysWritten(Stmts List) {
  ArraySet Arrays;
  forEachStmt(List, [&](const Stmt &S) {
    if (ExprRef Place = placeWrittenBy(S); Place && Place->Memory)
      Arrays.insert(Place->Memory);
    if (const Effect *Write = asEffect(S, Intrinsic::StoreAligned))
      Arrays.insert(Write->Args[1]->Memory);
  });
  return Arrays;
}

bool leaves(Stmts List) {
  llvm::DenseSet<unsigned> Inside;
  return anyStmt(List, [&](const Stmt &S) {
    if (const auto *Labelled = S.as<Block>())
      Inside.insert(Labelled->Label);
    const auto *Jump = S.as<Leave>();
    return Jump && !Inside.contains(Jump->Label);
  });
}

ExprRef rewrite(const ExprRef &E, ExprRewriter Rewrite) {
  std::vector<ExprRef> Ops;
  Ops.reserve(E->Ops.size());
  for (const ExprRef &Operand : E->Ops)
    Ops.push_back(rewrite(Operand, Rewrite));
  ExprRef Rebuilt = withOps(E, Ops);
  // Folding may yield an operand, which has been rewritten already.
  bool IsOperand = llvm::any_of(Ops, [&](const ExprRef &Operand) {
    return Operand == Rebuilt || llvm::is_contained(Operand->Ops, Rebuilt);
  });
  return IsOperand ? Rebuilt : Rewrite(Rebuilt);
}

bool rewrite(Body &List, ExprRewriter Rewrite) {
  bool Changed = false;
  for (Stmt &S : List) {
    for (ExprRef *E : exprsOf(S))
      Changed |= replaceExpr(*E, rewrite(*E, Rewrite));
    for (Body *Inner : bodiesOf(S))
      Changed |= rewrite(*Inner, Rewrite);
  }
  return Changed;
}

bool replaceExpr(ExprRef &Slot, ExprRef Value) {
  bool Changed = !same(Slot, Value);
  Slot = std::move(Value);
  return Changed;
}

static ExprRef replaced(const ExprRef &Node, const Substitution &Values) {
  ExprRef Value = Node->Variable ? Values.lookup(Node->Variable) : nullptr;
  return Value ? Value : Node;
}

ExprRef substitute(const ExprRef &E, const Substitution &Values) {
  return rewrite(E, [&](const ExprRef &N) { return replaced(N, Values); });
}

void substitute(Body &List, const Substitution &Values) {
  rewrite(List, [&](const ExprRef &N) { return replaced(N, Values); });
}

void append(Body &To, Stmts More) {
  To.insert(To.end(), More.begin(), More.end());
}

void forEachPart(Stmts List, llvm::function_ref<bool(const Stmt &)> IsSpecial,
                 llvm::function_ref<void(Stmts)> Plain,
                 llvm::function_ref<void(const Stmt &)> Special) {
  while (!List.empty()) {
    Stmts Run = List.take_until(IsSpecial);
    Run.empty() ? Special(List.front()) : Plain(Run);
    List = List.drop_front(std::max<size_t>(Run.size(), 1));
  }
}

unsigned assignmentsTo(const Var *V, Stmts List) {
  unsigned Count = 0;
  forEachStmt(List, [&](const Stmt &S) { Count += varSetBy(S) == V; });
  return Count;
}

VarSet varsUsed(Stmts List) {
  VarSet All = varsWritten(List);
  All.set_union(varsRead(List));
  return All;
}

bool mayFault(const ExprRef &E) { return anyNode(E, mayDivideBadly); }

} // namespace accc::ir
