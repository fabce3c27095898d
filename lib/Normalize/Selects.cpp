//===- Selects.cpp - Choosing values instead of statements ----------------===//
//
//   if (c) t = a; else t = b;   becomes   t = c ? a : b;
//
// A store goes the other way, so that each names one place:
//
//   *(c ? p : q) = v;           becomes   if (c) *p = v; else *q = v;
//
//===----------------------------------------------------------------------===//

#include "Normalize/Steps.h"
#include "Symbolic/Addresses.h"

namespace accc::norm {

static ExprRef valueIn(llvm::ArrayRef<Assign> Arm, const Var *V) {
  for (const Assign &Set : Arm)
    if (Set.Target == V)
      return Set.Value;
  return use(V);
}

/// The assignments that \p List consists of, if it holds nothing else and none
/// of them reads what another sets.
static std::optional<std::vector<Assign>> parallelAssignments(Stmts List) {
  std::vector<Assign> All;
  if (const If *Branch = List.size() == 1 ? List.front().as<If>() : nullptr) {
    auto Then = parallelAssignments(Branch->Then),
         Else = Then ? parallelAssignments(Branch->Else) : std::nullopt;
    VarSet Targets = Else ? varsWritten(List) : VarSet();
    if (Targets.size() != 1)
      return std::nullopt;
    const Var *V = Targets.front();
    return std::vector<Assign>{
        {V, select(Branch->Condition, valueIn(*Then, V), valueIn(*Else, V))}};
  }
  if (!llvm::all_of(List, [](const Stmt &S) { return S.is<Assign>(); }))
    return std::nullopt;
  VarSet Targets = varsWritten(List);
  for (const Stmt &S : List) {
    const auto *Set = S.as<Assign>();
    if (anyNode(Set->Value, [&](const Expr &Node) {
          return Node.Variable != Set->Target &&
                 Targets.contains(Node.Variable);
        }))
      return std::nullopt;
    All.push_back(*Set);
  }
  return All.size() == Targets.size() ? std::optional(All) : std::nullopt;
}

/// Whether \p Before gives \p V a fresh value, so that it accumulates nothing.
static bool isSetAfresh(const Var *V, Stmts Before) {
  for (const Stmt &S : llvm::reverse(Before)) {
    if (const auto *Set = S.as<Assign>(); Set && Set->Target == V) {
      if (!mentions(Set->Value, V))
        return true;
    } else if (!bodiesOf(S).empty() && varsWritten(S).contains(V)) {
      return false;
    }
  }
  return false;
}

/// A choice among addresses is copied to each load through it, so its
/// condition gets a variable: chains of std::max would double at each link.
static bool emitAssign(Context &C, Assign Set, const Location &Where,
                       Body &Out) {
  const ExprRef &Value = Set.Value;
  bool NamesTest = Value->Ty == Type::Ptr && Value->Kind == Op::Select &&
                   !asVar(Value->Ops[0]);
  if (NamesTest) {
    bool IsNegated = Value->Ops[0]->Kind == Op::Not;
    const Var *Test = C.makeVar("picked", Type::Bool);
    Out.push_back({Declare{Test}, Where});
    Out.push_back(
        {Assign{Test, IsNegated ? negate(Value->Ops[0]) : Value->Ops[0]},
         Where});
    Set.Value =
        select(use(Test), Value->Ops[1 + IsNegated], Value->Ops[2 - IsNegated]);
  }
  Out.push_back({std::move(Set), Where});
  return NamesTest;
}

static bool convertBranch(Context &C, const Stmt &S, Body &Out) {
  const If &Branch = *S.as<If>();
  auto Then = parallelAssignments(Branch.Then);
  auto Else = Then ? parallelAssignments(Branch.Else) : std::nullopt;
  if (!Then || !Else)
    return false;
  VarSet Targets = varsWritten(S);
  bool IsSingle = Targets.size() == 1;
  for (const Var *V : Targets) {
    // Updates keep their branch, where reductions are easier to see.
    bool Updates =
        mentions(valueIn(*Then, V), V) || mentions(valueIn(*Else, V), V);
    if (Updates && (!IsSingle || isFloat(V->Ty) || !isSetAfresh(V, Out)))
      return false;
    if (!IsSingle && (isFloat(V->Ty) || mentions(Branch.Condition, V) ||
                      mentions(valueIn(*Then, V), Targets) ||
                      mentions(valueIn(*Else, V), Targets)))
      return false;
  }
  ExprRef Condition = Branch.Condition;
  if (Targets.size() > 1) {
    const Var *Test = C.makeVar("picked", Type::Bool);
    Out.push_back({Declare{Test}, S.Where});
    Out.push_back({Assign{Test, std::exchange(Condition, use(Test))}, S.Where});
  }
  for (const Var *V : Targets)
    emitAssign(C, {V, select(Condition, valueIn(*Then, V), valueIn(*Else, V))},
               S.Where, Out);
  return true;
}

static bool emitWrite(Stmt S, Body &Out) {
  ExprRef Place = *exprsOf(S).front();
  ExprRef Choice = Place->Memory ? nullptr : asChoiceOfAddresses(Place->Ops[0]);
  if (!Choice) {
    Out.push_back(std::move(S));
    return false;
  }
  If Branch{Choice->Ops[0], {}, {}};
  for (bool Holds : {true, false}) {
    Body Arm = {S};
    *exprsOf(Arm.front()).front() =
        withOps(Place, {Choice->Ops[Holds ? 1 : 2]});
    // An atomic's value is computed after it sets a variable.
    if (auto *Write = Arm.front().as<Store>())
      Write->Value = rewrite(Write->Value, [&](const ExprRef &Node) {
        return same(Node, Branch.Condition) ? boolean(Holds) : Node;
      });
    emitWrite(std::move(Arm.front()), Holds ? Branch.Then : Branch.Else);
  }
  Out.push_back({std::move(Branch), S.Where});
  return true;
}

bool formSelects(Context &C) {
  bool Changed = false;
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    if (auto *Set = S.as<Assign>())
      Changed |= emitAssign(C, std::move(*Set), S.Where, Out);
    else if (placeAccessedBy(S))
      Changed |= emitWrite(std::move(S), Out);
    else if (S.is<If>() && convertBranch(C, S, Out))
      Changed = true;
    else
      Out.push_back(std::move(S));
  });
  return Changed;
}

} // namespace accc::norm
