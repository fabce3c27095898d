//===- Constants.cpp - Variables that only ever hold one constant ---------===//

#include "Normalize/Steps.h"

namespace accc::norm {

/// A constant may be copied round a loop, as the offsets of two swapped
/// pointers are. So each variable is taken for constant until that is refuted.
static Substitution constantVars(const Region &R) {
  VarSet Assigned = varsWritten(R.Stmts), Varying;
  Substitution Known;
  for (bool Changed = true; std::exchange(Changed, false);)
    forEachStmt(R.Stmts, [&](const Stmt &S) {
      const Var *V = varSetBy(S);
      if (!V || Varying.contains(V))
        return;
      ExprRef Value = S.is<Assign>() ? S.as<Assign>()->Value : nullptr;
      const Var *Source = Value ? asVar(Value) : nullptr;
      if (Assigned.contains(Source) && !Varying.contains(Source)) {
        Value = Known.lookup(Source);
        if (!Value)
          return;
      }
      ExprRef Before = Known.lookup(V);
      if (!Value || !asInt(Value) || (Before && !same(Before, Value))) {
        Known.erase(V);
        Changed = Varying.insert(V);
      } else if (!Before) {
        Known[V] = Value;
        Changed = true;
      }
    });
  return Known;
}

bool propagateConstants(Context &C) {
  Substitution Constants = constantVars(C.R);
  return rewrite(C.R.Stmts, [&](const ExprRef &Node) {
    return Constants.lookup_or(Node->Variable, Node);
  });
}

} // namespace accc::norm
