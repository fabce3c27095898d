//===- Context.cpp - What the passes share --------------------------------===//

#include "Normalize/Context.h"

#include "IR/Parts.h"
#include "Symbolic/Polynomial.h"

#include <numeric>

namespace accc::norm {

const Var *Context::addInput(std::string Name, ExprRef Value, bool HostCopy) {
  const Var *Target = makeVar(std::move(Name), Value->Ty);
  Inputs[Target] = R.Entry.size();
  R.Entry.push_back({Target, std::move(Value), HostCopy});
  return Target;
}

const Capture *Context::captureIn(const Var *V) const {
  const ExprRef &Value = valueOf(V);
  return Value->Kind == Op::Capture ? &R.Captures[Value->Int] : nullptr;
}

const Extent *Context::extentFrom(const Var *V) const {
  auto Found = llvm::find_if(
      Extents, [&](const Extent &Known) { return asVar(Known.Begin) == V; });
  return Found == Extents.end() ? nullptr : &*Found;
}

bool canFault(const ExprRef &E) { return readsMemory(E) || mayFault(E); }

bool Context::isKnownAtEntry(const ExprRef &E) const {
  return !canFault(E) && !anyNode(E, [&](const Expr &Node) {
    return Node.Kind == Op::AddressOf || Node.Kind == Op::Call ||
           (Node.Variable && !isInput(Node.Variable));
  });
}

/// Both are of the form `a <= b`.
static bool implies(const Assumption &Strong, const Assumption &Weak) {
  auto Slack = [](const Assumption &Fact) {
    return Fact.Holds->Ops[1] - Fact.Holds->Ops[0];
  };
  return Polynomial::linear(Slack(Weak) - Slack(Strong)).asConstant() >= 0;
}

void Context::assume(Assumption Fact) {
  if (llvm::any_of(R.Assumptions, [&](const Assumption &Known) {
        return implies(Known, Fact);
      }))
    return;
  llvm::erase_if(R.Assumptions,
                 [&](const Assumption &Known) { return implies(Fact, Known); });
  R.Assumptions.push_back(std::move(Fact));
}

Changes::Changes(Stmts List) : Vars(varsWritten(List)) {
  forEachStmt(List, [&](const Stmt &S) {
    const auto *Life = S.as<Declare>();
    if (Life && Life->Variable)
      Vars.insert(Life->Variable);
    if (Life && Life->Memory)
      DeclaredArrays.insert(Life->Memory);
    if (S.is<Store>() || S.is<Atomic>())
      Places.push_back(exprsOf(S).front());
  });
}

bool Changes::spare(const ExprRef &E) const {
  return !anyNode(E, [&](const Expr &Node) {
    if (!Node.Memory)
      return Vars.contains(Node.Variable);
    return DeclaredArrays.contains(Node.Memory) ||
           llvm::any_of(Places, [&](const ExprRef &Place) {
             return mayShareBytes(Node, *Place);
           });
  });
}

void Changes::relyOnSparing(const ExprRef &E, Region &R) const {
  R.AssumesApart |= anyNode(E, [&](const Expr &Node) {
    return llvm::any_of(
        Places, [&](const ExprRef &Place) { return mayAlias(Node, *Place); });
  });
}

bool mayAlias(const Expr &A, const Expr &B) {
  return isProgramMemory(A.Memory) && isProgramMemory(B.Memory) &&
         (A.Memory != B.Memory ||
          (A.Memory->Kind == Storage::Rows && !same(A.Ops[1], B.Ops[1])));
}

bool mayShareBytes(const Expr &A, const Expr &B) {
  if (A.Memory != B.Memory)
    return false;
  // Different members of the elements of an array stay apart.
  Polynomial First = Polynomial::linear(A.Ops[0]),
             Second = Polynomial::linear(B.Ops[0]);
  return mayOverlap(sizeOf(A.Ty), sizeOf(B.Ty),
                    Second.constantTerm() - First.constantTerm(),
                    std::gcd(First.stride(), Second.stride()));
}

unsigned nodeCount(const ExprRef &E) {
  unsigned Count = 1;
  for (const ExprRef &Operand : E->Ops)
    Count += nodeCount(Operand);
  return Count;
}

llvm::SmallVector<ExprRef, 2> conjunctsOf(const ExprRef &Condition) {
  if (Condition->Kind != Op::And)
    return {Condition};
  auto All = conjunctsOf(Condition->Ops[0]);
  All.append(conjunctsOf(Condition->Ops[1]));
  return All;
}

ExprRef opposite(const ExprRef &Condition) {
  if (Condition->Kind != Op::Or)
    return negate(Condition);
  return both(opposite(Condition->Ops[0]), opposite(Condition->Ops[1]));
}

LoopHints *hintsOf(Stmt &S) {
  if (auto *Loop = S.as<For>())
    return &Loop->Hints;
  auto *Loop = S.as<While>();
  return Loop ? &Loop->Hints : nullptr;
}

bool update(ExprRef &Slot, ExprRef Value) {
  bool Changed = !same(Slot, Value);
  Slot = std::move(Value);
  return Changed;
}

bool updateExprs(Body &List, ExprRewriter Rewrite) {
  bool Changed = false;
  for (Stmt &S : List) {
    for (ExprRef *E : exprsOf(S))
      Changed |= update(*E, rewrite(*E, Rewrite));
    for (Body *Inner : bodiesOf(S))
      Changed |= updateExprs(*Inner, Rewrite);
  }
  return Changed;
}

bool removeStmts(Body &List, llvm::function_ref<bool(const Stmt &)> Test) {
  bool Changed = false;
  eraseStmts(List, [&](const Stmt &S) {
    bool Goes = Test(S);
    Changed |= Goes;
    return Goes;
  });
  return Changed;
}

} // namespace accc::norm
