//===- SmallTeams.cpp - A few work-items for each point -------------------===//
//
// For short rows, and for sums down columns. The members of a team all run what
// leads to the point's one reduction, and share its iterations. The first runs
// what follows. Barriers stand outside the branches, which differ among teams.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Kernels/Accumulators.h"
#include "Schedule/Kernels/Kernels.h"

using namespace accc::ir;

namespace accc::schedule {

namespace {

struct Parts {
  Body Before;
  const For *Loop = nullptr;
  /// Holds where the loop is reached.
  const Var *Reached = nullptr;
  Body After;
};

} // namespace

/// Cuts \p List at its team loop, and declares in \p Out what remembers the way
/// there.
static Parts cut(Emitter &Out, const Nest &N, Stmts List) {
  auto IsTeams = [&](const Stmt &S) {
    return S.is<For>() && N.TeamLoops.contains(varSetBy(S));
  };
  Stmts Before =
      List.take_until([&](const Stmt &S) { return anyStmt(S, IsTeams); });
  const Stmt &Next = List[Before.size()];
  Parts Result = {Before.vec(), Next.as<For>()};
  if (const auto *Branch = Next.as<If>()) {
    Parts Inner = cut(Out, N, Branch->Then);
    const Var *Taken = Out.variable("taken", boolean(false));
    Inner.Before.insert(Inner.Before.begin(), {Assign{Taken, boolean(true)}});
    Result.Before.push_back(
        {If{Branch->Condition, std::move(Inner.Before), {}}});
    Result.After = {{If{use(Taken), std::move(Inner.After), Branch->Else}}};
    Result.Loop = Inner.Loop;
    Result.Reached = Inner.Reached ? Inner.Reached : Taken;
  }
  append(Result.After, List.drop_front(Before.size() + 1));
  return Result;
}

void writeSmallTeams(ProgramWriter &W, const Nest &N, TeamShape Shape,
                     Mapping &Map) {
  Emitter Out(W.P.R.Names);
  std::vector<ExprRef> Extents = extentsOf(W, N.Band);
  ExprRef Points = productOf(Extents);
  ExprRef Item = Out.let("item", workItem(builtin::LocalId, 0, Type::I32));
  ExprRef Lane = Out.let("lane", Shape.Across ? Item / Shape.Points
                                              : Item % Shape.Members);
  ExprRef Index =
      Out.let("point", workItem(builtin::GroupId) * Shape.Points +
                           wide(Shape.Across ? Item % Shape.Points
                                             : Item / Shape.Members));
  // The contiguous dimension runs fastest.
  size_t X = contiguousDim(N);
  std::swap(Extents[X], Extents.back());
  std::vector<ExprRef> Steps = splitIndex(Index, Extents);
  std::swap(Steps[X], Steps.back());

  Body Whole = Out.nested([&] {
    Out.when(lt(Index, Points),
             [&] { emitPoint(Out, N.Band, Steps, N.Point); });
  });
  Parts Point = cut(Out, N, Whole);
  For Loop = *Point.Loop;
  Accumulators Sums(Out.Names, N.TeamLoops.at(Loop.Counter));
  // Teams without a point join in the tree too.
  VarSet Own = varsWritten(Point.Before);
  for (const Var *V : Sums.vars())
    if (Own.contains(V))
      Out.add(Assign{V, constant(V->Ty, 0)});
  Out.append(Point.Before);
  Sums.start(Out, eq(Lane, i32(0)));
  Out.when(use(Point.Reached),
           [&] { emitShared(Out, Loop, Sums, Lane, Shape.Members); });
  Sums.joinTeams(Out, Item, Lane, Shape);
  // The first member may overwrite what the others have read.
  Out.add(Effect{builtin::GlobalBarrier});
  Out.when(eq(Lane, i32(0)), [&] { Out.append(Point.After); });
  W.launch(N.Source.front().Where, Out.take(),
           Grid::line(ceilDiv(Points, i64(Shape.Points)), GroupItems),
           GroupItems);

  for (const Dim &D : N.Band)
    Map.set(D, "parallel");
  Map.set(N.Band[X], "parallel, vector(" + std::to_string(Shape.Points) + ")");
  Map.Clauses[Loop.Counter] = "vector(" + std::to_string(Shape.Members) + ")";
}

} // namespace accc::schedule
