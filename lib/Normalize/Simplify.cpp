//===- Simplify.cpp - Algebra, with the bounds of the enclosing loops -----===//

#include "Symbolic/Simplify.h"
#include "Normalize/Requirements.h"
#include "Normalize/Steps.h"
#include "Normalize/Wrapping.h"
#include "Symbolic/Polynomial.h"

#include "llvm/Support/MathExtras.h"

namespace accc::norm {

/// Settles the comparisons that the bounds of enclosing loops decide.
static ExprRef decide(const ExprRef &E, llvm::ArrayRef<LoopRange> Enclosing) {
  bool IsExtremum = E->Kind == Op::Min || E->Kind == Op::Max;
  if (Enclosing.empty() ||
      (!IsExtremum && E->Kind != Op::Lt && E->Kind != Op::Le))
    return E;
  Type Ty = E->Ops[0]->Ty;
  if (!isSigned(Ty) && Ty != Type::U64)
    return E;
  bool MayWrap = !isSigned(Ty) || llvm::any_of(E->Ops, isWrapping);
  auto Exceeds = [&](const ExprRef &High, const ExprRef &Low, int64_t Gap) {
    return exceeds(High, Low, Gap, Enclosing) &&
           (!MayWrap || exceeds(Low, i64(0), 0, Enclosing));
  };
  const ExprRef &A = E->Ops[0], &B = E->Ops[1];
  if (Exceeds(B, A, E->Kind == Op::Lt))
    return IsExtremum ? E->Ops[E->Kind == Op::Max] : boolean(true);
  if (Exceeds(A, B, E->Kind == Op::Le))
    return IsExtremum ? E->Ops[E->Kind == Op::Min] : boolean(false);
  return E;
}

/// `j < n - 1 ? j + 1 : n - 1`, where the enclosing loops bound the arms.
static ExprRef asClamp(Context &C, const ExprRef &E,
                       llvm::ArrayRef<LoopRange> Enclosing,
                       const Location &Where) {
  if (E->Kind != Op::Select || Enclosing.empty())
    return E;
  auto IsCounter = [&](const Term &T) {
    return llvm::any_of(Enclosing, [&](const LoopRange &Loop) {
      return same(T.atom(), Loop.counter());
    });
  };
  Requirements Needs(C, Enclosing, Where);
  auto Fits = [&](const ExprRef &Arm, bool AtTop) {
    // No loop runs 2^63 times.
    if (Arm->Ty == Type::I64) {
      Polynomial Sum = Polynomial::linear(Arm);
      return llvm::isInt<32>(Sum.constantTerm()) &&
             llvm::all_of(Sum.variableTerms(), IsCounter);
    }
    return AtTop ? Needs.atMost(cast(Type::I64, Arm), highestOf(Arm->Ty))
                 : Needs.atLeast(cast(Type::I64, Arm), lowestOf(Arm->Ty));
  };
  ExprRef Clamp = asExtremum(E->Ops[0], E->Ops[1], E->Ops[2], Fits);
  if (!Clamp)
    return E;
  Needs.commit();
  return Clamp;
}

bool simplify(Context &C) {
  return editInLoops(
      C.R.Stmts, [&](Stmt &S, llvm::ArrayRef<LoopRange> Enclosing) {
        bool Changed = false;
        auto Simplified = [&](const ExprRef &E) {
          return rewrite(E, [&](const ExprRef &Node) {
            return decide(asClamp(C, simplifyNode(Node), Enclosing, S.Where),
                          Enclosing);
          });
        };
        auto Exprs = exprsOf(S);
        // A place must stay a Load. formSelects splits one that chooses an
        // address.
        if (placeAccessedBy(S)) {
          ExprRef &Place = *Exprs.front();
          std::vector<ExprRef> Ops;
          for (const ExprRef &Operand : Place->Ops)
            Ops.push_back(Simplified(Operand));
          if (Place->Memory)
            Ops[0] = asOffset(Ops[0]);
          Changed |= replaceExpr(Place, withOps(Place, std::move(Ops)));
          Exprs.erase(Exprs.begin());
        }
        for (ExprRef *E : Exprs)
          Changed |= replaceExpr(*E, Simplified(*E));
        return Changed;
      });
}

} // namespace accc::norm
