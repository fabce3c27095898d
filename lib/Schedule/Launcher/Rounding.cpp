//===- Rounding.cpp - Subscripts that rest on rounding --------------------===//

#include "Schedule/Launcher/Rounding.h"

#include "IR/Build.h"
#include "IR/Intrinsics.h"

#include "llvm/ADT/STLExtras.h"

using namespace accc::ir;

namespace accc::schedule {

using NodeTest = llvm::function_ref<bool(const Expr &)>;

static bool isProduct(const Expr &E) {
  return E.Kind == Op::Mul && isFloat(E.Ty);
}

static bool comesFrom(const ExprRef &E, NodeTest IsSource,
                      const VarSet &Holders) {
  return anyNode(E, IsSource) || mentions(E, Holders);
}

/// The variables whose values may come from a node that \p IsSource.
static VarSet holdersOf(Stmts List, NodeTest IsSource) {
  VarSet Holders;
  for (bool Grew = true; std::exchange(Grew, false);)
    forEachStmt(List, [&](const Stmt &S) {
      const auto *Set = S.as<Assign>();
      if (Set && comesFrom(Set->Value, IsSource, Holders))
        Grew |= Holders.insert(Set->Target);
    });
  return Holders;
}

static bool reachesEffect(Stmts List, NodeTest IsSource) {
  VarSet Holders = holdersOf(List, IsSource);
  return anyStmt(List, [&](const Stmt &S) {
    return S.is<Effect>() && llvm::any_of(exprsOf(S), [&](const ExprRef &E) {
             return comesFrom(E, IsSource, Holders);
           });
  });
}

static bool mayFuse(const Expr &E, const VarSet &Products) {
  return (E.Kind == Op::Add || E.Kind == Op::Sub) && isFloat(E.Ty) &&
         llvm::any_of(E.Ops, [&](const ExprRef &Side) {
           return comesFrom(Side, isProduct, Products);
         });
}

bool restsOnFusing(Stmts List) {
  VarSet Products = holdersOf(List, isProduct);
  return reachesEffect(List,
                       [&](const Expr &E) { return mayFuse(E, Products); });
}

Agreement agreementOn(Stmts List, const VarSet &Reordered) {
  VarSet Products = holdersOf(List, isProduct);
  bool Fuses = !restsOnFusing(List);
  Agreement Worst = Agreement::Exact;
  forEachNode(List, [&](const ExprRef &E) {
    if (Reordered.contains(E->Variable) || (Fuses && mayFuse(*E, Products)) ||
        (has(E->Callee, trait::Math) && !has(E->Callee, trait::Exact)))
      Worst = Agreement::Likely;
    else if (E->Ty == Type::F32)
      Worst = std::max(Worst, Agreement::IfFloatsRoundAlike);
  });
  return Worst;
}

void roundProducts(Body &List) {
  rewrite(List, [](const ExprRef &E) {
    if (!isProduct(*E))
      return E;
    Type Bits = sizeOf(E->Ty) == 8 ? Type::I64 : Type::I32;
    ExprRef Hidden =
        call(Type::I64, Intrinsic::Hidden, {cast(Type::I64, bitcast(Bits, E))});
    return bitcast(E->Ty, cast(Bits, Hidden));
  });
}

} // namespace accc::schedule
