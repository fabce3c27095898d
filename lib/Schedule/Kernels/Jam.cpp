//===- Jam.cpp - Several points in one loop -------------------------------===//

#include "Schedule/Kernels/Jam.h"

#include "Analysis/Liveness.h"
#include "Symbolic/Polynomial.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Beyond these, the copies would crowd the registers.
constexpr size_t MaxSums = 4, MaxOwnValues = 12;

/// Whether half of what \p Loop reads anew in each iteration is free of \p Own.
static bool sharesReads(const For &Loop, const VarSet &Own) {
  int64_t Shared = 0, Other = 0;
  VarSet Moving = varsWritten(Loop.Stmts);
  Moving.insert(Loop.Counter);
  forEachRead(Loop.Stmts, [&](const ExprRef &Read) {
    if (mentions(Read, Moving))
      ++(mentions(Read, Own) ? Other : Shared);
  });
  return Shared > 0 && Shared >= Other;
}

std::optional<Nest> jamPoints(ProgramWriter &W, const Nest &N, size_t X) {
  const auto &[Counter, Sums] = *N.TeamLoops.begin();
  auto Found = llvm::find_if(
      N.Point, [&](const Stmt &S) { return varSetBy(S) == Counter; });
  if (Found == N.Point.end())
    return std::nullopt;
  const For &Loop = *Found->as<For>();
  const Dim &D = N.Band[X];
  VarSet Own = varsWritten(N.Point);
  Own.remove(Counter);
  Own.insert(D.Counter);
  VarSet Held = exposedIn(Loop.Stmts);
  Held.remove_if([&](const Var *V) { return !Own.contains(V); });
  if (!llvm::all_of(N.Band,
                    [&](auto &Each) { return N.isRectangular(Each); }) ||
      readsMemory(D.Begin) || readsMemory(D.End) || mentions(Loop.Begin, Own) ||
      mentions(Loop.End, Own) || readsMemory(Loop.Begin) ||
      readsMemory(Loop.End) || Sums.size() > MaxSums ||
      Held.size() > MaxOwnValues || LoopScalars{Sums}.needsOrder() ||
      contains<For>(Loop.Stmts) ||
      llvm::any_of(
          exposedIn(N.Point),
          [&](auto *V) { return V != D.Counter && Own.contains(V); }) ||
      !sharesReads(Loop, Own))
    return std::nullopt;

  Symbols &Names = W.P.R.Names;
  Nest Joint = N;
  Dim &Coarse = Joint.Band[X];
  Coarse.Counter = Names.makeVar(D.Counter->Name + "_jam", Type::I64);
  Coarse.Begin = i64(0);
  Coarse.End = Coarse.Extent =
      expanded(ceilDiv(N.countOf(D), i64(JammedPoints)));
  std::vector<Reduction> &JointSums = Joint.TeamLoops[Counter];
  JointSums.clear();
  Builder Before(Names), After(Names);
  For JointLoop = {Counter, Loop.Begin, Loop.End, {}, Loop.Hints};
  size_t Position = Found - N.Point.begin();
  for (int64_t Step = 0; Step < JammedPoints; ++Step) {
    Body Copy = N.Point;
    Substitution Fresh = renewVars(Copy, Own, Names);
    ExprRef At = wide(D.Begin) + use(Coarse.Counter) * JammedPoints + Step;
    // Past the end, a copy repeats the last point, and stores nothing.
    Before.define(asVar(Fresh[D.Counter]), minOf(At, wide(D.End) - 1));
    Before.append(Stmts(Copy).take_front(Position));
    append(JointLoop.Stmts, Copy[Position].as<For>()->Stmts);
    After.when(lt(At, wide(D.End)),
               [&] { After.append(Stmts(Copy).drop_front(Position + 1)); });
    for (Reduction Sum : Sums) {
      Sum.Variable = asVar(Fresh[Sum.Variable]);
      JointSums.push_back(Sum);
    }
  }
  Before.add(std::move(JointLoop));
  Before.append(After.take());
  Joint.Point = Before.take();
  return Joint;
}

} // namespace accc::schedule
