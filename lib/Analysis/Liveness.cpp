//===- Liveness.cpp - Where the values of variables flow ------------------===//

#include "Analysis/Liveness.h"

#include "llvm/ADT/DenseSet.h"

using namespace accc::ir;

namespace accc::analysis {

using Defined = llvm::DenseSet<const Var *>;

static void scan(Stmts List, Defined &Set, VarSet &Exposed) {
  for (const Stmt &S : List) {
    // These set their variable before they read it.
    if (S.is<Atomic>() || S.is<Sort>())
      Set.insert(varSetBy(S));
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        if (Node->Variable && !Set.contains(Node->Variable))
          Exposed.insert(Node->Variable);
      });
    if (const Var *V = varSetBy(S))
      Set.insert(V);
    if (const auto *Fresh = S.as<Declare>(); Fresh && Fresh->Variable)
      Set.insert(Fresh->Variable);

    llvm::SmallVector<Defined, 2> After;
    for (const Body *Inner : bodiesOf(S))
      scan(*Inner, After.emplace_back(Set), Exposed);
    if (S.is<If>())
      for (const Var *V : After[0])
        if (After[1].contains(V))
          Set.insert(V);
    if (const auto *Labelled = S.as<Block>();
        Labelled && !leaves(Labelled->Stmts))
      Set = After[0];
  }
}

VarSet exposedIn(Stmts List) {
  Defined Set;
  VarSet Exposed;
  scan(List, Set, Exposed);
  return Exposed;
}

std::vector<VarSet> liveAfterEach(Stmts List, const VarSet &Live) {
  std::vector<VarSet> After(List.size());
  VarSet Now = Live;
  for (size_t I = List.size(); I-- > 0;) {
    bool Jumps = leaves(List[I]);
    if (Jumps)
      Now.set_union(Live);
    After[I] = Now;
    Defined Set;
    VarSet Exposed;
    scan(List[I], Set, Exposed);
    if (!Jumps)
      Now.remove_if([&](const Var *V) { return Set.contains(V); });
    Now.set_union(Exposed);
  }
  return After;
}

VarSet liveInside(const Stmt &S, const VarSet &Live) {
  VarSet Inside = Live;
  if (S.is<For>() || S.is<While>())
    Inside.set_union(exposedIn(S));
  return Inside;
}

VarSet outputsOf(Stmts List, const VarSet &Live) {
  VarSet Outputs = varsWritten(List);
  Outputs.remove_if([&](const Var *V) { return !Live.contains(V); });
  return Outputs;
}

} // namespace accc::analysis
