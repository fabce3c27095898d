//===- Split.cpp - Setting apart the iteration that carries a dependence --===//
//
//   for j in [b, e):                  for j in [b, k): S(j)
//     S(j), which reads a[k]    =>    S(k)
//           and writes a[j]           for j in (k, e): S(j)
//
//===----------------------------------------------------------------------===//

#include "Schedule/Loops/Prepare.h"

#include "IR/Messages.h"
#include "Schedule/Builder.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static Body splitAt(Planner &P, const Stmt &S, const Position &Where,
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
static std::optional<Body> split(Planner &P, const Stmt &S, const Position &At,
                                 std::vector<Remark> &Remarks) {
  const For &Loop = *S.as<For>();
  if (llvm::any_of(exprsOf(S), readsMemory))
    return std::nullopt;
  Verdict Whole = P.judge(S, At);
  if (Whole.Forbidden || Whole.Dependences.empty() ||
      !Whole.Scalars.Carried.empty())
    return std::nullopt;
  const Dependence &Dep = Whole.Dependences.front();
  const ExprRef &Written = (Dep.First.Writes ? Dep.First : Dep.Second).Place;
  const ExprRef &Other = (Dep.First.Writes ? Dep.Second : Dep.First).Place;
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
      Remarks.push_back(
          {S.Where, msg::SplitAtPivot(Loop.Counter->Name, Pivot->Name)});
      return Pieces;
    }
  }
  return std::nullopt;
}

static void splitIn(Planner &P, Body &List, const Position &At,
                    std::vector<Remark> &Remarks) {
  Body Result;
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      splitIn(P, *Inner, Here.into(S, Index), Remarks);
    std::optional<Body> Pieces =
        S.is<For>() ? split(P, S, Here, Remarks) : std::nullopt;
    append(Result, Pieces ? Stmts(*Pieces) : Stmts(S));
  }
  List = std::move(Result);
}

std::vector<Remark> splitOffPivots(Planner &P) {
  std::vector<Remark> Remarks;
  splitIn(P, P.R.Stmts, P.top(), Remarks);
  return Remarks;
}

} // namespace accc::schedule
