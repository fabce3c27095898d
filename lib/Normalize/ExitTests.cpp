//===- ExitTests.cpp - A loop's first test becomes its condition ----------===//
//
//   while (true) {                    while (n != 0) {
//     t = n; n = n - 1;                 t = n; n = n - 1;
//     if (t == 0) break;    becomes     ...
//     ...                             }
//   }                                 t = n; n = n - 1;
//
//===----------------------------------------------------------------------===//

#include "Normalize/ExitTests.h"

#include "Normalize/Steps.h"

namespace accc::norm {

ExprRef exitCondition(const Stmt &S, unsigned Label) {
  const auto *Branch = S.as<If>();
  if (!Branch || !Branch->Else.empty() || Branch->Then.size() != 1)
    return nullptr;
  const auto *Jump = Branch->Then.front().as<Leave>();
  return Jump && Jump->Label == Label ? Branch->Condition : nullptr;
}

static bool isErrorBranch(const Stmt &S) {
  const auto *Branch = S.as<If>();
  return Branch && Branch->Else.empty() && Branch->Then.size() == 1 &&
         Branch->Then.front().is<Trap>();
}

static bool raiseExitTest(Block &Around) {
  constexpr unsigned MaxNodes = 100;
  While &Loop = *Around.Stmts.back().as<While>();
  Substitution Values;
  size_t Test = 0;
  bool MayTrap = false;
  for (; Test < Loop.Stmts.size(); ++Test) {
    const Stmt &S = Loop.Stmts[Test];
    if (const auto *Set = S.as<Assign>()) {
      ExprRef Value = substitute(Set->Value, Values);
      if (nodeCount(Value) > MaxNodes)
        return false;
      Values[Set->Target] = Value;
    } else if (isErrorBranch(S)) {
      MayTrap = true;
    } else if (!S.is<Declare>() || S.as<Declare>()->Memory) {
      break;
    }
  }
  ExprRef Exits = Test < Loop.Stmts.size()
                      ? exitCondition(Loop.Stmts[Test], Around.Label)
                      : nullptr;
  if (!Exits)
    return false;
  Exits = substitute(Exits, Values);
  // The error branch may be what keeps the test from faulting.
  if (MayTrap && (!isSpeculatable(Exits) || asInt(Loop.Condition) != 1))
    return false;
  // A search keeps its break.
  bool IsFirstTest = asInt(Loop.Condition) == 1;
  if (!IsFirstTest && (!Values.empty() || readsMemory(Exits)))
    return false;
  Loop.Condition = both(Loop.Condition, opposite(Exits));
  Loop.Stmts.erase(Loop.Stmts.begin() + Test);
  Body LastTime(Loop.Stmts.begin(), Loop.Stmts.begin() + Test);
  append(Around.Stmts, LastTime);
  return true;
}

bool raiseExitTests(Context &C) {
  bool Changed = false;
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    auto *Around = S.as<Block>();
    if (Around && !Around->Stmts.empty() && Around->Stmts.back().is<While>())
      Changed |= raiseExitTest(*Around);
    Out.push_back(std::move(S));
  });
  return Changed;
}

} // namespace accc::norm
