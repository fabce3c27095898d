//===- WideIntegers.cpp - Integers of 128 bits, as two halves -------------===//
//
// They are copied, passed and returned like structs. Only their operators and
// conversions are here.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/HostTypes.h"

#include "Frontend/Lower/Arithmetic.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

using ir::Intrinsic;
using ir::Op;
using ir::select;
using ir::Type;

static ExprRef u64(int64_t Number) { return ir::constant(Type::U64, Number); }
static ExprRef shl(const ExprRef &A, const ExprRef &B) {
  return ir::binary(Op::Shl, A, B);
}
static ExprRef shr(const ExprRef &A, const ExprRef &B) {
  return ir::binary(Op::Shr, A, B);
}
static ExprRef bitOr(const ExprRef &A, const ExprRef &B) {
  return ir::binary(Op::BitOr, A, B);
}
static ExprRef bitAnd(const ExprRef &A, const ExprRef &B) {
  return ir::binary(Op::BitAnd, A, B);
}
static ExprRef signedShr(const ExprRef &A, const ExprRef &B) {
  return ir::cast(Type::U64,
                  shr(ir::cast(Type::I64, A), ir::cast(Type::I64, B)));
}

/// Whether `A + B`, which is \p Sum, carries. Analysis takes a sum for exact,
/// so none is compared.
static ExprRef carry(const ExprRef &A, const ExprRef &B, const ExprRef &Sum) {
  return shr(
      bitOr(bitAnd(A, B), bitAnd(bitOr(A, B), ir::unary(Op::Complement, Sum))),
      u64(63));
}

namespace {

/// Two stable U64s.
struct Wide {
  ExprRef Low = u64(0), High = u64(0);

  ExprRef isNegative() const { return truthOf(shr(High, u64(63))); }
};

struct WideArithmetic {
  Emitter &Out;
  bool IsSigned;

  Wide make(ExprRef Low, ExprRef High) const {
    return {Out.stable(std::move(Low), "low"),
            Out.stable(std::move(High), "high")};
  }

  Wide add(const Wide &A, const Wide &B) const {
    ExprRef Low = Out.stable(A.Low + B.Low, "low");
    return make(Low, A.High + B.High + carry(A.Low, B.Low, Low));
  }

  Wide subtract(const Wide &A, const Wide &B) const {
    ExprRef Low = Out.stable(A.Low - B.Low, "low");
    return make(Low, A.High - B.High - carry(Low, B.Low, A.Low));
  }

  Wide negatedIf(const ExprRef &Condition, const Wide &A) const {
    Wide Negated = subtract({}, A);
    return make(select(Condition, Negated.Low, A.Low),
                select(Condition, Negated.High, A.High));
  }

  ExprRef isNegative(const Wide &A) const {
    return IsSigned ? A.isNegative() : ir::boolean(false);
  }
  Wide magnitude(const Wide &A) const { return negatedIf(isNegative(A), A); }

  Wide multiply(const Wide &A, const Wide &B) const {
    return make(A.Low * B.Low,
                ir::call(Type::U64, Intrinsic::MulHigh, {A.Low, B.Low}) +
                    A.Low * B.High + A.High * B.Low);
  }

  Wide shiftLeft(const Wide &A, const ExprRef &Count) const {
    ExprRef Bits = bitAnd(Count, u64(63)),
            IsFar = truthOf(bitAnd(Count, u64(64)));
    ExprRef Spilled = shr(shr(A.Low, u64(1)), u64(63) - Bits);
    return make(
        select(IsFar, u64(0), shl(A.Low, Bits)),
        select(IsFar, shl(A.Low, Bits), bitOr(shl(A.High, Bits), Spilled)));
  }

  Wide shiftRight(const Wide &A, const ExprRef &Count) const {
    ExprRef Bits = bitAnd(Count, u64(63)),
            IsFar = truthOf(bitAnd(Count, u64(64)));
    ExprRef Spilled = shl(shl(A.High, u64(1)), u64(63) - Bits);
    ExprRef Top = (IsSigned ? signedShr : shr)(A.High, Bits);
    return make(
        select(IsFar, Top, bitOr(shr(A.Low, Bits), Spilled)),
        select(IsFar, IsSigned ? signedShr(A.High, u64(63)) : u64(0), Top));
  }

