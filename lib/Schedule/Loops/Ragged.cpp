//===- Ragged.cpp - Rows of unequal length, one after another -------------===//

#include "Schedule/Loops/Ragged.h"

#include "IR/Links.h"
#include "Schedule/Builder.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Tries each parity of each of its factors.
static bool isAlwaysEven(const Polynomial &Value) {
  constexpr size_t MaxFactors = 8;
  Factors All;
  auto IndexOf = [&](const ExprRef &Factor) {
    return llvm::find_if(All,
                         [&](auto &Other) { return same(Other, Factor); }) -
           All.begin();
  };
  for (const Term &T : Value.terms())
    for (const ExprRef &Factor : T.Product)
      if (IndexOf(Factor) == std::ssize(All))
        All.push_back(Factor);
  if (All.size() > MaxFactors)
    return false;
  for (unsigned Odd = 0; Odd < 1U << All.size(); ++Odd)
    if (llvm::count_if(Value.terms(),
                       [&](const Term &T) {
                         return T.Coefficient % 2 &&
                                llvm::all_of(T.Product, [&](auto &Factor) {
                                  return Odd >> IndexOf(Factor) & 1;
                                });
                       }) %
        2)
      return false;
  return true;
}

/// The q of a \p Factor that is exactly q / 2.
static std::optional<Polynomial> halvedIn(ExprRef Factor) {
  if (Factor->Kind == Op::Cast && Factor->Ops[0]->Ty == Type::I32)
    Factor = Factor->Ops[0];
  bool Halves = (Factor->Kind == Op::Div && asInt(Factor->Ops[1]) == 2) ||
                (Factor->Kind == Op::Shr && asInt(Factor->Ops[1]) == 1);
  if (!Halves || !isSigned(Factor->Ty))
    return std::nullopt;
  Polynomial Whole(Factor->Ops[0]);
  return isAlwaysEven(Whole) ? std::optional(Whole) : std::nullopt;
}

/// Twice \p E, with triangular numbers multiplied out.
static Polynomial doubled(const ExprRef &E) {
  Polynomial Result, Plain(E);
  for (const Term &T : Plain.terms()) {
    Term Rest = {2 * T.Coefficient, T.Product};
    auto *Half = llvm::find_if(
        Rest.Product, [](const ExprRef &F) { return halvedIn(F).has_value(); });
    if (Half == Rest.Product.end()) {
      Result.add(Rest);
      continue;
    }
    Polynomial Whole = *halvedIn(*Half);
    Rest.Product.erase(Half);
    Result = Result + Whole * Term{T.Coefficient, Rest.Product};
  }
  return Result;
}

ExprRef inNext(const ExprRef &E, const For &Loop) {
  return substitute(E, {{Loop.Counter, use(Loop.Counter) + 1}});
}

bool keepsToItsRow(Planner &P, const For &Loop, const Array *Memory,
                   const ExprRef &Given) {
  Knowledge::Scope Changing(Loop.Stmts);
  std::vector<Access> Uses = accessesOf(Loop.Stmts, Memory);
  if (isScattered(Memory) || Uses.empty())
    return false;
  ExprRef Start = Uses[0].offset();
  for (const LoopRange &Inner : llvm::reverse(Uses[0].Reach.Loops))
    Start = substitute(Start, {{Inner.Counter, Inner.Begin}});
  // The solver has seen to affine starts.
  if (Changing.changes(Start) || Polynomial(Start).slope(Loop.Counter))
    return false;

  Conditions InLoop = Path().inside(Loop).conditions();
  auto Holds = [&](const ExprRef &Low, const ExprRef &High, Conditions Where) {
    for (const ExprRef &Condition : InLoop)
      Where.push_back(Condition);
    llvm::erase_if(Where, [&](auto &E) { return Changing.changes(E); });
    Where.push_back(lt((doubled(High) - doubled(Low)).toExpr(), i64(0)));
    return !P.Known.solver().mayHold(Where);
  };
  ExprRef Next = inNext(Start, Loop);
  return Holds(Start, Next, {Given}) &&
         llvm::all_of(Uses, [&](const Access &A) {
           return !Changing.changes(A.offset()) &&
                  Holds(Start, A.offset(), A.Reach.conditions()) &&
                  Holds(A.offset() + A.bytes(), Next, A.Reach.conditions());
         });
}

} // namespace accc::schedule
