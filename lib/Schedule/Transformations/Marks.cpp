//===- Marks.cpp - Telling which statement makes an access ----------------===//

#include "Schedule/Transformations/Marks.h"

#include "IR/Build.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

Stmt Marks::around(Body List) {
  // Not folded, or the analysis would take like accesses under two marks for
  // one.
  unsigned Number = size();
  ExprRef Guard =
      std::make_shared<Expr>(Expr{Op::Le, Type::Bool, {i32(0), i32(Number)}});
  Numbers[Guard] = Number;
  return {If{Guard, std::move(List), {}}};
}

std::optional<unsigned> Marks::numberOf(const ExprRef &Guard) const {
  auto Found = Numbers.find(Guard);
  return Found == Numbers.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<unsigned> Marks::numberOf(const Stmt &S) const {
  return S.is<If>() ? numberOf(S.as<If>()->Condition) : std::nullopt;
}

std::optional<unsigned> Marks::numberOf(const Access &A) const {
  for (const ExprRef &Guard : llvm::reverse(A.Reach.Guards))
    if (std::optional<unsigned> Number = numberOf(Guard))
      return Number;
  return std::nullopt;
}

} // namespace accc::schedule