  ExprRef less(const Wide &A, const Wide &B) const {
    Type Top = IsSigned ? Type::I64 : Type::U64;
    return select(ir::eq(A.High, B.High), ir::lt(A.Low, B.Low),
                  ir::lt(ir::cast(Top, A.High), ir::cast(Top, B.High)));
  }

  /// For a divisor of more than 64 bits. Its leading 64 give a quotient that is
  /// right, or 1 too large.
  ExprRef shortQuotient(const Wide &A, const Wide &B) const {
    ExprRef Zeros = Out.stable(ir::call(Type::U64, Intrinsic::Clz, {B.High}));
    Wide Half = shiftRight(A, u64(1));
    ExprRef Guess =
        shr(ir::call(Type::U64, Intrinsic::DivideWide,
                     {Half.High, Half.Low, shiftLeft(B, Zeros).High}),
            u64(63) - Zeros);
    ExprRef Least = Out.stable(ir::maxOf(Guess, u64(1)) - 1);
    Wide Rest = subtract(A, multiply({Least}, B));
    return Least + ir::cast(Type::U64, ir::negate(less(Rest, B)));
  }

  Wide divide(const Wide &A, const Wide &B) const {
    if (IsSigned)
      return negatedIf(
          ir::ne(A.isNegative(), B.isNegative()),
          WideArithmetic{Out, false}.divide(magnitude(A), magnitude(B)));
    const ir::Var *Low = Out.declare("low", Type::U64),
                  *High = Out.declare("high", Type::U64);
    ir::Body ByLarge = Out.collect([&] {
      Out.assign(Low, shortQuotient(A, B));
      Out.assign(High, u64(0));
    });
    ir::Body BySmall = Out.collect([&] {
      Out.assign(High, select(ir::lt(A.High, B.Low), u64(0), A.High / B.Low));
      Out.assign(Low, ir::call(Type::U64, Intrinsic::DivideWide,
                               {A.High - ir::use(High) * B.Low, A.Low, B.Low}));
    });
    Out.branch(truthOf(B.High), std::move(ByLarge), std::move(BySmall));
    return make(ir::use(Low), ir::use(High));
  }

  Wide apply(BinaryOperatorKind Kind, const Wide &A, const Wide &B) const {
    switch (Kind) {
    case BO_Add:
      return add(A, B);
    case BO_Sub:
      return subtract(A, B);
    case BO_Mul:
      return multiply(A, B);
    case BO_Div:
      return divide(A, B);
    case BO_Rem:
      return subtract(A, multiply(divide(A, B), B));
    case BO_Shl:
      return shiftLeft(A, B.Low);
    case BO_Shr:
      return shiftRight(A, B.Low);
    default:
      Op Bitwise = Kind == BO_And  ? Op::BitAnd
                   : Kind == BO_Or ? Op::BitOr
                                   : Op::BitXor;
      return make(ir::binary(Bitwise, A.Low, B.Low),
                  ir::binary(Bitwise, A.High, B.High));
    }
  }

  ExprRef compare(BinaryOperatorKind Kind, const Wide &A, const Wide &B) const {
    ExprRef Holds = BinaryOperator::isEqualityOp(Kind)
                        ? ir::both(ir::eq(A.Low, B.Low), ir::eq(A.High, B.High))
                    : Kind == BO_LT || Kind == BO_GE ? less(A, B)
                                                     : less(B, A);
    return Kind == BO_NE || Kind == BO_GE || Kind == BO_LE ? ir::negate(Holds)
                                                           : Holds;
  }

  Wide widen(const ExprRef &Number) const {
    ExprRef X = Out.stable(Number);
    if (!ir::isFloat(X->Ty))
      return make(ir::cast(Type::U64, X),
                  ir::isSigned(X->Ty) ? signedShr(X, u64(63)) : u64(0));
    ExprRef Size = ir::call(X->Ty, Intrinsic::Fabs, {X}),
            Unit = ir::floating(X->Ty, 0x1p64);
    ExprRef High =
        Out.stable(ir::cast(Type::U64, Size * ir::floating(X->Ty, 0x1p-64)));
    return negatedIf(
        ir::lt(X, ir::constant(X->Ty, 0)),
        make(ir::cast(Type::U64, Size - ir::cast(X->Ty, High) * Unit), High));
  }

