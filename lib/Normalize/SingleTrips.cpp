//===- SingleTrips.cpp - Inner loops that run exactly once ----------------===//
//
//   i = 0;                                    i = 0;
//   while (i < 1) {              becomes      (&sum)[i] += x[i];
//     (&sum)[i] += x[i]; i = i + 1;           i = i + 1;
//   }
//
// Generic code treats a number as an array of one. With the loop gone, `sum`
// can be a variable.
//
//===----------------------------------------------------------------------===//

#include "Normalize/SingleTrips.h"

#include "Normalize/Changes.h"

namespace accc::norm {

static bool hasDirective(const LoopHints &Hints) {
  return Hints.Independent || Hints.Seq || Hints.Gang || Hints.Worker ||
         Hints.Vector || Hints.Host || !Hints.Reductions.empty();
}

static bool runsOnce(const While &Loop, const Stmt &Before) {
  const auto *Start = Before.as<Assign>();
  const auto *Step =
      Loop.Stmts.empty() ? nullptr : Loop.Stmts.back().as<Assign>();
  if (!Start || !Step || hasDirective(Loop.Hints) || !asInt(Start->Value))
    return false;
  const Var *Counter = varSetBy(Before);
  if (varSetBy(Loop.Stmts.back()) != Counter ||
      assignmentsTo(Counter, Loop.Stmts) != 1)
    return false;
  auto At = [&](const ExprRef &E, const ExprRef &Value) {
    Substitution Known;
    Known[Counter] = Value;
    return substitute(E, Known);
  };
  ExprRef Next = At(Step->Value, Start->Value);
  return asInt(Next) && asInt(At(Loop.Condition, Start->Value)) == 1 &&
         asInt(At(Loop.Condition, Next)) == 0;
}

/// An outermost loop stays, as the report speaks of it.
static bool unroll(Body &List, bool IsInLoop) {
  bool Changed = false;
  Body Out;
  for (Stmt &S : List) {
    for (Body *Inner : bodiesOf(S))
      Changed |= unroll(*Inner, IsInLoop || isLoop(S));
    auto *Loop = S.as<While>();
    if (IsInLoop && Loop && !Out.empty() && runsOnce(*Loop, Out.back())) {
      append(Out, Loop->Stmts);
      Changed = true;
    } else {
      Out.push_back(std::move(S));
    }
  }
  List = std::move(Out);
  return Changed;
}

bool unrollSingleTrips(Context &C) { return unroll(C.R.Stmts, false); }

} // namespace accc::norm
