//===- ScanLoops.cpp - Loops with running totals --------------------------===//

#include "Schedule/Loops/ScanLoops.h"

#include "Analysis/Slice.h"
#include "IR/Build.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Whether \p Loop only appends to \p Memory, as in `out[count++] = ..`:
/// one store, at a counter that goes up in the same body.
static bool appendsTo(const For &Loop, const Array *Memory,
                      const LoopScalars &Scalars) {
  Stmts List = Loop.Stmts;
  std::vector<Access> Accesses = accessesOf(List, Memory);
  if (Accesses.size() != 1 || Accesses[0].Place->Ops.size() != 1)
    return false;
  const ExprRef &Place = Accesses[0].Place;
  VarSet Written = varsWritten(List);
  Written.insert(Loop.Counter);
  bool Found = false;
  auto Inspect = [&](Stmts Inner) {
    auto *Store = llvm::find_if(
        Inner, [&](auto &S) { return placeWrittenBy(S) == Place; });
    if (Store == Inner.end() || leaves(Inner))
      return;
    // `t = count; count += 1; out[t] = ..` is the same append.
    ExprRef Offset = Place->Ops[0];
    for (const Stmt &S : llvm::reverse(llvm::make_range(Inner.begin(), Store)))
      if (const auto *Set = S.as<Assign>())
        Offset = substitute(Offset, {{Set->Target, Set->Value}});
      else if (mentions(Offset, varsWritten(S)))
        return;
    for (const Reduction &Scan : Scalars.Scans) {
      const Var *Count = Scan.Variable;
      auto Steps = [&](const Stmt &S) {
        const auto *Set = S.as<Assign>();
        if (!Set || Set->Target != Count)
          return false;
        // Each step must carry the place past what was stored.
        auto Bits = [&](const ExprRef &E) {
          bool Wraps = E->Kind == Op::Cast && !isFloat(E->Ty) &&
                       !isFloat(E->Ops[0]->Ty) &&
                       sizeOf(E->Ops[0]->Ty) == sizeOf(E->Ty);
          return Wraps ? E->Ops[0] : E;
        };
        ExprRef Sum = Bits(Set->Value);
        int64_t Step = Sum->Kind == Op::Add && asVar(Bits(Sum->Ops[0])) == Count
                           ? asInt(Sum->Ops[1]).value_or(0)
                           : 0;
        return Step > 0 && Step <= INT32_MAX && sizeOf(Count->Ty) >= 4 &&
               std::abs(constantSlope(Offset, Count).value_or(0)) * Step >=
                   sizeOf(Place->Ty);
      };
      Written.remove(Count);
      Found |= !mentions(Offset, Written) && !readsMemory(Offset) &&
               llvm::any_of(Inner, Steps) && !anyStmt(List, [&](const Stmt &S) {
                 return varSetBy(S) == Count &&
                        (!Steps(S) || &S < Inner.begin() || &S >= Inner.end());
               });
      Written.insert(Count);
    }
  };
  Inspect(List);
  forEachStmt(List, [&](const Stmt &S) {
    for (const Body *Inner : bodiesOf(S))
      Inspect(*Inner);
  });
  return Found;
}

/// The same for `for j in [0, length): out[count + j] = ..; count += length`.
static bool appendsRuns(const For &Loop, const Array *Memory,
                        const LoopScalars &Scalars) {
  std::vector<Access> Uses = accessesOf(Loop.Stmts, Memory);
  const Access &Write = Uses[0];
  if (Uses.size() != 1 || Write.Reach.Loops.size() != 1 ||
      Write.Place->Ops.size() != 1 || readsMemory(Write.offset()))
    return false;
  const LoopRange &Run = Write.Reach.Loops[0];
  ExprRef Length = Run.End - Run.Begin;
  std::optional<int64_t> Slope = constantSlope(Write.offset(), Run.Counter);
  Knowledge::Scope Changing(Loop.Stmts);
  if (Slope < Write.bytes() || asInt(Run.Begin) != 0 ||
      Changing.changes(Length))
    return false;
  return llvm::any_of(Scalars.Scans, [&](const Reduction &Scan) {
    const Var *Count = Scan.Variable;
    auto Sets = [&](const Stmt &S) { return varsWritten(S).contains(Count); };
    auto Step = llvm::find_if(Loop.Stmts, Sets);
    VarSet Others = Changing.Vars;
    Others.remove(Count);
    return llvm::count_if(Loop.Stmts, Sets) == 1 && Step->is<Assign>() &&
           Step > Loop.Stmts.begin() + Write.Item && sizeOf(Count->Ty) >= 4 &&
           same(Step->as<Assign>()->Value,
                use(Count) +
                    cast(Count->Ty, maxOf(Length, constant(Length->Ty, 0)))) &&
           constantSlope(Write.offset(), Count) == Slope &&
           !mentions(Write.offset(), Others);
  });
}

std::optional<Nest> findScan(Planner &P, const Stmt &S, const Position &At) {
  const For &Loop = *S.as<For>();
  Verdict V = P.judge(S, At);
  if (V.Forbidden || V.Scalars.Scans.empty() || !V.Scalars.Carried.empty() ||
      contains<Trap>(S) || contains<Atomic>(S) || !arraysDeclared(S).empty() ||
      llvm::any_of(exprsOf(S), readsMemory))
    return std::nullopt;
  for (const Dependence &Dep : V.Dependences)
    if (mentions(Dep.First.offset(), Loop.Counter) ||
        !(appendsTo(Loop, Dep.memory(), V.Scalars) ||
          appendsRuns(Loop, Dep.memory(), V.Scalars)))
      return std::nullopt;

  // The first pass runs before any store, and with no running value known.
  VarSet Running;
  for (const Reduction &Scan : V.Scalars.Scans)
    Running.insert(Scan.Variable);
  For FirstPass = {Loop.Counter, Loop.Begin, Loop.End,
                   sliceFor(Loop.Stmts, Running)};
  LoopScalars Alone = scalarsOf(FirstPass, {}, true);
  if (!Alone.Scans.empty() || !Alone.Carried.empty())
    return std::nullopt;
  ArraySet Read = arraysUsed(FirstPass.Stmts);
  for (const Array *Memory : arraysWritten(S)) {
    // An element may be overwritten once the pass has read it for the last
    // time.
    bool Stored = false;
    for (const Access &A : accessesOf(Loop.Stmts)) {
      if (A.memory() == Memory && Read.contains(Memory) &&
          (A.Reach.Repeats || (Stored && !A.Writes)))
        return std::nullopt;
      Stored |= A.memory() == Memory && A.Writes;
    }
  }

  Nest N = {.Source = {S},
            .At = At,
            .Point = Loop.Stmts,
            .AtPoint = At.into(S),
            .Reductions = V.Scalars.Reductions,
            .Scans = V.Scalars.Scans};
  N.Band.push_back({Loop.Counter, Loop.Begin, Loop.End,
                    tripsBetween(Loop.Begin, Loop.End), Loop.Hints});
  N.Band[0].Merged.insert(Loop.Counter);
  N.Owed = {V.Owed.Tests, true};
  return N;
}

} // namespace accc::schedule
