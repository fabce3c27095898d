//===- Nest.cpp - Statements as a band of parallel loops ------------------===//

#include "Schedule/Loops/Nest.h"

#include "IR/Build.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static bool rounds(const Reduction &R) {
  return R.Variable && R.Step.rounds(R.Variable->Ty);
}

bool Nest::roundsByCut() const {
  return llvm::any_of(Reductions, rounds) || llvm::any_of(Scans, rounds);
}

bool Nest::sumsFloats() const {
  return roundsByCut() || llvm::any_of(TeamLoops, [](const auto &Entry) {
           return llvm::any_of(Entry.second, rounds);
         });
}

bool Nest::roundsUpdates() const {
  return anyStmt(Point, [&](const Stmt &S) {
    ExprRef Place = placeWrittenBy(S);
    return Place && Updates.contains(Place->Memory) &&
           Updates.find(Place->Memory)->second.rounds(Place->Ty);
  });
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
  return Counters;
}

bool readsRows(const ExprRef &E) {
  return anyNode(E, [](const Expr &Node) {
    return Node.Memory && Node.Memory->Kind == Storage::Rows;
  });
}

} // namespace accc::schedule
