//===- Agreement.cpp - Stores that meet, but with one value ---------------===//

#include "Schedule/Transformations/Agreement.h"

#include "Analysis/Knowledge.h"
#include "Analysis/Liveness.h"
#include "Analysis/Slice.h"

#include "llvm/ADT/SetOperations.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static bool storesTo(const Stmt &S, const ArraySet &Arrays) {
  return S.is<Store>() && Arrays.contains(S.as<Store>()->Place->Memory);
}

void dropStores(Body &List, const ArraySet &Arrays) {
  eraseStmts(List, [&](const Stmt &S) { return storesTo(S, Arrays); });
}

/// The operand of \p E that lies where \p Pattern has \p Counter, or null.
static ExprRef standInFor(const Var *Counter, const ExprRef &Pattern,
                          const ExprRef &E) {
  if (asVar(Pattern) == Counter)
    return E->Ty == Counter->Ty ? E : nullptr;
  if (Pattern->Ops.size() == E->Ops.size())
    for (auto [Own, Other] : llvm::zip(Pattern->Ops, E->Ops))
      if (ExprRef Found = standInFor(Counter, Own, Other))
        return Found;
  return nullptr;
}

std::optional<std::vector<Reread>> findRereads(const For &Loop,
                                               const Array *Memory) {
  const VarSet Assigned = Knowledge::Scope(Loop.Stmts).Vars;
  std::vector<Access> Fills;
  std::vector<Reread> Found;
  for (const Access &A : accessesOf(Loop.Stmts, Memory)) {
    if (A.Writes) {
      if (A.Reach.Certain && A.Reach.Guards.empty() &&
          A.Reach.Loops.size() == 1 &&
          llvm::none_of(
              std::array{A.Place, A.Reach.Loops[0].Begin, A.Reach.Loops[0].End},
              [&](const ExprRef &E) { return mentions(E, Assigned); }))
        Fills.push_back(A);
      continue;
    }
    auto Covers = [&](const Access &Fill) {
      const LoopRange &Range = Fill.Reach.Loops[0];
      if (Fill.Item == A.Item)
        return same(Fill.Place, A.Place) && mentions(A.Place, Range.Counter);
      ExprRef Step = standInFor(Range.Counter, Fill.Place, A.Place);
      if (!Step ||
          !same(substitute(Fill.Place, {{Range.Counter, Step}}), A.Place))
        return false;
      Found.push_back(
          {A.Place, wide(Step), wide(Range.Begin), wide(Range.End)});
      return true;
    };
    if (llvm::none_of(Fills, Covers))
      return std::nullopt;
  }
  return Found;
}

ExprRef storeAhead(Builder &Out, const Stmt &Loop, const ArraySet &Arrays,
                   const ExprRef &Allowed) {
  // An error branch may be what keeps a subscript in range.
  Body Stores = withoutLines(sliceFor(Loop, {}, [&](const Stmt &S) {
    return storesTo(S, Arrays) || S.is<Trap>();
  }));
  ArraySet Read;
  forEachRead(Stores, [&](const ExprRef &Load) { Read.insert(Load->Memory); });
  if (llvm::set_intersects(Read, arraysWritten(Loop)) ||
      llvm::set_intersects(exposedIn(Loop), varsWritten(Stores)))
    return nullptr;
  Stores.front().Where = Loop.Where;
  Stores.front().as<For>()->Hints = {};

  const Var *Differ = Out.variable("stores_differ", i32(0));
  Body Compares = Stores;
  replaceStmts(Compares, [&](Stmt &S) {
    if (const auto *Write = S.as<Store>()) {
      ExprRef Differs = ne(toWord(Write->Place), toWord(Write->Value));
      S.Node = Assign{Differ, maxOf(use(Differ), cast(Type::I32, Differs))};
    }
    return Body{std::move(S)};
  });
  // Any order will do, since the comparison follows.
  Stores.front().as<For>()->Hints.Independent = true;
  Out.when(Allowed, [&] {
    for (Body *Pass : {&Stores, &Compares}) {
      renewCounters(*Pass, Out.Names);
      Out.append(*Pass);
    }
  });
  return both(Allowed, eq(use(Differ), i32(0)));
}

} // namespace accc::schedule
