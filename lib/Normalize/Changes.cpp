//===- Changes.cpp - What statements may change ---------------------------===//

#include "Normalize/Changes.h"

#include "IR/Parts.h"
#include "Symbolic/Integers.h"
#include "Symbolic/Polynomial.h"

#include <numeric>

using namespace accc::ir;
using namespace accc::sym;

namespace accc::norm {

Changes::Changes(Stmts List) : Vars(varsWritten(List)) {
  forEachStmt(List, [&](const Stmt &S) {
    const auto *Life = S.as<Declare>();
    if (Life && Life->Variable)
      Vars.insert(Life->Variable);
    if (Life && Life->Memory)
      DeclaredArrays.insert(Life->Memory);
    if (ExprRef Place = placeAccessedBy(S))
      Places.push_back(Place);
  });
}

bool Changes::preserves(const ExprRef &E) const {
  return !anyNode(E, [&](const Expr &Node) {
    if (!Node.Memory)
      return Vars.contains(Node.Variable);
    return DeclaredArrays.contains(Node.Memory) ||
           llvm::any_of(Places, [&](const ExprRef &Place) {
             return mayShareBytes(Node, *Place);
           });
  });
}

void Changes::relyOnPreserving(const ExprRef &E, Region &R) const {
  R.AssumesApart |= anyNode(E, [&](const Expr &Node) {
    return llvm::any_of(
        Places, [&](const ExprRef &Place) { return mayAlias(Node, *Place); });
  });
}

bool mayAlias(const Expr &A, const Expr &B) {
  return isProgramMemory(A.Memory) && isProgramMemory(B.Memory) &&
         (A.Memory != B.Memory ||
          (A.Memory->Kind == Storage::Rows && !same(A.Ops[1], B.Ops[1])));
}

bool mayShareBytes(const Expr &A, const Expr &B) {
  if (A.Memory != B.Memory)
    return false;
  // Different members of the elements of an array stay apart.
  Polynomial First = Polynomial::linear(A.Ops[0]),
             Second = Polynomial::linear(B.Ops[0]);
  return mayOverlap(sizeOf(A.Ty), sizeOf(B.Ty),
                    Second.constantTerm() - First.constantTerm(),
                    std::gcd(First.stride(), Second.stride()));
}

} // namespace accc::norm
