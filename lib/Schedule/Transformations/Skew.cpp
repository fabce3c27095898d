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

constexpr size_t MaxDepth = 3;
/// The waves grow in number with the slope, and get no wider.
constexpr int64_t MaxSlope = 16;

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
    Begin = extreme(Begin, LoopRange::of(Loop), false);
    End = extreme(End, LoopRange::of(Loop), true);
    if (!Begin || !End)
      return std::nullopt;
    Front = {{For{Loop.Counter, Loop.Begin, Loop.End, Front}, S->Where}};
  }
  Candidate New = inNewOrder(
      P, *Nest[0], At,
      {For{Wave, Begin, End, std::move(Front)}, Nest.back()->Where}, Needed);
  New.Form = Layout::OnHostOrTeam;
  for (const Stmt *S : llvm::drop_end(Nest))
    New.Proved.Parallel.insert(varSetBy(*S));
  return New;
}

/// The greatest slope worth trying for a loop around \p Inner. One near the
/// length of a row is legal for any nest, but leaves a single point in each
/// wave.
static int64_t steepest(llvm::ArrayRef<const Stmt *> Inner) {
  int64_t Slope = MaxSlope;
  for (const Stmt *S : Inner)
    if (std::optional<int64_t> Trips =
            distance(S->as<For>()->End, S->as<For>()->Begin))
      Slope = std::min(Slope, *Trips / 4);
  // What a stencil of nearest neighbours needs.
  return std::max(Slope, int64_t{1} << Inner.size());
}

/// The least slopes that \p Nest respects. A loop's slope matters only to the
/// dependences that it carries, so they are found from the inside out.
static std::optional<Slopes> leastSlopes(Planner &P, const Loops &Nest,
                                         const Path &Around, Tests &Needed) {
  if (Nest.size() == 1)
    return Slopes();
  Loops Inner(Nest.begin() + 1, Nest.end());
  Tests Unused;
  std::optional<Slopes> Tilt =
      leastSlopes(P, Inner, Around.into(*Nest[0], 0), Unused);
  if (!Tilt)
    return std::nullopt;
  int64_t &Slope = *Tilt->insert(Tilt->begin(), steepest(Inner));
  if (!respects(P, Nest, Around, *Tilt, Unused))
    return std::nullopt;
  for (int64_t Most = std::exchange(Slope, 1); Slope <= Most; ++Slope)
    if (respects(P, Nest, Around, *Tilt, Needed))
      return Tilt;
  return std::nullopt;
}

std::optional<Candidate> skew(Planner &P, const Stmt &S, const Position &At) {
  Loops Nest;
  Position Here = At;
  // The perfect nest of sequential loops, if only memory orders their
  // iterations.
  for (const Stmt *Next = &S;
       Next && Next->is<For>() && Nest.size() < MaxDepth;) {
    Verdict V = P.judge(*Next, Here);
    if (V.parallel() || !V.onlyMemoryOrders() || V.Scalars.needsOrder() ||
        llvm::any_of(exprsOf(*Next), readsMemory))
      break;
    Nest.push_back(Next);
    Here = Here.into(*Next);
    const Body &Inside = Next->as<For>()->Stmts;
    Next = Inside.size() == 1 ? Inside.data() : nullptr;
  }
  if (contains<Atomic>(S))
    return std::nullopt;
  for (; Nest.size() >= 2; Nest.pop_back()) {
    Tests Needed;
    if (std::optional<Slopes> Tilt = leastSlopes(P, Nest, At.Around, Needed))
      return wavefront(P, Nest, At, *Tilt, Needed);
  }
  return std::nullopt;
}

} // namespace accc::schedule
