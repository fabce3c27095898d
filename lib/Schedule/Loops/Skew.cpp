//===- Skew.cpp - Wavefronts ----------------------------------------------===//
//
//   for i:                         for w:
//     for j: S(i, j)        =>       for i, in parallel: S(i, w - slope * i)
//
//===----------------------------------------------------------------------===//

#include "Schedule/Loops/Nest.h"

#include "Schedule/Emitter.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A nine-point stencil needs 2.
constexpr int64_t MaxSlope = 2;

/// Whether all that a later row depends on lies on an earlier diagonal.
static bool respects(Planner &P, const Stmt &S, const Path &Around,
                     const Var *Row, const Var *Column, int64_t Slope,
                     Tests &Needed) {
  auto Diagonal = [&](const Var *I, const Var *J) {
    return wide(use(I)) * Slope + wide(use(J));
  };
  const Var *LaterRow = P.Known.twinOf(Row);
  ExprRef Overtakes = both(
      lt(use(Row), use(LaterRow)),
      le(Diagonal(LaterRow, P.Known.twinOf(Column)), Diagonal(Row, Column)));
  ArraySet Own = arraysDeclared(S);
  Tests Mine;
  if (!Dependences(P.Known, S, Around)
           .find(
               [&](const Access &A, const Access &) {
                 return Own.contains(A.memory()) ? nullptr : Overtakes;
               },
               Mine)
           .empty())
    return false;
  addTests(Needed, Mine);
  return true;
}

std::optional<Stmt> skew(Planner &P, const Stmt &S, const Site &At,
                         Tests &Needed) {
  const For &Outer = *S.as<For>();
  const For *Inner =
      Outer.Stmts.size() == 1 ? Outer.Stmts[0].as<For>() : nullptr;
  if (!Inner || isKeptSequential(*Inner) || contains<Atomic>(S) ||
      llvm::any_of(exprsOf(S), readsMemory) ||
      llvm::any_of(exprsOf(Outer.Stmts[0]), readsMemory))
    return std::nullopt;
  Verdict V = P.judge(S, At);
  std::optional<int64_t> BeginSlope =
                             constantSlope(Inner->Begin, Outer.Counter),
                         EndSlope = constantSlope(Inner->End, Outer.Counter);
  if (V.Forbidden || !V.Scalars.Carried.empty() || !V.Scalars.Scans.empty() ||
      V.Scalars.needsOrder() || !BeginSlope || !EndSlope)
    return std::nullopt;
  // No value may pass along a row in a variable either.
  LoopScalars Along = scalarsOf(*Inner, At.into(S).Live, P.Opts.ReorderFloats);
  if (!Along.Carried.empty() || Along.needsOrder())
    return std::nullopt;

  for (int64_t Slope = 1; Slope <= MaxSlope; ++Slope) {
    if (!respects(P, S, At.Around, Outer.Counter, Inner->Counter, Slope,
                  Needed))
      continue;
    LoopRange Rows = {Outer.Counter, Outer.Begin, Outer.End};
    ExprRef Shift = wide(use(Outer.Counter)) * Slope;
    const Var *Wave = P.R.Names.makeVar("wave", Type::I64);
    ExprRef Column = cast(Inner->Counter->Ty, use(Wave) - Shift);
    Body Point = Inner->Stmts;
    substitute(Point, {{Inner->Counter, Column}});
    ExprRef Inside = both(le(wide(Inner->Begin), use(Wave) - Shift),
                          lt(use(Wave) - Shift, wide(Inner->End)));
    For Front = {Outer.Counter,
                 Outer.Begin,
                 Outer.End,
                 {{If{Inside, std::move(Point), {}}}},
                 {.Independent = true}};
    For Waves = {Wave,
                 extreme(Shift + wide(Inner->Begin), Rows, false),
                 extreme(Shift + wide(Inner->End), Rows, true),
                 {{std::move(Front), S.Where}},
                 {.Seq = true}};
    return Stmt{std::move(Waves), Outer.Stmts[0].Where};
  }
  return std::nullopt;
}

} // namespace accc::schedule
