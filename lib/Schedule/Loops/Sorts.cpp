//===- Sorts.cpp - Merge sorts that may be radix sorts --------------------===//

#include "Schedule/Loops/Sorts.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "Schedule/Builder.h"

using namespace accc::ir;

namespace accc::schedule {

static const Var *widthOf(const While &Loop) {
  return Loop.Condition->Kind == Op::Lt ? asVar(Loop.Condition->Ops[0])
                                        : nullptr;
}

/// The report is to show one loop for a sort: its first pass.
static void hideLoops(Stmt &Sort) {
  Location Where = std::exchange(Sort.Where, {});
  Body &Passes = Sort.as<While>()->Stmts;
  Passes = withoutLines(std::move(Passes));
  Passes.front().Where = Where;
}

Facts takeSortMarks(Planner &P) {
  Facts Marked;
  auto IsMark = [](const Stmt &S) {
    return asEffect(S, Intrinsic::SortMark) != nullptr;
  };
  replaceStmts(P.R.Stmts, [&](Stmt &S) {
    auto *Loop = S.as<While>();
    if (Loop && llvm::any_of(Loop->Stmts, IsMark)) {
      bool Ascends =
          llvm::find_if(Loop->Stmts, IsMark)->as<Effect>()->Text == "ascending";
      if (const Var *Width = widthOf(*Loop))
        Marked.Sorts[Width] =
            Ascends ? SortOrder::Ascending : SortOrder::Descending;
      llvm::erase_if(Loop->Stmts, IsMark);
      hideLoops(S);
    }
    return Body{std::move(S)};
  });
  return Marked;
}

/// Whether \p Pass ends by moving its own element, in one piece.
static bool movesOneKey(const Stmt &Pass) {
  const auto *Loop = Pass.as<For>();
  const Store *Move =
      Loop && !Loop->Stmts.empty() ? Loop->Stmts.back().as<Store>() : nullptr;
  return Move && Move->Value->Kind == Op::Load && asInt(Loop->Begin) == 0 &&
         !mentions(Move->Value, varsWritten(Loop->Stmts));
}

std::optional<Nest> findSort(const Planner &P, const Stmt &S,
                             const Position &At) {
  const auto *Loop = S.as<While>();
  SortOrder Order =
      Loop ? At.Given.Sorts.lookup(widthOf(*Loop)) : SortOrder::None;
  if (Order == SortOrder::None || P.R.Kind == ConstructKind::Serial ||
      Loop->Stmts.size() != 3 || contains<Trap>(S) ||
      !llvm::all_of(Stmts(Loop->Stmts).drop_back(), movesOneKey))
    return std::nullopt;
  Nest N = {.Source = Stmts(Loop->Stmts).drop_back().vec(), .At = At};
  const For &Pass = *N.Source.front().as<For>();
  N.Band = {{Pass.Counter, Pass.Begin, Pass.End, wide(Pass.End), Pass.Hints}};
  N.Band[0].Merged.insert(Pass.Counter);
  N.Sorts = Order;
  N.Notes = {msg::RadixSort()};
  return N;
}

ExprRef keyOfPass(const Stmt &Pass, const ExprRef &Index) {
  const For &Loop = *Pass.as<For>();
  return substitute(Loop.Stmts.back().as<Store>()->Value,
                    {{Loop.Counter, cast(Loop.Counter->Ty, Index)}});
}

} // namespace accc::schedule
