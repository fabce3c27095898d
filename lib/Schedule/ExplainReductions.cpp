//===- ExplainReductions.cpp - Reductions that no clause asks for ---------===//

#include "Schedule/Explain.h"

#include "IR/Build.h"
#include "IR/Messages.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

const char *clauseOperator(ReductionOp Operator) {
  constexpr const char *Spellings[] = {"+", "*", "min", "max", "&",
                                       "|", "^", "&&",  "||"};
  return Spellings[static_cast<int>(Operator)];
}

/// The operator that \p V stands for, if \p List only sets it to one constant.
static std::optional<ReductionOp> flagOperator(Stmts List, const Var *V) {
  std::optional<int64_t> Mark;
  bool IsFlag = !varsRead(List).contains(V) && !anyStmt(List, [&](auto &S) {
    if (varSetBy(S) != V)
      return false;
    std::optional<int64_t> Value =
        S.template is<Assign>() ? asInt(exprsOf(S).back()) : std::nullopt;
    return !Value || std::exchange(Mark, Value).value_or(*Value) != *Value;
  });
  if (!IsFlag || !Mark)
    return std::nullopt;
  return *Mark ? ReductionOp::Or : ReductionOp::And;
}

/// How \p Loop updates the element at which \p Dep lies, if that is all it
/// does.
static std::optional<Update> elementUpdate(const For &Loop, const Verdict &V,
                                           const Dependence &Dep) {
  if (V.Updates.contains(Dep.memory()))
    return V.Updates.lookup(Dep.memory());
  // `if (x < least[k]) least[k] = x` is a reduction once it is in a register.
  const ExprRef &Place = Dep.First.Place;
  if (!same(Place, Dep.Second.Place) || llvm::any_of(Place->Ops, [&](auto &E) {
        return mentions(E, varsWritten(Stmt{Loop}));
      }))
    return std::nullopt;
  Var Register = {"", Place->Ty};
  For Promoted = Loop;
  moveToRegister(Promoted.Stmts, Place, &Register);
  if (!arraysUsed(Promoted.Stmts).contains(Dep.memory()))
    for (const Reduction &R : scalarsOf(Promoted, {}, false).Reductions)
      if (R.Variable == &Register)
        return R.Step;
  return std::nullopt;
}

bool onlyReduces(const Stmt &S, const Verdict &V) {
  return V.onlyMemoryOrders() &&
         llvm::all_of(V.Dependences, [&](const Dependence &Dep) {
           return elementUpdate(*S.as<For>(), V, Dep).has_value();
         });
}

std::vector<Remark> explainImplicitReductions(const Stmt &S, const Verdict &V) {
  const For &Loop = *S.as<For>();
  std::vector<Remark> Said;
  auto Say = [&](ReductionOp Operator, const std::string &Name) {
    Said.push_back(
        {S.Where, msg::ImplicitReduction(clauseOperator(Operator), Name)});
  };
  auto IsNamed = [&](const Var *Scalar, const Array *Memory = nullptr) {
    return anyStmt(S, [&](const Stmt &Part) {
      return Part.is<For>() &&
             llvm::any_of(Part.as<For>()->Hints.Reductions, [&](auto &Clause) {
               return Clause.Variable == Scalar && Clause.Memory == Memory;
             });
    });
  };
  for (const Reduction &R : V.Scalars.Reductions) {
    if (R.Variable && !IsNamed(R.Variable))
      Say(R.Step.Operator, nameOf(R.Variable));
    if (R.Variable || IsNamed(R.Riders.front()))
      continue;
    if (std::optional<ReductionOp> Operator =
            flagOperator(Loop.Stmts, R.Riders.front()))
      Say(*Operator, nameOf(R.Riders.front()));
  }
  for (const Dependence &Dep : V.Dependences) {
    if (IsNamed(nullptr, Dep.memory()))
      continue;
    const ExprRef &Place = (Dep.First.Writes ? Dep.First : Dep.Second).Place;
    if (std::optional<Update> Step = elementUpdate(Loop, V, Dep))
      Say(Step->Operator,
          Place->Spelling.empty() ? Dep.memory()->Name : Place->Spelling);
  }
  return Said;
}

} // namespace accc::schedule
