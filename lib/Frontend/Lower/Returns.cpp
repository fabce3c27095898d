//===- Returns.cpp - The result of an inlined call ------------------------===//

#include "Frontend/Lower/Statements.h"

namespace accc::frontend::lowering {

/// Puts \p V in the variables that all returns of this call share.
static Value shareResult(Lowering &L, const Value &V) {
  Value Shared{V.Real, V.Imag};
  if (L.frame().Function->getReturnType()->isReferenceType())
    Shared.At = {V.At.Ty, L.Mem.addressOf(V.At), V.At.Name};
  std::vector<const ir::Var *> &Vars = L.frame().ResultVars;
  size_t Index = 0;
  for (ExprRef *Part : {&Shared.Real, &Shared.Imag, &Shared.At.Address}) {
    if (!*Part)
      continue;
    if (Index == Vars.size())
      Vars.push_back(L.Region.Names.makeVar("result", (*Part)->Ty));
    L.Out.assign(Vars[Index], *Part);
    *Part = ir::use(Vars[Index++]);
  }
  return Shared;
}

void lowerReturn(Lowering &L, const ReturnStmt *S) {
  Frame &Call = L.frame();
  const Expr *Returned = S->getRetValue();
  if (!Returned)
    return L.Lives.leave(*Call.Return);
  if (Call.Function->getReturnType()->isVoidType()) {
    L.discard(Returned);
  } else if (Call.ReturnSlot) {
    // A variable that was built as the result lives on.
    if (const VarDecl *Local = S->getNRVOCandidate();
        Local && Local->isNRVOVariable())
      return L.Lives.leave(*Call.Return, Call.ReturnSlot);
    L.emit(Returned, Call.ReturnSlot);
  } else {
    Value V = L.emit(Returned);
    // The only return that can be reached needs no variable.
    bool IsOnly = L.Out.isIn(&Call.Stmts) && !L.Out.isLeft(Call.Return->Label);
    if (IsOnly && L.Lives.count() > Call.Return->Alive)
      V = L.Out.stable(V);
    Call.Result = IsOnly ? V : shareResult(L, V);
  }
  L.Lives.leave(*Call.Return);
}

} // namespace accc::frontend::lowering
