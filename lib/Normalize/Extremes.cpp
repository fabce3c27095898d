//===- Extremes.cpp - The indices of extremes -----------------------------===//
//
//   for i:                          x_best = x[best]
//     if x[i] < x[best]:      =>    for i:
//       best = i                      if x[i] < x_best:
//                                       best = i; x_best = x[i]
//
// An index that such a loop finds is then clamped to the loop's range. That
// changes nothing, but bounds the subscripts that hold it, such as a pivot
// row's.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Inductions.h"
#include "Normalize/Steps.h"
#include "Symbolic/Simplify.h"

namespace accc::norm {

/// \p S as a branch that only assigns, if it is or selects like one.
static std::optional<If> asChoice(const Stmt &S) {
  if (const auto *Set = S.as<Assign>()) {
    const ExprRef &Value = Set->Value;
    if (Value->Kind != Op::Select || asVar(Value->Ops[2]) != Set->Target)
      return std::nullopt;
    return If{Value->Ops[0], {{Assign{Set->Target, Value->Ops[1]}, S.Where}}};
  }
  const auto *Branch = S.as<If>();
  if (!Branch || !Branch->Else.empty() || Branch->Then.size() != 1 ||
      !Branch->Then[0].is<Assign>())
    return std::nullopt;
  return *Branch;
}

/// Rewrites \p S, a statement of \p Loop, and adds to \p Before what it needs.
static bool keepValue(Context &C, const For &Loop, Stmt &S, Body &Before) {
  std::optional<If> Choice = asChoice(S);
  if (!Choice ||
      (Choice->Condition->Kind != Op::Lt && Choice->Condition->Kind != Op::Le))
    return false;
  auto [Index, NewIndex] = *Choice->Then[0].as<Assign>();
  std::vector<ExprRef> Sides = Choice->Condition->Ops;
  bool Side = mentions(Sides[1], Index);
  ExprRef Best = Sides[Side], Rival = Sides[!Side];
  if (!isInteger(Index->Ty) || !mentions(Best, Index) || !readsMemory(Best) ||
      mentions(Best, Loop.Counter) || mentions(Rival, Index))
    return false;
  Changes InLoop(Loop.Stmts);
  ExprRef Next = substitute(Best, {{Index, NewIndex}});
  // The starting index may be any value, so an unknown stands for it.
  ExprRef AtStart = substitute(Best, {{Index, use(C.cloneVar(Index))}});
  if (!InLoop.preserves(Next) || !InLoop.preserves(AtStart) ||
      !same(simplified(Next), simplified(Rival)) ||
      assignmentsTo(Index, Loop.Stmts) != 1 || contains<Trap>(Loop.Stmts) ||
      leaves(Loop.Stmts) || anyStmt(Loop.Stmts, [&](const Stmt &Part) {
        return Part.is<Declare>() && Part.as<Declare>()->Variable == Index;
      }))
    return false;
  InLoop.relyOnPreserving(Next, C.R);
  const Var *Kept = C.makeVar("value_at_" + Index->Name, Best->Ty);
  Before.push_back({Declare{Kept}, S.Where});
  Before.push_back({Assign{Kept, select(lt(Loop.Begin, Loop.End), Best,
                                        constant(Best->Ty, 0))},
                    S.Where});
  Sides[Side] = use(Kept);
  Choice->Condition = withOps(Choice->Condition, Sides);
  Choice->Then.push_back({Assign{Kept, Rival}, S.Where});
  S.Node = std::move(*Choice);
  return true;
}

bool keepExtremeValues(Context &C) {
  bool Changed = false;
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    if (auto *Loop = S.as<For>())
      for (Stmt &Part : Loop->Stmts)
        Changed |= keepValue(C, *Loop, Part, Out);
    Out.push_back(std::move(S));
  });
  return Changed;
}

/// The variable that \p Loop sets to its counter, in one branch and nowhere
/// else.
static const Var *indexFoundBy(const For &Loop) {
  for (const Stmt &S : Loop.Stmts)
    for (const Stmt &Part : S.is<If>() ? Stmts(S.as<If>()->Then) : Stmts())
      if (const auto *Set = Part.as<Assign>();
          Set && isInteger(Set->Target->Ty) &&
          sizeOf(Set->Target->Ty) >= sizeOf(Loop.Counter->Ty) &&
          (isSigned(Set->Target->Ty) || sizeOf(Set->Target->Ty) == 8) &&
          same(Set->Value, cast(Set->Target->Ty, use(Loop.Counter))) &&
          assignmentsTo(Set->Target, Loop.Stmts) == 1)
        return Set->Target;
  return nullptr;
}

bool boundFoundIndices(Context &C) {
  bool Changed = false;
  ArraySet Written = arraysWritten(C.R.Stmts);
  VarSet InSubscripts;
  forEachNode(C.R.Stmts, [&](const ExprRef &E) {
    if (E->Memory && !E->Memory->Bytes)
      InSubscripts.set_union(varsRead(Stmt{If{E}}));
  });
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    const auto *Loop = S.as<For>();
    const Var *Index = Loop && !leaves(S) ? indexFoundBy(*Loop) : nullptr;
    // If the region writes none of its arrays, an inspector can run the search.
    if (!InSubscripts.contains(Index) ||
        llvm::none_of(Out,
                      [&](auto &Prior) { return varSetBy(Prior) == Index; }) ||
        llvm::any_of(exprsOf(std::as_const(S)), readsMemory) ||
        llvm::none_of(arraysUsed(S),
                      [&](auto *A) { return Written.contains(A); })) {
      Out.push_back(std::move(S));
      return;
    }
    auto Signed = [&](const ExprRef &E) {
      return cast(isSigned(Index->Ty) ? Index->Ty : Type::I64, E);
    };
    ExprRef Low = minOf(Signed(use(Index)), Signed(Loop->Begin)),
            High = maxOf(Signed(use(Index)), Signed(onePassBefore(Loop->End)));
    Body Search = {S};
    const Var *Found = renewVar(Search, Index, C.R.Names);
    Out.push_back({Declare{Found}, S.Where});
    Out.push_back({Assign{Found, use(Index)}, S.Where});
    append(Out, Search);
    Out.push_back(
        {Assign{Index,
                cast(Index->Ty, minOf(maxOf(Signed(use(Found)), Low), High))},
         S.Where});
    Changed = true;
  });
  return Changed;
}

} // namespace accc::norm
