//===- Products.cpp - Loops that only add products ------------------------===//

#include "Schedule/Kernels/Products.h"

using namespace accc::ir;

namespace accc::schedule {

namespace {

struct Matcher {
  const Shared &Values;
  const Var *Sum;
  std::vector<Product> &Found;
  int OldValues = 0;

  bool isShared(int Side, const ExprRef &E) const {
    return llvm::any_of(Values.Along[Side],
                        [&](const ExprRef &Value) { return same(Value, E); });
  }

  bool term(const ExprRef &E, bool Subtracted) {
    if (asVar(E) == Sum)
      return ++OldValues == 1 && !Subtracted;
    if (E->Kind == Op::Add || E->Kind == Op::Sub)
      return term(E->Ops[0], Subtracted) &&
             term(E->Ops[1], Subtracted != (E->Kind == Op::Sub));
    for (int X = 0; X < 2 && E->Kind == Op::Mul; ++X)
      if (isShared(0, E->Ops[X]) && isShared(1, E->Ops[1 - X])) {
        Found.push_back({Sum, {E->Ops[X], E->Ops[1 - X]}, Subtracted});
        return true;
      }
    return false;
  }
};

} // namespace

std::vector<Product> productsOf(const For &Loop, const Shared &Values) {
  std::vector<Product> Found;
  for (const Stmt &S : Loop.Stmts) {
    const auto *Set = S.as<Assign>();
    if (!Set || Set->Target->Ty != Type::F64)
      return {};
    Matcher Terms = {Values, Set->Target, Found};
    if (!Terms.term(Set->Value, false) || Terms.OldValues != 1)
      return {};
  }
  return Found;
}

} // namespace accc::schedule
