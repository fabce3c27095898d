//===- Build.cpp - Making expressions -------------------------------------===//

#include "IR/Build.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <bit>

namespace accc::ir {

static ExprRef make(Expr E) { return std::make_shared<Expr>(std::move(E)); }

static int64_t wrap(Type Ty, int64_t Value) {
  if (Ty == Type::Bool)
    return Value != 0;
  unsigned Unused = 64 - 8 * sizeOf(Ty);
  uint64_t Top = static_cast<uint64_t>(Value) << Unused;
  return isSigned(Ty) ? static_cast<int64_t>(Top) >> Unused
                      : static_cast<int64_t>(Top >> Unused);
}

ExprRef constant(Type Ty, int64_t Value) {
  if (Ty == Type::F32)
    return floating(Ty, static_cast<float>(Value));
  if (Ty == Type::F64)
    return floating(Ty, static_cast<double>(Value));
  return make({.Kind = Op::Int, .Ty = Ty, .Int = wrap(Ty, Value)});
}

ExprRef floating(Type Ty, double Value) {
  if (Ty == Type::F32)
    Value = static_cast<float>(Value);
  return make({.Kind = Op::Float, .Ty = Ty, .Float = Value});
}

ExprRef use(const Var *V) {
  return make({.Kind = Op::Var, .Ty = V->Ty, .Variable = V});
}

ExprRef load(Type Ty, const Array *Memory, ExprRef Offset) {
  return make({.Kind = Op::Load,
               .Ty = Ty,
               .Ops = {std::move(Offset)},
               .Memory = Memory});
}

std::optional<int64_t> asInt(const ExprRef &E) {
  return E->Kind == Op::Int ? std::optional(E->Int) : std::nullopt;
}

ExprRef cast(Type Ty, ExprRef Value) {
  if (Value->Ty == Ty)
    return Value;
  if (Value->Kind == Op::Int &&
      (!isFloat(Ty) || isSigned(Value->Ty) || Value->Int >= 0))
    return constant(Ty, Value->Int);
  if (Value->Kind == Op::Float && isFloat(Ty))
    return floating(Ty, Value->Float);
  if (Value->Kind == Op::Cast) {
    const ExprRef &Inner = Value->Ops[0];
    bool KeepsBits = !isFloat(Inner->Ty) && !isFloat(Value->Ty) &&
                     !isFloat(Ty) && sizeOf(Value->Ty) == 8;
    if (KeepsBits || widens(Inner->Ty, Value->Ty))
      return cast(Ty, Inner);
  }
  return make({.Kind = Op::Cast, .Ty = Ty, .Ops = {std::move(Value)}});
}

ExprRef unary(Op Kind, ExprRef Value) {
  Type Ty = Value->Ty;
  if (Value->Kind == Op::Int) {
    auto Bits = static_cast<uint64_t>(Value->Int);
    uint64_t Folded = Kind == Op::Neg ? -Bits : Kind == Op::Not ? !Bits : ~Bits;
    return constant(Ty, static_cast<int64_t>(Folded));
  }
  if (Kind == Op::Neg && Value->Kind == Op::Float)
    return floating(Ty, -Value->Float);
  if (Value->Kind == Kind)
    return Value->Ops[0];
  if (Kind == Op::Not && Value->Ops.size() == 2) {
    const ExprRef &A = Value->Ops[0], &B = Value->Ops[1];
    if (Value->Kind == Op::Eq || Value->Kind == Op::Ne)
      return binary(Value->Kind == Op::Eq ? Op::Ne : Op::Eq, A, B);
    if ((Value->Kind == Op::Lt || Value->Kind == Op::Le) && !isFloat(A->Ty))
      return binary(Value->Kind == Op::Lt ? Op::Le : Op::Lt, B, A);
  }
  return make({.Kind = Kind, .Ty = Ty, .Ops = {std::move(Value)}});
}

static std::optional<uint64_t> foldConstants(Op Kind, Type Ty, int64_t A,
                                             int64_t B) {
  auto UA = static_cast<uint64_t>(A), UB = static_cast<uint64_t>(B);
  bool Signed = isSigned(Ty);
  bool Less = Signed ? A < B : UA < UB;
  switch (Kind) {
  case Op::Add:
    return UA + UB;
  case Op::Sub:
    return UA - UB;
  case Op::Mul:
    return UA * UB;
  case Op::Div:
  case Op::Rem:
    if (B == 0 || (Signed && B == -1))
      return std::nullopt;
    if (Kind == Op::Div)
      return Signed ? static_cast<uint64_t>(A / B) : UA / UB;
    return Signed ? static_cast<uint64_t>(A % B) : UA % UB;
  case Op::Shl:
    return UA << (UB & 63);
  case Op::Shr:
    return Signed ? static_cast<uint64_t>(A >> (UB & 63)) : UA >> (UB & 63);
  case Op::BitAnd:
  case Op::And:
    return UA & UB;
  case Op::BitOr:
  case Op::Or:
    return UA | UB;
  case Op::BitXor:
    return UA ^ UB;
  case Op::Min:
    return Less ? UA : UB;
  case Op::Max:
    return Less ? UB : UA;
  case Op::Eq:
    return A == B;
  case Op::Ne:
    return A != B;
  case Op::Lt:
    return Less;
  case Op::Le:
    return Less || A == B;
  default:
    return std::nullopt;
  }
}

/// `(x + 2) - 5` becomes `x - 3`, and `(x * 2) * 4` becomes `x * 8`.
static ExprRef mergeConstants(Op Kind, const ExprRef &A, int64_t B) {
  if (A->Ops.size() != 2 || A->Ops[1]->Kind != Op::Int)
    return nullptr;
  Type Ty = A->Ops[1]->Ty;
  int64_t Inner = A->Ops[1]->Int;
  constexpr int64_t Small = 1 << 15;
  if (A->Ty != Type::Ptr &&
      (Inner < -Small || Inner > Small || B < -Small || B > Small))
    return nullptr;
  if (Kind == Op::Mul && A->Kind == Op::Mul)
    return binary(Op::Mul, A->Ops[0], constant(Ty, Inner * B));
  auto IsSum = [](Op K) { return K == Op::Add || K == Op::Sub; };
  if (!IsSum(Kind) || !IsSum(A->Kind))
    return nullptr;
  int64_t Sum =
      (A->Kind == Op::Add ? Inner : -Inner) + (Kind == Op::Add ? B : -B);
  if (Sum < 0 && A->Ty != Type::Ptr)
    return binary(Op::Sub, A->Ops[0], constant(Ty, -Sum));
  return binary(Op::Add, A->Ops[0], constant(Ty, Sum));
}

static ExprRef foldIdentity(Op Kind, const ExprRef &A, const ExprRef &B) {
  std::optional<int64_t> Left = asInt(A), Right = asInt(B);
  switch (Kind) {
  case Op::Add:
    if (Left == 0 && A->Ty == B->Ty)
      return B;
    return Right == 0 ? A : nullptr;
  case Op::Sub:
    if (same(A, B))
      return constant(A->Ty, 0);
    return Right == 0 ? A : nullptr;
  case Op::Mul:
    if (Left == 0 || Right == 1)
      return A;
    return Right == 0 || Left == 1 ? B : nullptr;
  case Op::Div:
    return Right == 1 ? A : nullptr;
  case Op::Rem:
    return Right == 1 ? constant(A->Ty, 0) : nullptr;
  case Op::Shl:
  case Op::Shr:
    return Right == 0 ? A : nullptr;
  case Op::And:
    if (Left == 0 || Right == 1 || same(A, B))
      return A;
    return Left == 1 || Right == 0 ? B : nullptr;
  case Op::Or:
    if (Left == 1 || Right == 0 || same(A, B))
      return A;
    return Left == 0 || Right == 1 ? B : nullptr;
  case Op::Min:
  case Op::Max:
    return same(A, B) ? A : nullptr;
  case Op::Eq:
  case Op::Le:
    return same(A, B) ? boolean(true) : nullptr;
  case Op::Ne:
  case Op::Lt:
    return same(A, B) ? boolean(false) : nullptr;
  default:
    return nullptr;
  }
}

ExprRef binary(Op Kind, ExprRef Left, ExprRef Right) {
  bool Compares =
      Kind == Op::Eq || Kind == Op::Ne || Kind == Op::Lt || Kind == Op::Le;
  Type Ty = Compares ? Type::Bool : Left->Ty;
  if (!isFloat(Left->Ty)) {
    if (Left->Kind == Op::Int && Right->Kind == Op::Int)
      if (auto Value = foldConstants(Kind, Left->Ty, Left->Int, Right->Int))
        return constant(Ty, static_cast<int64_t>(*Value));
    if (ExprRef Folded = foldIdentity(Kind, Left, Right))
      return Folded;
    if (Right->Kind == Op::Int)
      if (ExprRef Merged = mergeConstants(Kind, Left, Right->Int))
        return Merged;
  }
  return make(
      {.Kind = Kind, .Ty = Ty, .Ops = {std::move(Left), std::move(Right)}});
}

ExprRef select(ExprRef Condition, ExprRef Then, ExprRef Else) {
  if (Condition->Kind == Op::Int)
    return Condition->Int ? Then : Else;
  if (same(Then, Else))
    return Then;
  Type Ty = Then->Ty;
  return make(
      {.Kind = Op::Select,
       .Ty = Ty,
       .Ops = {std::move(Condition), std::move(Then), std::move(Else)}});
}

ExprRef call(Type Ty, Intrinsic Callee, std::vector<ExprRef> Args) {
  return make(
      {.Kind = Op::Call, .Ty = Ty, .Ops = std::move(Args), .Callee = Callee});
}

ExprRef withOps(const ExprRef &E, std::vector<ExprRef> Ops) {
  if (Ops == E->Ops)
    return E;
  switch (E->Kind) {
  case Op::Cast:
    return cast(E->Ty, Ops[0]);
  case Op::Neg:
  case Op::Not:
  case Op::Complement:
    return unary(E->Kind, Ops[0]);
  case Op::Select:
    return select(Ops[0], Ops[1], Ops[2]);
  case Op::Load:
  case Op::Bitcast:
  case Op::Call: {
    Expr Copy = *E;
    Copy.Ops = std::move(Ops);
    return make(std::move(Copy));
  }
  default:
    return binary(E->Kind, Ops[0], Ops[1]);
  }
}

ExprRef withOffset(const ExprRef &Place, ExprRef Offset) {
  std::vector<ExprRef> Ops = Place->Ops;
  Ops[0] = std::move(Offset);
  return withOps(Place, std::move(Ops));
}

bool same(const ExprRef &A, const ExprRef &B) {
  if (A == B)
    return true;
  return A && B && A->Kind == B->Kind && A->Ty == B->Ty && A->Int == B->Int &&
         std::bit_cast<uint64_t>(A->Float) ==
             std::bit_cast<uint64_t>(B->Float) &&
         A->Variable == B->Variable && A->Memory == B->Memory &&
         A->Callee == B->Callee && std::ranges::equal(A->Ops, B->Ops, same);
}

ExprRef operator+(const ExprRef &A, const ExprRef &B) {
  return binary(Op::Add, A, B);
}
ExprRef operator-(const ExprRef &A, const ExprRef &B) {
  return binary(Op::Sub, A, B);
}
ExprRef operator*(const ExprRef &A, const ExprRef &B) {
  return binary(Op::Mul, A, B);
}
ExprRef operator/(const ExprRef &A, const ExprRef &B) {
  return binary(Op::Div, A, B);
}
ExprRef operator%(const ExprRef &A, const ExprRef &B) {
  return binary(Op::Rem, A, B);
}
ExprRef operator+(const ExprRef &A, int64_t B) {
  return A + constant(A->Ty == Type::Ptr ? Type::I64 : A->Ty, B);
}
ExprRef operator-(const ExprRef &A, int64_t B) {
  return A->Ty == Type::Ptr ? A + -B : A - constant(A->Ty, B);
}
ExprRef operator*(const ExprRef &A, int64_t B) {
  return A * constant(A->Ty, B);
}
ExprRef operator/(const ExprRef &A, int64_t B) {
  return A / constant(A->Ty, B);
}
ExprRef operator%(const ExprRef &A, int64_t B) {
  return A % constant(A->Ty, B);
}
ExprRef minOf(const ExprRef &A, const ExprRef &B) {
  return binary(Op::Min, A, B);
}
ExprRef maxOf(const ExprRef &A, const ExprRef &B) {
  return binary(Op::Max, A, B);
}
ExprRef eq(const ExprRef &A, const ExprRef &B) { return binary(Op::Eq, A, B); }
ExprRef ne(const ExprRef &A, const ExprRef &B) { return binary(Op::Ne, A, B); }
ExprRef lt(const ExprRef &A, const ExprRef &B) { return binary(Op::Lt, A, B); }
ExprRef le(const ExprRef &A, const ExprRef &B) { return binary(Op::Le, A, B); }
ExprRef both(const ExprRef &A, const ExprRef &B) {
  return binary(Op::And, A, B);
}
ExprRef either(const ExprRef &A, const ExprRef &B) {
  return binary(Op::Or, A, B);
}
ExprRef negate(const ExprRef &Condition) { return unary(Op::Not, Condition); }

ExprRef addressOf(const Array *Memory) {
  return make({.Kind = Op::AddressOf, .Ty = Type::Ptr, .Memory = Memory});
}

ExprRef bitcast(Type Ty, const ExprRef &Value) {
  return make({.Kind = Op::Bitcast, .Ty = Ty, .Ops = {Value}});
}

bool mayDivideBadly(const Expr &E) {
  return (E.Kind == Op::Div || E.Kind == Op::Rem) && !isFloat(E.Ty) &&
         llvm::is_contained({0, -1}, asInt(E.Ops[1]).value_or(0));
}

ExprRef clampedIndex(const ExprRef &Index, const ExprRef &Count) {
  return minOf(maxOf(Index, i64(0)), Count - 1);
}

ExprRef passesBetween(const ExprRef &Begin, const ExprRef &End) {
  return maxOf(End, Begin) - Begin;
}

ExprRef onePassBefore(const ExprRef &End) {
  return maxOf(End, constant(End->Ty, llvm::minIntN(8 * sizeOf(End->Ty)) + 1)) -
         1;
}

} // namespace accc::ir
