//===- Overflow.cpp - Arithmetic that tells whether it overflows ----------===//

#include "Frontend/Lower/Core/Overflow.h"

namespace accc::frontend::lowering {

using namespace ir;

static ExprRef isNegative(const ExprRef &X) {
  return isSigned(X->Ty) ? lt(X, constant(X->Ty, 0)) : boolean(false);
}

/// The bits of \p X above the 64th: 0 or -1.
static ExprRef highPart(const ExprRef &X) {
  if (!isSigned(X->Ty))
    return i64(0);
  return binary(Op::Shr, ir::cast(Type::I64, X), i64(63));
}

/// Whether `A + B`, which is \p Sum, carries out of a U64.
static ExprRef carry(const ExprRef &A, const ExprRef &B, const ExprRef &Sum) {
  ExprRef Carries = binary(
      Op::BitOr, binary(Op::BitAnd, A, B),
      binary(Op::BitAnd, binary(Op::BitOr, A, B), unary(Op::Complement, Sum)));
  return ir::cast(Type::I64, binary(Op::Shr, Carries, constant(Type::U64, 63)));
}

CheckedResult checked(Emitter &Out, Op Kind, Type Ty, const ExprRef &A,
                      const ExprRef &B) {
  ExprRef X = ir::cast(Type::U64, A), Y = ir::cast(Type::U64, B);
  ExprRef Low = Out.stable(binary(Kind, X, Y));
  ExprRef Result = convert(Ty, Low);
  ExprRef IsCut = ne(ir::cast(Type::U64, Result), Low);
  if (std::max({sizeOf(Ty), sizeOf(A->Ty), sizeOf(B->Ty)}) < 8)
    return {Result, IsCut};
  // Analysis takes a 64-bit sum for exact, so none is compared: bits tell.
  ExprRef High, IsHuge = boolean(false);
  if (Kind == Op::Mul) {
    auto Magnitude = [&](const ExprRef &Of, const ExprRef &Bits) {
      return Out.stable(
          select(isNegative(Of), constant(Bits->Ty, 0) - Bits, Bits));
    };
    ExprRef First = Magnitude(A, X), Second = Magnitude(B, Y);
    IsHuge = both(truthOf(Second), lt(constant(Type::U64, -1) / Second, First));
    High = select(both(truthOf(A), truthOf(B)),
                  binary(Op::BitXor, highPart(A), highPart(B)), i64(0));
  } else {
    High = binary(Kind, binary(Kind, highPart(A), highPart(B)),
                  Kind == Op::Add ? carry(X, Y, Low) : carry(Low, Y, X));
  }
  return {Result, either(IsHuge, either(IsCut, ne(High, highPart(Result))))};
}

} // namespace accc::frontend::lowering
