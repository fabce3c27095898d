//===- Split.cpp - Setting apart the iteration that carries a dependence --===//
//
//   for j in [b, e):                  for j in [b, k): S(j)
//     S(j), which reads a[k]    =>    S(k)
//           and writes a[j]           for j in (k, e): S(j)
//
//===----------------------------------------------------------------------===//

#include "Schedule/Loops/Prepare.h"

#include "Schedule/Emitter.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static Body splitAt(Planner &P, const Stmt &S, const Site &Where,
                    const ExprRef &Pivot) {
  const For &Loop = *S.as<For>();
  Body Before = {S}, After = {S}, At = Loop.Stmts;
  Before[0].as<For>()->End = minOf(Loop.End, Pivot);
  // Only a counter is known to have a successor.
  bool Counts = llvm::any_of(Where.Around.Loops, [&](auto &Outer) {
    return Outer.Counter == asVar(Pivot);
  });
  After[0].as<For>()->Begin =
      maxOf(Loop.Begin, select(either(boolean(Counts), lt(Pivot, Loop.End)),
                               Pivot + 1, Loop.End));
  substitute(At, {{Loop.Counter, Pivot}});
  renewCounters(At, P.R.Names);
  renewCounters(After, P.R.Names);
  return {
      Before[0],
      {If{both(le(Loop.Begin, Pivot), lt(Pivot, Loop.End)), At, {}}, S.Where},
      After[0]};
}

/// The pieces of \p S, if a variable from outside cuts it into parallel ones.
static std::optional<Body> split(Planner &P, const Stmt &S, const Site &At) {
  const For &Loop = *S.as<For>();
  if (llvm::any_of(exprsOf(S), readsMemory))
    return std::nullopt;
  Verdict Whole = P.judge(S, At);
  if (Whole.Forbidden || Whole.Collisions.empty() ||
      !Whole.Scalars.Carried.empty())
    return std::nullopt;
  const Collision &C = Whole.Collisions.front();
  const ExprRef &Written = (C.First.Writes ? C.First : C.Second).Place;
  const ExprRef &Other = (C.First.Writes ? C.Second : C.First).Place;
  if (!mentions(Written, Loop.Counter) || mentions(Other, Loop.Counter))
    return std::nullopt;
  VarSet Pivots = varsRead(Stmt{Store{Other, Other}});
  Pivots.set_subtract(varsWritten(S));
  for (const Var *Pivot : Pivots) {
    if (Pivot->Ty != Loop.Counter->Ty)
      continue;
    Body Pieces = splitAt(P, S, At, use(Pivot));
    if (P.judge(Pieces[0], At).parallel() &&
        P.judge(Pieces[2], At).parallel()) {
      P.Remarks.push_back({RemarkKind::Schedule, S.Where,
                           "Loop split around the iteration where '" +
                               Loop.Counter->Name + "' is '" + Pivot->Name +
                               "'"});
      return Pieces;
    }
  }
  return std::nullopt;
}

static void splitIn(Planner &P, Body &List, const Site &At) {
  Body Result;
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      splitIn(P, *Inner, Here.into(S, Index));
    std::optional<Body> Pieces = S.is<For>() ? split(P, S, Here) : std::nullopt;
    append(Result, Pieces ? Stmts(*Pieces) : Stmts(S));
  }
  List = std::move(Result);
}

void splitOffPivots(Planner &P) { splitIn(P, P.R.Stmts, P.top()); }

} // namespace accc::schedule
