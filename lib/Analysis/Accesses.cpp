//===- Accesses.cpp - Where and when memory is touched --------------------===//

#include "Analysis/Accesses.h"

#include "Analysis/Updates.h"
#include "IR/Intrinsics.h"
#include "IR/Parts.h"
#include "IR/Sorts.h"

#include "llvm/ADT/STLExtras.h"

using namespace accc::ir;

namespace accc::analysis {

/// Under a long chain of cases, only the first and last guards reach the
/// solver.
constexpr size_t GuardsAtEachEnd = 6;

Path Path::inside(const For &Loop) const {
  Path Inner = *this;
  Inner.Loops.push_back({Loop.Counter, Loop.Begin, Loop.End});
  Inner.Certain &= !leaves(Loop.Stmts);
  Inner.Repeats = true;
  return Inner;
}

Path Path::under(const ExprRef &Guard) const {
  Path Inner = *this;
  Inner.Guards.push_back(Guard);
  Inner.Certain &= Inner.Guards.size() <= 2 * GuardsAtEachEnd;
  return Inner;
}

Path Path::into(const Stmt &S, unsigned Index) const {
  if (const auto *Loop = S.as<For>())
    return inside(*Loop);
  if (const auto *Branch = S.as<If>())
    return under(Index == 0 ? Branch->Condition : negate(Branch->Condition));
  Path Inner = *this;
  Inner.Certain &= !S.is<While>();
  Inner.Repeats |= S.is<While>();
  return Inner;
}

Conditions Path::conditions() const {
  Conditions All;
  for (const LoopRange &Loop : Loops) {
    All.push_back(le(Loop.Begin, use(Loop.Counter)));
    All.push_back(lt(use(Loop.Counter), Loop.End));
  }
  for (auto [Index, Guard] : llvm::enumerate(Guards))
    if (Index < GuardsAtEachEnd || Guards.size() - Index <= GuardsAtEachEnd)
      All.push_back(Guard);
  return All;
}

bool Access::commutesWith(const Access &Other) const {
  return Commutes && same(Commutes, Other.Commutes);
}

/// Access::Commutes for \p S, which is among \p All.
static ExprRef commutingMark(const Stmt &S, Stmts All) {
  const auto *Step = S.as<Atomic>();
  if (!Step || !Step->Value || anyStmt(All, [&](const Stmt &Other) {
        return varSetBy(Other) != Step->Old &&
               llvm::any_of(exprsOf(Other),
                            [&](auto &E) { return mentions(E, Step->Old); });
      }))
    return nullptr;
  Type Ty = Step->Old->Ty;
  if (std::optional<Update> Kind = matchUpdate(Step->Value, use(Step->Old)))
    // A floating product may leave its range in one order alone.
    return isFloat(Ty) && Kind->Operator == ReductionOp::Mul
               ? nullptr
               : call(Ty, Intrinsic::AnyUpdate,
                      {i32(static_cast<int>(Kind->Operator))});
  // Any one function of the old value alone commutes with itself.
  ExprRef Function =
      substitute(Step->Value, {{Step->Old, call(Ty, Intrinsic::OldValue)}});
  return anyNode(Function, [](auto &E) { return E.Variable || E.Memory; })
             ? nullptr
             : Function;
}

namespace {

class Collector {
public:
  explicit Collector(Stmts All) : All(All) {}

  std::vector<Access> Found;

  void list(Stmts List, Path Reach, bool Top) {
    for (auto [Index, S] : llvm::enumerate(List)) {
      if (Top)
        Item = Index;
      stmt(S, Reach);
      // What follows `if (c) <jump>` runs only where c is false.
      const auto *Branch = S.as<If>();
      if (Branch && !Branch->Then.empty() &&
          (Branch->Then.back().is<Trap>() || Branch->Then.back().is<Leave>()))
        Reach = Reach.under(negate(Branch->Condition));
      Reach.Certain &= !leaves(S);
    }
  }

private:
  void stmt(const Stmt &S, const Path &Reach) {
    if (S.is<Sort>())
      return stmt(loopOverKeys(S), Reach);
    Where = S.Where;
    ExprRef Place = placeWrittenBy(S), Mark = commutingMark(S, All);
    if (const auto *Write = S.as<Store>()) {
      for (const ExprRef &Operand : Place->Ops)
        reads(Operand, Reach);
      reads(Write->Value, Reach);
    } else {
      ExprRef OfPlace = Mark;
      for (const ExprRef &E : exprsOf(S))
        reads(E, S.is<While>() ? Reach.into(S, 0) : Reach,
              std::exchange(OfPlace, nullptr));
    }
    if (Place)
      add(Place, true, Mark, Reach);
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      list(*Inner, Reach.into(S, Index), false);
  }

  void reads(const ExprRef &E, const Path &Reach,
             const ExprRef &Mark = nullptr) {
    for (auto [Index, Operand] : llvm::enumerate(E->Ops)) {
      ExprRef Guard = guardOfOperand(E, Index);
      if (!Guard)
        reads(Operand, Reach);
      else if (readsMemory(Operand))
        reads(Operand, Reach.under(Guard));
    }
    if (E->Kind == Op::Load)
      add(E, false, Mark, Reach);
  }

  void add(const ExprRef &Place, bool Writes, const ExprRef &Mark,
           const Path &Reach) {
    if (Place->Memory)
      Found.push_back({Place, Writes, Mark, Reach, Item, Where});
  }

  Stmts All;
  unsigned Item = 0;
  Location Where;
};

} // namespace

std::vector<Access> accessesOf(Stmts List) {
  Collector Accesses(List);
  Accesses.list(List, {}, true);
  return std::move(Accesses.Found);
}

std::vector<Access> accessesOf(Stmts List, const Array *Memory) {
  std::vector<Access> All = accessesOf(List);
  llvm::erase_if(All, [&](const Access &A) { return A.memory() != Memory; });
  return All;
}

bool hasEffects(Stmts List) {
  return anyStmt(
      List, [](const Stmt &S) { return placeAccessedBy(S) || S.is<Effect>(); });
}

ArraySet arraysDeclared(Stmts List) {
  ArraySet Arrays;
  forEachStmt(List, [&](const Stmt &S) {
    if (const auto *Fresh = S.as<Declare>(); Fresh && Fresh->Memory)
      Arrays.insert(Fresh->Memory);
  });
  return Arrays;
}

} // namespace accc::analysis
