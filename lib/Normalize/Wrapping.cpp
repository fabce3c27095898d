//===- Wrapping.cpp - Signed arithmetic that wraps ------------------------===//
//
//   a[i32(u32(i) * u32(n) + u32(j))]   becomes   a[i * n + j]
//
// Under -fwrapv, lowering computes signed results in unsigned types, of which
// little can be known. Most never overflow. That is proved from the loops'
// bounds or, for subscripts, bounds and conditions, tested at launch.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Wrapping.h"

#include "Normalize/Requirements.h"
#include "Normalize/Steps.h"

#include "llvm/Support/MathExtras.h"

namespace accc::norm {

static bool isArithmetic(const ExprRef &E) {
  return llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl}, E->Kind);
}

/// Whether the unsigned \p E is made of numbers and signed values.
static bool hasSignedParts(const ExprRef &E) {
  if (isArithmetic(E))
    return llvm::all_of(E->Ops, hasSignedParts);
  if (E->Kind != Op::Cast)
    return asInt(E).has_value();
  Type From = E->Ops[0]->Ty;
  return isSigned(From) || widens(From, Type::I32);
}

bool isWrapping(const ExprRef &E) {
  if (E->Kind != Op::Cast || !isSigned(E->Ty))
    return false;
  const ExprRef &Bits = E->Ops[0];
  return Bits->Ty == (E->Ty == Type::I32 ? Type::U32 : Type::U64) &&
         sizeOf(Bits->Ty) == sizeOf(E->Ty) && isArithmetic(Bits) &&
         hasSignedParts(Bits);
}

bool advancesByWrapping(const Var *V, Stmts List) {
  return anyStmt(List, [&](const Stmt &S) {
    const auto *Set = S.as<Assign>();
    return Set && Set->Target->Ty == V->Ty && isWrapping(Set->Value) &&
           (Set->Target == V || mentions(Set->Value, V));
  });
}

/// Whether \p E multiplies by a number so large that it is meant to wrap.
static bool isHash(const ExprRef &E) {
  return anyNode(E, [](const Expr &Node) {
    if (Node.Kind == Op::Shl)
      return asInt(Node.Ops[1]) > 22;
    return Node.Kind == Op::Mul &&
           llvm::any_of(Node.Ops, [](const ExprRef &Factor) {
             return asInt(Factor) && !llvm::isInt<24>(llvm::SignExtend64(
                                         Factor->Int, 8 * sizeOf(Factor->Ty)));
           });
  });
}

/// The unsigned \p E in the signed \p Ty, or null if a step may overflow.
static ExprRef asSigned(const ExprRef &E, Type Ty, Requirements &Needs) {
  if (!isArithmetic(E))
    return cast(Ty, E->Kind == Op::Cast ? E->Ops[0] : E);
  ExprRef A = asSigned(E->Ops[0], Ty, Needs);
  ExprRef B = A ? asSigned(E->Ops[1], Ty, Needs) : nullptr;
  if (!B)
    return nullptr;
  Op Kind = E->Kind;
  if (Kind == Op::Shl) {
    if (!asInt(B) || B->Int < 0 || B->Int > 30)
      return nullptr;
    Kind = Op::Mul;
    B = constant(Ty, int64_t{1} << B->Int);
  }
  ExprRef Exact = binary(Kind, cast(Type::I64, A), cast(Type::I64, B));
  // There is no wider type to test an I64 in, so its operands are kept small.
  auto IsSmall = [&](const ExprRef &Operand) {
    int64_t Most = Kind == Op::Mul ? INT32_MAX : INT64_MAX / 2;
    return Needs.atLeast(Operand, -Most) && Needs.atMost(Operand, Most);
  };
  bool Fits =
      Ty == Type::I32 ? Needs.fits(Exact, Exact, Ty) : IsSmall(A) && IsSmall(B);
  return Fits ? binary(Kind, A, B) : nullptr;
}

bool restoreSigns(Context &C) {
  return editInLoops(C.R.Stmts, [&](Stmt &S, llvm::ArrayRef<LoopRange> Ranges) {
    auto Restored = [&](const ExprRef &E, bool MayTest) {
      return rewrite(E, [&](const ExprRef &Node) {
        if (!isWrapping(Node))
          return Node;
        Requirements Needs(C, Ranges, S.Where);
        ExprRef Signed = asSigned(Node->Ops[0], Node->Ty, Needs);
        if (!Signed || (Needs.hasTests() && (!MayTest || isHash(Node))))
          return Node;
        Needs.commit();
        return Signed;
      });
    };
    auto InSubscript = [&](const ExprRef &Node) {
      return Node->Kind == Op::Load
                 ? withOffset(Node, Restored(Node->Ops[0], true))
                 : Node;
    };
    bool Steers = isLoop(S) || (S.is<If>() && !Ranges.empty());
    bool Changed = false;
    for (ExprRef *E : exprsOf(S))
      Changed |= replaceExpr(*E, Restored(rewrite(*E, InSubscript), Steers));
    return Changed;
  });
}

static bool holdsWideWrapping(const ExprRef &E) {
  return E->Ty == Type::I64 && E->Kind != Op::Load &&
         (isWrapping(E) || llvm::any_of(E->Ops, holdsWideWrapping));
}

// Analysis takes 64-bit arithmetic for exact, so it must not read a comparison
// of what may still wrap. Such a one is redone on unsigned values with their
// top bits flipped, which gives the same answer and is opaque to the solver.
bool hideWrappedTests(Context &C) {
  return rewrite(C.R.Stmts, [](const ExprRef &E) {
    if (!llvm::is_contained({Op::Lt, Op::Le, Op::Eq, Op::Ne}, E->Kind) ||
        E->Ops[0]->Ty != Type::I64 || llvm::none_of(E->Ops, holdsWideWrapping))
      return E;
    auto Flipped = [](const ExprRef &Side) {
      return binary(Op::BitXor, cast(Type::U64, Side),
                    constant(Type::U64, INT64_MIN));
    };
    return binary(E->Kind, Flipped(E->Ops[0]), Flipped(E->Ops[1]));
  });
}

} // namespace accc::norm
