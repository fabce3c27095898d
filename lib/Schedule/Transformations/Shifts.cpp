//===- Shifts.cpp - Columns, after a test of their shifts -----------------===//
//
//   for i:                              least = the least of wt[..]
//     for w:                      =>    if least >= 0: the loops, w in parallel
//       k[i][w] = k[i - 1][w - wt[i]]   else: the loops, in order
//
//===----------------------------------------------------------------------===//

#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Survey.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The signed data that \p S adds to a counter in a subscript of what it
/// writes: the `wt[i]` of `k[i - 1][w - wt[i]]`.
static std::vector<ExprRef> shiftsIn(const Stmt &S) {
  Knowledge::Scope Changing(S);
  std::vector<ExprRef> Shifts;
  for (const Access &A : accessesOf(S)) {
    if (A.Reach.Loops.size() < 2 || !Changing.Arrays.contains(A.memory()))
      continue;
    std::optional<int64_t> Step =
        constantSlope(A.offset(), A.Reach.Loops.back().Counter);
    Polynomial Offset(A.offset());
    for (const Term &T : Offset.terms()) {
      if (T.Product.size() != 1 ||
          std::abs(T.Coefficient) != std::abs(Step.value_or(0)))
        continue;
      ExprRef E =
          T.Product[0]->Kind == Op::Cast ? T.Product[0]->Ops[0] : T.Product[0];
      if (isSigned(E->Ty) &&
          (E->Kind == Op::Load || Changing.Vars.contains(asVar(E))) &&
          llvm::none_of(Shifts, [&](auto &Old) { return same(Old, E); }))
        Shifts.push_back(E);
    }
  }
  return Shifts;
}

static unsigned countParallel(Planner &P, Stmts List, const Position &At) {
  unsigned Count = 0;
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
    Count += S.is<For>() && P.judge(S, Here).parallel();
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      Count += countParallel(P, *Inner, Here.into(S, Index));
  }
  return Count;
}

/// Applies if more loops are parallel where no shift is negative.
std::optional<Candidate> testShifts(Planner &P, const Stmt &S,
                                    const Position &At) {
  std::vector<ExprRef> Shifts = shiftsIn(S);
  if (Shifts.empty() || !maySurvey(S))
    return std::nullopt;
  ArraySet Written = arraysWritten(S);
  auto IsShift = [&](const ExprRef &E) {
    return llvm::any_of(Shifts, [&](auto &Shift) { return same(Shift, E); });
  };
  // `max(shift, 0)` tells the solver what the test has found.
  Body Clamped = {S};
  rewrite(Clamped, [&](const ExprRef &Place) {
    if (!Written.contains(Place->Memory))
      return Place;
    std::vector<ExprRef> Operands = Place->Ops;
    Operands[0] = rewrite(Operands[0], [&](const ExprRef &E) {
      return IsShift(E) ? maxOf(E, constant(E->Ty, 0)) : E;
    });
    return withOps(Place, Operands);
  });

  Builder Out(P.R.Names);
  const Var *Least = Out.variable("least_shift", i64(0));
  bool Lazy = false;
  Body Marked = {S};
  replaceStmts(Marked, [&](Stmt &Part) {
    Stmt Head = Part;
    for (Body *Inner : bodiesOf(Head))
      Inner->clear();
    Body Steps;
    for (const Access &A : accessesOf(Head)) {
      if (!Written.contains(A.memory()))
        continue;
      ExprRef Reached = boolean(true);
      for (const ExprRef &Guard : A.Reach.Guards)
        Reached = both(Reached, Guard);
      forEachNode(A.offset(), [&](const ExprRef &E) {
        Lazy |= eagerOperands(E).size() < E->Ops.size();
        if (IsShift(E))
          Steps.push_back(
              {If{Reached, {{Assign{Least, minOf(use(Least), wide(E))}}}, {}}});
      });
    }
    Steps.push_back(std::move(Part));
    return Steps;
  });
  std::optional<Body> Pass =
      survey(P, Marked, VarSet(llvm::from_range, std::array{Least}), Written);
  if (Lazy || !Pass || countParallel(P, Clamped, At) <= countParallel(P, S, At))
    return std::nullopt;
  Out.append(withoutLines(*Pass));
  return Candidate{
      .Stmts = Clamped, .Before = Out.take(), .Holds = le(i64(0), use(Least))};
}

} // namespace accc::schedule
