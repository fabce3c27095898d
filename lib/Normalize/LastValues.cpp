//===- LastValues.cpp - Moving last values out of loops -------------------===//
//
//   for i in [0, n) {                    for i in [0, n)
//     for j' in [0, i) ...    becomes      for j' in [0, i) ...
//     j = i;                             if (0 < n) j = n - 1;
//   }
//
// This applies to a variable that the loop never reads, where it is plain which
// iteration is the last to assign it.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Steps.h"
#include "Symbolic/Polynomial.h"
#include "Symbolic/Simplify.h"

namespace accc::norm {

/// The assignments to \p V in \p List, in their branches.
static Body sliceOf(Stmts List, const Var *V) {
  Body Slice;
  for (const Stmt &S : List) {
    if (!varsWritten(S).contains(V))
      continue;
    if (const auto *Branch = S.as<If>())
      Slice.push_back({If{Branch->Condition, sliceOf(Branch->Then, V),
                          sliceOf(Branch->Else, V)},
                       S.Where});
    else
      Slice.push_back(S);
  }
  return Slice;
}

static bool alwaysAssigns(Stmts Slice) {
  return llvm::any_of(Slice, [](const Stmt &S) {
    const auto *Branch = S.as<If>();
    return !Branch ||
           (alwaysAssigns(Branch->Then) && alwaysAssigns(Branch->Else));
  });
}

/// Gathers the values of \p Counter at which conditions in \p Slice turn false
/// for good. Fails if a condition may do anything but that, or turn true.
static bool findCutoffs(Stmts Slice, const Var *Counter,
                        std::vector<ExprRef> &Cutoffs) {
  return !anyStmt(Slice, [&](const Stmt &S) {
    const auto *Branch = S.as<If>();
    if (!Branch)
      return false;
    return llvm::any_of(
        conjunctsOf(Branch->Condition), [&](const ExprRef &Test) {
          if (!mentions(Test, Counter))
            return false;
          if ((Test->Kind != Op::Lt && Test->Kind != Op::Le) ||
              !isSigned(Test->Ops[0]->Ty) || !isSpeculatable(Test) ||
              !Branch->Else.empty())
            return true;
          Polynomial Slack = Polynomial::linear(Test->Ops[1] - Test->Ops[0] +
                                                (Test->Kind == Op::Le ? 1 : 0));
          int64_t Factor = Slack.extract(Counter);
          if (Factor > 0)
            return false;
          if (Factor != -1 || Slack.type() != Counter->Ty)
            return true;
          ExprRef Cutoff = Slack.toExpr();
          if (llvm::none_of(Cutoffs,
                            [&](const ExprRef &E) { return same(E, Cutoff); }))
            Cutoffs.push_back(Cutoff);
          return false;
        });
  });
}

static Stmt iterationBefore(const ExprRef &End, const ExprRef &Exists,
                            const Stmt &Loop, Body Slice) {
  substitute(Slice, {{Loop.as<For>()->Counter, simplified(End - 1)}});
  return {If{Exists, std::move(Slice), {}}, Loop.Where};
}

static bool hoist(const Stmt &S, const Var *V, const Changes &InLoop,
                  Body &After) {
  const For &Loop = *S.as<For>();
  Body Slice = sliceOf(Loop.Stmts, V);
  if (anyStmt(Slice, [&](const Stmt &Part) {
        return !(Part.is<If>() || Part.is<Assign>()) ||
               !InLoop.preserves(exprsOf(Part).front());
      }))
    return false;
  std::vector<ExprRef> Cutoffs;
  if (!alwaysAssigns(Slice) &&
      (!findCutoffs(Slice, Loop.Counter, Cutoffs) || Cutoffs.size() > 1))
    return false;
  ExprRef Runs = lt(Loop.Begin, Loop.End);
  for (const ExprRef &Cutoff : Cutoffs)
    After.push_back(iterationBefore(
        minOf(Loop.End, Cutoff), both(Runs, lt(Loop.Begin, Cutoff)), S, Slice));
  After.push_back(iterationBefore(Loop.End, Runs, S, Slice));
  return true;
}

bool hoistLastValues(Context &C) {
  bool Changed = false;
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    Body After;
    if (auto *Loop = S.as<For>(); Loop && !leaves(Loop->Stmts)) {
      Changes InLoop(Loop->Stmts);
      VarSet Read = varsRead(Loop->Stmts);
      for (const Var *V : varsWritten(Loop->Stmts))
        if (!Read.contains(V) && hoist(S, V, InLoop, After))
          eraseStmts(Loop->Stmts,
                     [&](const Stmt &Inner) { return varSetBy(Inner) == V; });
      forEachRead(After, [&](const ExprRef &Moved) {
        InLoop.relyOnPreserving(Moved, C.R);
      });
    }
    Out.push_back(std::move(S));
    append(Out, After);
    Changed |= !After.empty();
  });
  return Changed;
}

} // namespace accc::norm
