//===- Skew.cpp - Wavefronts ----------------------------------------------===//
//
//   for i:                         for w:
//     for j: S(i, j)        =>       for i, in parallel: S(i, w - slope * i)
//
//===----------------------------------------------------------------------===//

#include "Schedule/Builder.h"
#include "Schedule/Transformations/Reorder.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A nine-point stencil needs 2 for its rows, and twice that for its sweeps.
constexpr int64_t MaxSlopes[] = {2, 4};

using Loops = llvm::SmallVector<const Stmt *, 3>;
using Slopes = llvm::SmallVector<int64_t, 2>;

/// Whether all that another point depends on lies on an earlier diagonal.
static bool respects(Planner &P, const Loops &Nest, const Path &Around,
                     const Slopes &Tilt, Tests &Needed) {
  auto Now = [&](size_t I) { return wide(use(varSetBy(*Nest[I]))); };
  auto Later = [&](size_t I) {
    return wide(use(P.Known.twinOf(varSetBy(*Nest[I]))));
  };
  ExprRef Gain = Later(Tilt.size()) - Now(Tilt.size()),
          Earlier = boolean(false);
  for (size_t I = Tilt.size(); I-- > 0;) {
    Gain = Gain + (Later(I) - Now(I)) * Tilt[I];
    Earlier = either(lt(Now(I), Later(I)), both(eq(Now(I), Later(I)), Earlier));
  }
  ExprRef Overtakes = both(Earlier, le(Gain, i64(0)));
  ArraySet Own = arraysDeclared(*Nest[0]);
  auto Relation = [&](const Access &A, const Access &) {
    return Own.contains(A.memory()) ? nullptr : Overtakes;
  };
  Tests Mine;
  if (!Dependences(P.Known, *Nest[0], Around).find(Relation, Mine).empty())
    return false;
  addTests(Needed, Mine);
  return true;
}

static std::optional<Candidate> wavefront(Planner &P, const Loops &Nest,
                                          const Position &At,
                                          const Slopes &Tilt,
                                          const Tests &Needed) {
  const For &Inner = *Nest.back()->as<For>();
  const Var *Wave = P.R.Names.makeVar("wave", Type::I64);
  ExprRef Shift = i64(0);
  for (auto [S, Slope] : llvm::zip(Nest, Tilt))
    Shift = Shift + wide(use(varSetBy(*S))) * Slope;
  ExprRef Column = use(Wave) - Shift;
  ExprRef Begin = Shift + wide(Inner.Begin), End = Shift + wide(Inner.End);
  Body Front = Inner.Stmts;
  substitute(Front, {{Inner.Counter, cast(Inner.Counter->Ty, Column)}});
  Front = {{If{both(le(wide(Inner.Begin), Column), lt(Column, wide(Inner.End))),
               Front,
               {}}}};
  for (const Stmt *S : llvm::reverse(llvm::ArrayRef(Nest).drop_back())) {
    const For &Loop = *S->as<For>();
    Begin = extreme(Begin, {Loop.Counter, Loop.Begin, Loop.End}, false);
    End = extreme(End, {Loop.Counter, Loop.Begin, Loop.End}, true);
    if (!Begin || !End)
      return std::nullopt;
    Front = {{For{Loop.Counter, Loop.Begin, Loop.End, Front}, S->Where}};
  }
  Candidate New =
      reordered(P, *Nest[0], At,
                {For{Wave, Begin, End, std::move(Front), {.Seq = true}},
                 Nest.back()->Where},
                Needed);
  New.Form = Layout::OnHostOrTeam;
  for (const Stmt *S : llvm::drop_end(Nest))
    New.Proved.Parallel.insert(varSetBy(*S));
  return New;
}

std::optional<Candidate> skew(Planner &P, const Stmt &S, const Position &At) {
  Loops Nest;
  Position Here = At;
  // The perfect nest of sequential loops, if only memory orders their
  // iterations.
  for (const Stmt *Next = &S;
       Next && Next->is<For>() && Nest.size() <= std::size(MaxSlopes);) {
    Verdict V = P.judge(*Next, Here);
    if (V.parallel() || V.Forbidden || !V.Scalars.Carried.empty() ||
        !V.Scalars.Scans.empty() || V.Scalars.needsOrder() ||
        llvm::any_of(exprsOf(*Next), readsMemory))
      break;
    Nest.push_back(Next);
    Here = Here.into(*Next);
    const Body &Inside = Next->as<For>()->Stmts;
    Next = Inside.size() == 1 ? Inside.data() : nullptr;
  }
  if (Nest.size() < 2 || contains<Atomic>(S))
    return std::nullopt;
  Tests Needed;
  bool Sweeps = Nest.size() == 3;
  for (int64_t Row = 1; Row <= MaxSlopes[0]; ++Row)
    for (int64_t Sweep = 1; Sweep <= (Sweeps ? MaxSlopes[1] : 1); ++Sweep) {
      Slopes Tilt = Sweeps ? Slopes{Sweep, Row} : Slopes{Row};
      if (respects(P, Nest, At.Around, Tilt, Needed))
        return wavefront(P, Nest, At, Tilt, Needed);
    }
  if (Sweeps)
    for (int64_t Row = 1; Row <= MaxSlopes[0]; ++Row)
      if (Loops Two(Nest.begin(), Nest.begin() + 2);
          respects(P, Two, At.Around, {Row}, Needed))
        return wavefront(P, Two, At, {Row}, Needed);
  return std::nullopt;
}

} // namespace accc::schedule
