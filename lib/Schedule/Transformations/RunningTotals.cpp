//===- RunningTotals.cpp - Totals that run through an array ---------------===//
//
//   for i in [1, n):                   total = y[0]
//     y[i] = y[i - 1] + x[i]     =>    for i in [1, n):
//                                        total = total + x[i]; y[i] = total
//
//===----------------------------------------------------------------------===//

#include "IR/Links.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Keeps in a variable what each iteration of \p Loop stores in \p Memory, if
/// only the next one reads it. \p Out gets the variable's start.
static bool carry(Builder &Out, For &Loop, const Array *Memory) {
  std::vector<Access> Uses = accessesOf(Loop.Stmts, Memory);
  const Access &Write = Uses.back();
  const auto *Last = Loop.Stmts[Write.Item].as<Store>();
  int64_t Slope = constantSlope(Write.offset(), Loop.Counter).value_or(0);
  if (!Last || Last->Place != Write.Place || isScattered(Memory) ||
      std::abs(Slope) < Write.bytes() || readsMemory(Write.offset()) ||
      mentions(Write.offset(), varsWritten(Loop.Stmts)))
    return false;
  ExprRef Previous;
  for (const Access &A : llvm::ArrayRef(Uses).drop_back()) {
    std::optional<int64_t> Behind = distance(Write.offset(), A.offset());
    if (A.Writes || A.Place->Ty != Write.Place->Ty ||
        (Behind != 0 && Behind != Slope))
      return false;
    if (Behind == Slope && A.Reach.Certain && A.Reach.conditions().empty())
      Previous = A.Place;
  }
  if (!Previous)
    return false;

  const Var *Total = Out.variable(
      Memory->Name, select(lt(Loop.Begin, Loop.End),
                           substitute(Previous, {{Loop.Counter, Loop.Begin}}),
                           constant(Previous->Ty, 0)));
  rewrite(Loop.Stmts, [&](const ExprRef &E) {
    return E->Memory == Memory && distance(E->Ops[0], Previous->Ops[0]) == 0
               ? use(Total)
               : E;
  });
  Stmt &Step = Loop.Stmts[Write.Item];
  Stmt Update = {
      Assign{Total, std::exchange(Step.as<Store>()->Value, use(Total))},
      Step.Where};
  Loop.Stmts.insert(Loop.Stmts.begin() + Write.Item, std::move(Update));
  return true;
}

std::optional<Candidate> carryTotals(Planner &P, const Stmt &S,
                                     const Position &At) {
  Verdict V = P.judge(S, At);
  Stmt Changed = S;
  For &Loop = *Changed.as<For>();
  Builder Out(P.R.Names);
  if (V.Forbidden || V.Dependences.empty() || contains<Trap>(S) ||
      contains<Atomic>(S) ||
      !llvm::all_of(V.Dependences,
                    [&](const Dependence &Dep) {
                      return carry(Out, Loop, Dep.memory());
                    }) ||
      !scalarsOf(Loop, At.Live, P.Opts.ReorderFloats).Carried.empty())
    return std::nullopt;
  Out.append(Changed);
  return Candidate{Out.take(), {V.Owed.Tests, true}};
}

} // namespace accc::schedule