  ExprRef narrow(Type Ty, const Wide &A) const {
    if (!ir::isFloat(Ty))
      return convert(Ty, Ty == Type::Bool ? bitOr(A.Low, A.High) : A.Low);
    // The last of the leading 64 bits stands for all the others, so that there
    // is one rounding.
    Wide Size = magnitude(A);
    ExprRef Zeros = Out.stable(
        ir::call(Type::U64, Intrinsic::Clz, {bitOr(Size.High, u64(1))}));
    Wide Top = shiftLeft(Size, Zeros);
    ExprRef Large =
        ir::cast(Ty, bitOr(Top.High, ir::cast(Type::U64, truthOf(Top.Low)))) *
        ir::cast(Ty, shl(u64(1), u64(63) - Zeros)) * ir::constant(Ty, 2);
    ExprRef Rounded =
        Out.stable(select(truthOf(Size.High), Large, ir::cast(Ty, Size.Low)));
    return select(isNegative(A), ir::unary(Op::Neg, Rounded), Rounded);
  }
};

} // namespace

static WideArithmetic arithmeticOf(Lowering &L, QualType Ty) {
  return {L.Out, Ty->isSignedIntegerType()};
}

static Place halfOf(Lowering &L, const Place &Whole, int64_t Index) {
  return {L.Context.UnsignedLongLongTy, L.Mem.addressOf(Whole) + 8 * Index,
          Whole.Name, Whole.Line};
}

/// \p Object may be any number.
static Wide read(Lowering &L, const Place &Object) {
  WideArithmetic Does = arithmeticOf(L, Object.Ty);
  if (!isWideInteger(Object.Ty))
    return Does.widen(L.Mem.read(Object).Real);
  L.Mem.checkAccess(Object);
  return Does.make(L.Mem.read(halfOf(L, Object, 0)).Real,
                   L.Mem.read(halfOf(L, Object, 1)).Real);
}

static void write(Lowering &L, const Place &Object, const Wide &New) {
  L.Mem.write(halfOf(L, Object, 0), {New.Low});
  L.Mem.write(halfOf(L, Object, 1), {New.High});
}

static std::optional<Wide> compute(Lowering &L, const Expr *E);

/// \p E may be any number.
static Wide operand(Lowering &L, const Expr *E) {
  E = E->IgnoreParens();
  if (!isWideInteger(E->getType()))
    return arithmeticOf(L, E->getType()).widen(L.scalar(E));
  if (std::optional<Wide> Computed = compute(L, E))
    return *Computed;
  Place Object = L.Out.stable(L.emit(E)).At;
  Object.Ty = E->getType();
  return read(L, Object);
}

Value wideValue(Lowering &L, const Expr *E) {
  Wide Halves = operand(L, E);
  return {Halves.Low, Halves.High};
}

static Wide apply(Lowering &L, QualType Ty, BinaryOperatorKind Kind,
                  const Wide &A, const Wide &B) {
  if (Ty->isSignedIntegerType() &&
      L.Context.getLangOpts().getSignedOverflowBehavior() ==
          LangOptions::SOB_Trapping)
    L.Obstacles.refuseType(Ty);
  return arithmeticOf(L, Ty).apply(Kind, A, B);
}

