//===- Resets.cpp - Variables that each iteration leaves at a constant ----===//
//
//   for i in [b, e) {                s0 = s;
//     s += x[i];                     for i in [b, e) {
//     y[i] = s;         becomes        s = i == b ? s0 : 0;
//     s = 0;                           s += x[i]; y[i] = s;
//   }                                }
//                                    s = b < e ? 0 : s0;
//
//===----------------------------------------------------------------------===//

#include "Normalize/Steps.h"

namespace accc::norm {
namespace {

/// Some statements leave a variable at Value if When holds, and else alone.
struct Reset {
  ExprRef Value;
  ExprRef When;
};

} // namespace

static std::optional<Reset> findReset(Stmts List, const Var *V,
                                      const Changes &InLoop) {
  auto Sets = [&](const Stmt &S) { return assignmentsTo(V, S) > 0; };
  auto Last = llvm::find_if(llvm::reverse(List), Sets);
  if (Last == List.rend())
    return std::nullopt;
  if (const auto *Set = Last->as<Assign>()) {
    if (Set->Value->Kind != Op::Int && Set->Value->Kind != Op::Float)
      return std::nullopt;
    return Reset{Set->Value, boolean(true)};
  }
  ExprRef Runs;
  if (const auto *Loop = Last->as<For>())
    Runs = lt(Loop->Begin, Loop->End);
  else if (const auto *Branch = Last->as<If>();
           Branch && !assignmentsTo(V, Branch->Else))
    Runs = Branch->Condition;
  if (!Runs || !isSpeculatable(Runs) || !InLoop.preserves(Runs) ||
      leaves(*Last))
    return std::nullopt;
  std::optional<Reset> Found = findReset(*bodiesOf(*Last).front(), V, InLoop);
  if (Found)
    Found->When = both(Runs, Found->When);
  if (Found && asInt(Found->When) != 1 && llvm::count_if(List, Sets) > 1)
    return std::nullopt;
  return Found;
}

/// Whether \p List may read \p V before it sets it.
static bool readsOld(Stmts List, const Var *V) {
  for (const Stmt &S : List) {
    if (varsRead(S).contains(V))
      return true;
    if (varSetBy(S) == V || (S.is<Declare>() && S.as<Declare>()->Variable == V))
      return false;
  }
  return false;
}

static bool restart(Context &C, Body &List) {
  bool Changed = false;
  for (size_t I = 0; I < List.size(); ++I) {
    Location Where = List[I].Where;
    Body Before, After;
    if (auto *Loop = List[I].as<For>(); Loop && !leaves(Loop->Stmts)) {
      Changes InLoop(List[I]);
      ExprRef Runs = lt(Loop->Begin, Loop->End);
      for (const Var *V : varsWritten(Loop->Stmts)) {
        std::optional<Reset> Found = findReset(Loop->Stmts, V, InLoop);
        if (!Found || !readsOld(Loop->Stmts, V) || !isSpeculatable(Runs) ||
            Loop->Hints.Independent)
          continue;
        const Var *Start = C.cloneVar(V);
        auto Set = [&](const ExprRef &HasRun) {
          return Stmt{Assign{V, select(both(HasRun, Found->When), Found->Value,
                                       use(Start))},
                      Where};
        };
        append(Before,
               {{Declare{Start}, Where}, {Assign{Start, use(V)}, Where}});
        After.push_back(Set(Runs));
        Loop->Stmts.insert(Loop->Stmts.begin(),
                           Set(lt(Loop->Begin, use(Loop->Counter))));
      }
    }
    // The loops inside may stay in order if this one need not.
    if (Before.empty())
      for (Body *Inner : bodiesOf(List[I]))
        Changed |= restart(C, *Inner);
    Changed |= !Before.empty();
    List.insert(List.begin() + I + 1, After.begin(), After.end());
    List.insert(List.begin() + I, Before.begin(), Before.end());
    I += Before.size();
  }
  return Changed;
}

bool restartResetVariables(Context &C) { return restart(C, C.R.Stmts); }

} // namespace accc::norm
