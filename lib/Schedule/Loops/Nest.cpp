//===- Nest.cpp - Statements as a band of parallel loops ------------------===//

#include "Schedule/Loops/Nest.h"

#include "IR/Build.h"
#include "IR/Edit.h"
#include "IR/Links.h"
#include "Schedule/Loops/TeamLevels.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static bool anyRounds(llvm::ArrayRef<Reduction> Sums) {
  return llvm::any_of(Sums, std::mem_fn(&Reduction::rounds));
}

bool Nest::roundsByCut() const {
  return anyRounds(Reductions) || anyRounds(Scans);
}

bool Nest::sumsFloats() const {
  return roundsByCut() ||
         llvm::any_of(llvm::make_second_range(TeamLoops), anyRounds);
}

ArraySet Nest::roundedUpdates() const {
  ArraySet Rounded;
  for (const Access &A : accessesOf(Point))
    if (Updates.contains(A.memory()) &&
        Updates.lookup(A.memory()).rounds(A.Place->Ty))
      Rounded.insert(A.memory());
  return Rounded;
}

bool Nest::needsOrder() const { return LoopScalars{Reductions}.needsOrder(); }

bool Nest::isRectangular(const Dim &D) const {
  return llvm::none_of(Band, [&](const Dim &Outer) {
    return mentions(D.Begin, Outer.Counter) || mentions(D.End, Outer.Counter);
  });
}

ExprRef Nest::countOf(const Dim &D) const {
  // From LONG_MAX to LONG_MIN, the Extent wraps.
  if (D.Counter->Ty == Type::I64 && asInt(D.Begin) != 0 && isRectangular(D))
    return select(lt(D.Begin, D.End), D.Extent, i64(0));
  return maxOf(D.Extent, i64(0));
}

VarSet parallelLoopsOf(const Nest &N) {
  VarSet Counters;
  for (const Dim &D : N.Band)
    Counters.set_union(D.Merged);
  Counters.insert_range(llvm::make_first_range(N.TeamLoops));
  Counters.set_union(innerLevelsOf(N));
  return Counters;
}

bool readsRows(const ExprRef &E) {
  return anyNode(E, [](const Expr &Node) {
    return Node.Memory && isScattered(Node.Memory);
  });
}

void confine(Body &List, const Dim &D, const ExprRef &From, const ExprRef &To) {
  replaceStmts(List, [&](Stmt &S) {
    if (auto *Loop = S.as<For>(); Loop && D.Merged.contains(Loop->Counter)) {
      Loop->Begin =
          same(Loop->Begin, D.Begin) ? From : maxOf(Loop->Begin, From);
      Loop->End = same(Loop->End, D.End) ? To : minOf(Loop->End, To);
    }
    return Body{std::move(S)};
  });
}

} // namespace accc::schedule
