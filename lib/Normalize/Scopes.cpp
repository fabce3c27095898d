//===- Scopes.cpp - Arrays that are named outside their lives -------------===//

#include "Normalize/Scopes.h"

namespace accc::norm {

static void findUnscoped(Stmts List, ArraySet Visible, ArraySet &Found) {
  for (const Stmt &S : List) {
    if (const auto *Life = S.as<Declare>(); Life && Life->Memory)
      Visible.insert(Life->Memory);
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        if (Node->Memory && Node->Memory->Kind == Storage::Private &&
            !Visible.contains(Node->Memory))
          Found.insert(Node->Memory);
      });
    for (const Body *Inner : bodiesOf(S))
      findUnscoped(*Inner, Visible, Found);
  }
}

/// In the innermost body that holds all its declarations and all that names it.
static void widen(Body &List, const Array *Memory) {
  auto Touches = [&](Stmts Some) {
    return arraysUsed(Some).contains(Memory) ||
           anyStmt(Some, [&](const Stmt &S) {
             return S.is<Declare>() && S.as<Declare>()->Memory == Memory;
           });
  };
  auto First = llvm::find_if(List, Touches);
  auto Bodies = bodiesOf(*First);
  auto Holds = [&](const Body *Inner) { return Touches(*Inner); };
  auto IsInHead = [&](const ExprRef &E) {
    return anyNode(E, [&](const Expr &Node) { return Node.Memory == Memory; });
  };
  if (llvm::count_if(List, Touches) == 1 &&
      llvm::count_if(Bodies, Holds) == 1 &&
      llvm::none_of(exprsOf(std::as_const(*First)), IsInHead))
    return widen(**llvm::find_if(Bodies, Holds), Memory);
  Stmt Start = {Declare{.Memory = Memory}, First->Where};
  auto Index = First - List.begin();
  undeclare(List, Memory);
  List.insert(List.begin() + Index, Start);
}

bool widenScopes(Context &C) {
  ArraySet Unscoped;
  findUnscoped(C.R.Stmts, {}, Unscoped);
  for (const Array *Memory : Unscoped)
    widen(C.R.Stmts, Memory);
  return !Unscoped.empty();
}

} // namespace accc::norm
