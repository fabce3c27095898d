//===- Boxes.cpp - Ranges from the bounds that are stated -----------------===//

#include "Analysis/Boxes.h"

#include "IR/Parts.h"

using namespace accc::ir;
using namespace accc::sym;

namespace accc::analysis {

/// Each doubles the pieces.
constexpr size_t MaxChoices = 2;

static bool addOnce(Conditions &List, const ExprRef &E) {
  if (llvm::any_of(List, [&](const ExprRef &Old) { return same(Old, E); }))
    return false;
  List.push_back(E);
  return true;
}

bool hasManyPieces(const Conditions &Given, IsFixed Fixed) {
  Conditions Choices;
  for (const ExprRef &Condition : Given)
    forEachNode(Condition, [&](const ExprRef &E) {
      if (Choices.size() <= MaxChoices && E->Kind == Op::Select && !Fixed(E))
        addOnce(Choices, E);
    });
  return Choices.size() > MaxChoices;
}

Box::Box(const Conditions &Given, IsFixed Fixed)
    : Fixed(Fixed), Reached(boolean(true)) {
  Conditions Needed;
  auto Need = [&](const ExprRef &Test) {
    if (addOnce(Needed, Test))
      Reached = both(Reached, Test);
  };
  for (const ExprRef &Condition : Given)
    for (const ExprRef &Test :
         conjunctsOf(Condition->Kind == Op::Not ? opposite(Condition->Ops[0])
                                                : Condition))
      Fixed(Test) ? Need(Test) : noteBound(Test);
  for (const Side &Each : Sides)
    if (Each.Min && Each.Max)
      Need(atMost(Each.Min, Each.Max));
}

void Box::noteBound(const ExprRef &Test) {
  if ((Test->Kind != Op::Lt && Test->Kind != Op::Le) ||
      !isSigned(Test->Ops[0]->Ty))
    return;
  // The expanded form takes for exact what the unsigned may wrap.
  if (anyNode(Test, [](const Expr &Node) { return Node.Ty == Type::U64; }))
    return;
  Polynomial Slack = Polynomial(Test->Ops[1]) - Polynomial(Test->Ops[0]);
  Slack.add({Test->Kind == Op::Lt ? -1 : 0, {}});
  std::vector<Term> Varying;
  llvm::copy_if(Slack.terms(), std::back_inserter(Varying),
                [&](const Term &T) { return !llvm::all_of(T.Product, Fixed); });
  if (Varying.size() != 1 || Varying[0].Product.size() != 1 ||
      std::abs(Varying[0].Coefficient) != 1)
    return;
  const Term &Own = Varying[0];
  Slack.remove(Own.Product);
  auto It = llvm::find_if(
      Sides, [&](const Side &Old) { return same(Old.Value, Own.atom()); });
  Side &Bounds = It == Sides.end() ? Sides.emplace_back(Own.atom()) : *It;
  bool IsLower = Own.Coefficient > 0;
  ExprRef New = (IsLower ? Polynomial() - Slack : Slack).toExpr();
  ExprRef &Old = IsLower ? Bounds.Min : Bounds.Max;
  Old = !Old || same(Old, New) ? New
        : IsLower              ? maxOf(Old, New)
                               : minOf(Old, New);
}

std::optional<Interval> Box::rangeOf(const Polynomial &P) const {
  Interval Range = {i64(0), i64(0), Reached, false};
  for (const Term &T : P.terms()) {
    if (llvm::all_of(T.Product, Fixed)) {
      Range.Min = Range.Min + T.toExpr();
      Range.Max = Range.Max + T.toExpr();
      continue;
    }
    auto It = llvm::find_if(
        Sides, [&](const Side &Each) { return same(Each.Value, T.atom()); });
    if (T.Product.size() > 1 || It == Sides.end() || !It->Min || !It->Max)
      return std::nullopt;
    bool Rises = T.Coefficient > 0;
    Range.Min = Range.Min + (Rises ? It->Min : It->Max) * T.Coefficient;
    Range.Max = Range.Max + (Rises ? It->Max : It->Min) * T.Coefficient;
  }
  Range.Min = expanded(Range.Min);
  Range.Max = expanded(Range.Max);
  return Range;
}

} // namespace accc::analysis
