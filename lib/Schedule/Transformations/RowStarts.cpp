//===- RowStarts.cpp - Compressed rows, after a test of their starts ------===//
//
//   for r:                                rise = all(start[r] <= start[r + 1])
//     for k in [start[r], start[r + 1]):  if rise: the loop, in parallel
//       v[k] = ..                    =>   else: the loop, in order
//
//===----------------------------------------------------------------------===//

#include "Schedule/Builder.h"
#include "Schedule/Loops/Ragged.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Where the inner loop of \p S begins, if \p S is sure to read that from
/// memory.
static ExprRef startOfRow(const Stmt &S) {
  if (const auto *Row = S.as<For>())
    return readsMemory(Row->Begin) ? Row->Begin : nullptr;
  // Unsigned bounds are compared first.
  const auto *Branch = S.as<If>();
  if (!Branch || Branch->Then.empty() || Branch->Condition->Kind != Op::Lt)
    return nullptr;
  ExprRef Start = startOfRow(Branch->Then.front());
  return Start && same(Start, cast(Start->Ty, Branch->Condition->Ops[0]))
             ? Start
             : nullptr;
}

std::optional<Candidate> testRowStarts(Planner &P, const Stmt &S,
                                       const Position &At) {
  const For &Loop = *S.as<For>();
  auto Row = llvm::find_if(Loop.Stmts, startOfRow);
  if (Row == Loop.Stmts.end() || contains<Trap>(S))
    return std::nullopt;
  ExprRef Start = startOfRow(*Row);
  ExprRef Rises = le(Start, inNext(Start, Loop));
  Verdict V = P.judge(S, At);
  if (!V.onlyMemoryOrders() || V.Dependences.empty() ||
      Knowledge::Scope(Loop.Stmts).changes(Start) ||
      !llvm::all_of(V.Dependences, [&](const Dependence &Dep) {
        return keepsToItsRow(P, Loop, Dep.memory(), Rises);
      }))
    return std::nullopt;

  Builder Out(P.R.Names);
  const Var *All = Out.variable("starts_rise", i32(1));
  Out.loop(Loop.Counter->Name, Loop.Begin, onePassBefore(Loop.End),
           [&](const ExprRef &I) {
             Out.add(Assign{
                 All, minOf(use(All),
                            cast(Type::I32,
                                 substitute(Rises, {{Loop.Counter, I}})))});
           });
  Candidate New = {.Stmts = {S},
                   .Owed = {V.Owed.Tests, true},
                   .Before = Out.take(),
                   .Holds = ne(use(All), i32(0))};
  New.Before.back().Where = S.Where;
  New.Proved.Parallel.insert(Loop.Counter);
  return New;
}

} // namespace accc::schedule
