//===- FixedElements.cpp - One element of an array of objects -------------===//
//
// A region that reaches `levels` only as `levels[l].u[i]`, with l fixed, works
// on one object. Its address becomes an Input, so that its members become
// variables, and `u` an array like any other and not one of many rows. The
// same for a loop's bound `size[l]`, which the launch must know.
//
//===----------------------------------------------------------------------===//

#include "IR/Parts.h"
#include "Normalize/PointsTo.h"
#include "Normalize/Steps.h"

namespace accc::norm {

/// The element that \p Access lies in, or null if that varies.
static ExprRef elementOf(const Context &C, const ExprRef &Access) {
  AddressParts Parts = partsOf(Access->Ops[0]);
  ExprRef Element = Parts.Varying ? Parts.Start + Parts.Varying : Parts.Start;
  return C.isKnownAtEntry(Element) ? Element : nullptr;
}

/// The integers that the tests of loops read.
static std::vector<ExprRef> boundsIn(Stmts List) {
  std::vector<ExprRef> Bounds;
  forEachStmt(List, [&](const Stmt &S) {
    if (const auto *Loop = S.as<While>())
      for (const ExprRef &Load : unguardedLoads(Loop->Condition))
        if (isInteger(Load->Ty))
          Bounds.push_back(Load);
  });
  return Bounds;
}

bool readFixedElements(Context &C) {
  std::vector<ExprRef> Bounds = boundsIn(C.R.Stmts);
  auto IsWanted = [&](const ExprRef &Access) {
    return Access->Ty == Type::Ptr ||
           llvm::any_of(Bounds, [&](auto &E) { return same(E, Access); });
  };
  std::vector<ExprRef> Unguarded = unguardedLoads(C.R.Stmts);
  auto IsSureToBeRead = [&](const ExprRef &Access) {
    ExprRef Element = elementOf(C, Access);
    return Element && llvm::any_of(Unguarded, [&](const ExprRef &Other) {
             return same(elementOf(C, Other), Element);
           });
  };
  std::vector<const Var *> Elements;
  auto InputFor = [&](const ExprRef &Element) -> const Var * {
    auto Found = llvm::find_if(
        Elements, [&](const Var *V) { return same(C.valueOf(V), Element); });
    return Found == Elements.end() ? nullptr : *Found;
  };
  PointsTo Pointers(C);
  for (const Cluster &Place : Pointers.clusters()) {
    if (!Place.Bytes.Object->Pointer || Place.IsWritten ||
        llvm::none_of(Place.Accesses, IsWanted) ||
        !llvm::all_of(Place.Accesses, IsSureToBeRead))
      continue;
    for (const ExprRef &Access : Place.Accesses)
      if (ExprRef Element = elementOf(C, Access);
          !asVar(Element) && !InputFor(Element))
        Elements.push_back(
            C.addInput(Place.Bytes.Object->Pointer->Name, Element));
  }
  if (Elements.empty())
    return false;
  rewrite(C.R.Stmts, [&](const ExprRef &Node) {
    const Var *Element =
        Node->Kind == Op::Load ? InputFor(elementOf(C, Node)) : nullptr;
    return Element
               ? withOps(Node,
                         {use(Element) + partsOf(Node->Ops[0]).Displacement})
               : Node;
  });
  return true;
}

} // namespace accc::norm
