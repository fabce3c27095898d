//===- Search.cpp - Loops that leave early --------------------------------===//
//
//   while i < n:                first = n
//     if found(i): ..; leave    for t in [i, n), in parallel:
//     i += 1                      if found(t): first = min(first, t)
//                               i = max(i, first - 1)
//
// The loop itself then follows, with two iterations left at most.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Loops/Nest.h"

#include "Analysis/Liveness.h"
#include "Schedule/Emitter.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Makes \p List safe for iterations that the source would never reach.
static bool confine(Body &List) {
  bool Safe = true;
  rewrite(List, [&](const ExprRef &E) {
    if ((E->Kind == Op::Div || E->Kind == Op::Rem) && !isFloat(E->Ty))
      Safe &= asInt(E->Ops[1]) > 0;
    if (E->Kind != Op::Load)
      return E;
    const ExprRef &Bytes = E->Memory->Bytes;
    Safe &= Bytes && E->Ops.size() == 1;
    return Safe ? withOps(E, {maxOf(minOf(E->Ops[0], Bytes - sizeOf(E->Ty)),
                                    i64(0))})
                : E;
  });
  return Safe;
}

/// The `i < n` that \p Condition starts with, or null.
static ExprRef boundIn(ExprRef Condition) {
  while (Condition->Kind == Op::And)
    Condition = Condition->Ops[0];
  return Condition->Kind == Op::Lt && asVar(Condition->Ops[0]) ? Condition
                                                               : nullptr;
}

std::optional<Body> skipAhead(Planner &P, const Stmt &S) {
  const While &Loop = *S.as<While>();
  ExprRef Bound = boundIn(Loop.Condition);
  const Assign *Step =
      Loop.Stmts.empty() ? nullptr : Loop.Stmts.back().as<Assign>();
  if (!Bound || !Step || Loop.Hints.Seq ||
      Step->Target != asVar(Bound->Ops[0]) ||
      !same(Step->Value, Bound->Ops[0] + 1) || sizeOf(Step->Target->Ty) < 4)
    return std::nullopt;
  ExprRef Counter = Bound->Ops[0], End = Bound->Ops[1];
  Type Ty = Counter->Ty == Type::I32 ? Type::I32 : Type::I64;
  const Var *First = P.R.Names.makeVar("first", Ty),
            *At = P.R.Names.makeVar(Step->Target->Name, Ty);
  unsigned Next = P.R.Names.makeLabel();
  Body Stop = {{Assign{First, minOf(use(First), use(At))}}, {Leave{Next}}};

  Body Probe;
  if (Loop.Condition != Bound)
    Probe.push_back({If{negate(Loop.Condition), Stop, {}}});
  for (const Stmt &Part : Stmts(Loop.Stmts).drop_back()) {
    const auto *Branch = Part.as<If>();
    if (Branch && Branch->Else.empty() && !Branch->Then.empty() &&
        Branch->Then.back().is<Leave>())
      Probe.push_back({If{Branch->Condition, Stop, {}}});
    else if (Part.is<Assign>() ||
             (Part.is<Declare>() && Part.as<Declare>()->Variable))
      Probe.push_back(Part);
    else
      return std::nullopt;
  }
  VarSet Own = varsWritten(Probe);
  Own.remove(First);
  if (Own.contains(Step->Target) || mentions(End, varsWritten(S)) ||
      readsMemory(End) || !contains<Leave>(Probe) ||
      arraysUsed(Probe).empty() ||
      llvm::any_of(exposedIn(Probe),
                   [&](auto *V) { return Own.contains(V); }) ||
      !confine(Probe))
    return std::nullopt;
  substitute(Probe, {{Step->Target, cast(Counter->Ty, use(At))}});

  // An unsigned end may lie past every signed one; the loop itself sees to
  // that.
  Emitter Out(P.R.Names);
  Out.define(First, End);
  Out.append(
      Stmt{For{At, cast(Ty, Counter), cast(Ty, End), {{Block{Next, Probe}}}},
           S.Where});
  Out.when(lt(cast(Ty, Counter), use(First)), [&] {
    Out.add(Assign{Step->Target, cast(Counter->Ty, use(First) - 1)});
  });
  return Out.take();
}

} // namespace accc::schedule
