//===- Survey.cpp - A pass over the data ahead of a loop ------------------===//
//
// The pass is a slice of the loop that writes no memory. What it finds out lets
// the loop itself run in parallel.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "Analysis/Slice.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static bool isPlain(const Stmt &Loop) {
  return !anyStmt(Loop, [](const Stmt &S) {
    return S.is<While>() || S.is<Trap>() || S.is<Atomic>() || S.is<Effect>();
  }) && !leaves(Loop.as<For>()->Stmts);
}

/// The part of \p Loop that sets \p Wanted, if it can run ahead of the loop,
/// and reads none of \p Stale.
static std::optional<Body> survey(Planner &P, Stmts Loop, const VarSet &Wanted,
                                  const ArraySet &Stale) {
  Body Pass = sliceFor(Loop, Wanted);
  VarSet Set = varsWritten(Pass);
  Set.set_subtract(Wanted);
  if (llvm::any_of(arraysUsed(Pass),
                   [&](auto *A) { return Stale.contains(A); }) ||
      llvm::any_of(exposedIn(Loop), [&](auto *V) { return Set.contains(V); }))
    return std::nullopt;
  renewCounters(Pass, P.R.Names);
  return Pass;
}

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
  if (Shifts.empty() || !isPlain(S))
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

/// Applies to a loop that keeps extremes in elements, and sets flags in the
/// branch that changes one. The first iteration to take that branch sees the
/// array as it was before the loop, so a pass without the stores sets the same
/// flags.
std::optional<Candidate> findFlagsFirst(Planner &P, const Stmt &S,
                                        const Position &At) {
  Verdict V = P.judge(S, At);
  if (V.Forbidden || V.Dependences.size() != 1 || !isPlain(S))
    return std::nullopt;
  const Array *Memory = V.Dependences[0].memory();
  VarSet Flags;
  Body Updates = {S};
  unsigned Stores = 0;
  replaceStmts(Updates, [&](Stmt &Part) -> Body {
    Stores += Part.is<Store>() && Part.as<Store>()->Place->Memory == Memory;
    const auto *Branch = Part.as<If>();
    if (!Branch || !Branch->Else.empty() || Branch->Then.size() < 2)
      return {std::move(Part)};
    Body Rest = Branch->Then;
    llvm::erase_if(Rest, [](const Stmt &Inner) {
      return Inner.is<Assign>() && asInt(Inner.as<Assign>()->Value);
    });
    const auto *Write = Rest.size() == 1 ? Rest[0].as<Store>() : nullptr;
    // The place is written in each iteration now, so each must have read it.
    if (!Write || Write->Place->Memory != Memory ||
        llvm::none_of(eagerOperands(Branch->Condition),
                      [&](auto &Side) { return same(Side, Write->Place); }))
      return {std::move(Part)};
    Flags = varsWritten(Branch->Then);
    return {{Store{Write->Place,
                   select(Branch->Condition, Write->Value, Write->Place)},
             Rest[0].Where}};
  });
  VarSet Used = varsUsed(Updates);
  if (Stores != 1 || Flags.empty() ||
      llvm::any_of(Flags, [&](auto *Flag) { return Used.contains(Flag); }) ||
      !P.judge(Updates[0], At).parallelWithAtomics())
    return std::nullopt;
  ArraySet Others = arraysWritten(S);
  Others.remove(Memory);
  std::optional<Body> Passes = survey(P, S, Flags, Others);
  if (!Passes)
    return std::nullopt;
  append(*Passes, Updates);
  return Candidate{std::move(*Passes)};
}

} // namespace accc::schedule