/// The value of the wide \p E, if an operator or a conversion makes it.
static std::optional<Wide> compute(Lowering &L, const Expr *E) {
  QualType Ty = E->getType();
  if (E->isGLValue() || targetOf(E))
    return std::nullopt;
  if (const auto *Literal = dyn_cast<IntegerLiteral>(E)) {
    auto Half = [&](unsigned From) {
      return u64(static_cast<int64_t>(
          Literal->getValue().extractBitsAsZExtValue(64, From)));
    };
    return Wide{Half(0), Half(64)};
  }
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->getNumInits() ? operand(L, List->getInit(0)) : Wide();
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast && llvm::is_contained(
                  {CK_IntegralCast, CK_FloatingToIntegral, CK_LValueToRValue},
                  Cast->getCastKind()))
    return operand(L, Cast->getSubExpr());
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->isArithmeticOp()) {
    Wide A = operand(L, Unary->getSubExpr());
    return Unary->getOpcode() == UO_Minus ? apply(L, Ty, BO_Sub, {}, A)
           : Unary->getOpcode() == UO_Not
               ? apply(L, Ty, BO_Xor, A, {u64(-1), u64(-1)})
               : A;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary || Binary->isCommaOp() || Binary->isPtrMemOp())
    return std::nullopt;
  Wide A = operand(L, Binary->getLHS());
  return apply(L, Ty, Binary->getOpcode(), A, operand(L, Binary->getRHS()));
}

/// An increment, a decrement or a compound assignment, in the wide type \p Ty.
static Value update(Lowering &L, const Expr *E, QualType Ty,
                    const ExprRef &Slot) {
  const auto *Compound = dyn_cast<CompoundAssignOperator>(E);
  const auto *Step = dyn_cast<UnaryOperator>(E);
  Wide By = Compound ? operand(L, Compound->getRHS()) : Wide{u64(1)};
  Value Target = L.Out.stable(L.emit(targetOf(E)));
  Wide Old = read(L, Target.At);
  Wide New = apply(L, Ty,
                   Compound ? BinaryOperator::getOpForCompoundAssignment(
                                  Compound->getOpcode())
                   : Step->isIncrementOp() ? BO_Add
                                           : BO_Sub,
                   Old, By);
  if (!isWideInteger(Target.At.Ty)) {
    L.Mem.write(Target.At, {arithmeticOf(L, Ty).narrow(
                               typeOf(L.Context, Target.At.Ty), New)});
    return E->isGLValue() ? Target : L.Mem.read(Target.At);
  }
  write(L, Target.At, New);
  if (Slot)
    write(L, {Ty, Slot}, Step && Step->isPostfix() ? Old : New);
  return Target;
}

/// An operator whose result is not wide, though an operand is.
static Value mixedOperator(Lowering &L, const BinaryOperator *E,
                           const ExprRef &Slot) {
  QualType Left = E->getLHS()->getType();
  if (E->isShiftOp()) {
    ExprRef Bits = L.Out.stable(L.scalar(E->getLHS()));
    return arithmetic(L, E->getOpcode(), {Bits}, Left, {L.scalar(E->getRHS())},
                      Left);
  }
  if (!E->isRelationalOp() && !E->isEqualityOp())
    return L.Obstacles.refuseExpression(E, Slot);
  Wide A = operand(L, E->getLHS());
  return {ir::cast(typeOf(L.Context, E->getType()),
                   arithmeticOf(L, Left).compare(E->getOpcode(), A,
                                                 operand(L, E->getRHS())))};
}

std::optional<Value> wideExpression(Lowering &L, const Expr *E,
                                    const ExprRef &Slot) {
  QualType Ty = E->getType();
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    if (QualType In = Compound->getComputationResultType(); isWideInteger(In))
      return update(L, E, In, Slot);
  } else if (isWideInteger(Ty)) {
    if (!Binary && targetOf(E))
      return update(L, E, Ty, Slot);
    std::optional<Wide> Computed = compute(L, E);
    if (Computed)
      write(L, {Ty, Slot}, *Computed);
    return Computed ? std::optional(Value()) : std::nullopt;
  }
  if (Binary && !Binary->isCommaOp() && !Binary->isLogicalOp() &&
      (isWideInteger(Binary->getLHS()->getType()) ||
       isWideInteger(Binary->getRHS()->getType())))
    return mixedOperator(L, Binary, Slot);
  const auto *Cast = dyn_cast<CastExpr>(E);
  if (!Cast || Cast->getCastKind() != CK_IntegralToFloating ||
      !isWideInteger(Cast->getSubExpr()->getType()))
    return std::nullopt;
  return Value{
      arithmeticOf(L, Cast->getSubExpr()->getType())
          .narrow(typeOf(L.Context, Ty), operand(L, Cast->getSubExpr()))};
}

} // namespace accc::frontend::lowering
