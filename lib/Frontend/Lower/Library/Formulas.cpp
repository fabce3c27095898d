//===- Formulas.cpp - Pure library functions of scalars -------------------===//

#include "Frontend/Lower/Library/Formulas.h"

#include "llvm/ADT/StringMap.h"

#include <cmath>

namespace accc::frontend::lowering {

using namespace ir;
using Args = llvm::ArrayRef<ExprRef>;

ExprRef mathCall(Intrinsic Function, std::vector<ExprRef> Args) {
  char Result = rowOf(Function).Result;
  Type Ty = Result == 'b'   ? Type::Bool
            : Result == 'i' ? Type::I32
                            : Args[0]->Ty;
  return call(Ty, Function, std::move(Args));
}

static ExprRef zeroLike(const ExprRef &X) { return constant(X->Ty, 0); }
static int64_t widthOf(const ExprRef &X) { return int64_t{8} * sizeOf(X->Ty); }

/// \p X as an unsigned word that the bit functions take.
static ExprRef word(const ExprRef &X) {
  return ir::cast(sizeOf(X->Ty) == 8 ? Type::U64 : Type::U32,
                  ir::cast(unsignedOfSize(sizeOf(X->Ty)), X));
}

static ExprRef population(const ExprRef &X) {
  return call(word(X)->Ty, Intrinsic::Popcount, {word(X)});
}

static ExprRef leadingZeros(Args X) {
  ExprRef Word = word(X[0]);
  return call(Word->Ty, Intrinsic::Clz, {Word}) -
         (widthOf(Word) - widthOf(X[0]));
}

static ExprRef trailingZeros(Args X) {
  ExprRef Word = word(X[0]);
  return population(binary(Op::BitAnd, unary(Op::Complement, Word), Word - 1));
}

/// The generic bit counts take their result for zero as a second argument.
template <Formula Count> static ExprRef orDefault(Args X) {
  ExprRef Result = ir::cast(Type::I32, Count(X));
  return X.size() == 2 ? select(truthOf(X[0]), Result, X[1]) : Result;
}

static ExprRef swapBytes(Args X) {
  ExprRef Word = word(X[0]), Result = zeroLike(Word);
  auto Number = [&](int64_t N) { return constant(Word->Ty, N); };
  for (int64_t Bit = 0; Bit < widthOf(X[0]); Bit += 8) {
    ExprRef Byte =
        binary(Op::BitAnd, binary(Op::Shr, Word, Number(Bit)), Number(0xff));
    Result = binary(Op::BitOr, Result,
                    binary(Op::Shl, Byte, Number(widthOf(X[0]) - 8 - Bit)));
  }
  return Result;
}

template <Op Forth, Op Back> static ExprRef rotate(Args X) {
  ExprRef Word = word(X[0]), By = ir::cast(Word->Ty, X[1]);
  ExprRef Mask = constant(Word->Ty, widthOf(X[0]) - 1);
  return binary(
      Op::BitOr, binary(Forth, Word, binary(Op::BitAnd, By, Mask)),
      binary(Back, Word, binary(Op::BitAnd, zeroLike(By) - By, Mask)));
}

static ExprRef signOfInfinity(Args X) {
  return select(mathCall(Intrinsic::Isinf, X),
                select(lt(X[0], zeroLike(X[0])), i32(-1), i32(1)), i32(0));
}

/// C leaves the exponents of 0 and NaN open, and OpenCL has its own.
static ExprRef exponentOf(Args X) {
  return select(
      mathCall(Intrinsic::Isnan, X), i32(FP_ILOGBNAN),
      select(truthOf(X[0]), mathCall(Intrinsic::Ilogb, X), i32(FP_ILOGB0)));
}

/// Takes the codes for NaN, infinite, normal, subnormal and zero first.
static ExprRef classify(Args X) {
  return select(mathCall(Intrinsic::Isnan, {X[5]}), X[0],
                select(mathCall(Intrinsic::Isinf, {X[5]}), X[1],
                       select(mathCall(Intrinsic::Isnormal, {X[5]}), X[2],
                              select(truthOf(X[5]), X[3], X[4]))));
}

static ExprRef inRange(const ExprRef &X, char First, char Last) {
  return both(le(i32(First), X), le(X, i32(Last)));
}

/// Without an \p Order, that is the first argument.
template <Intrinsic Function, int Order = -1> static ExprRef bessel(Args X) {
  return call(X.back()->Ty, Function,
              {Order < 0 ? X[0] : i32(Order), X.back()});
}

Formula findFormula(llvm::StringRef Name) {
  static const llvm::StringMap<Formula> Formulas = {
      {"lround", [](Args X) { return mathCall(Intrinsic::Round, X); }},
      {"llround", [](Args X) { return mathCall(Intrinsic::Round, X); }},
      {"lrint", [](Args X) { return mathCall(Intrinsic::Rint, X); }},
      {"llrint", [](Args X) { return mathCall(Intrinsic::Rint, X); }},
      {"nearbyint", [](Args X) { return mathCall(Intrinsic::Rint, X); }},
      {"roundeven", [](Args X) { return mathCall(Intrinsic::Rint, X); }},
      {"scalbn", [](Args X) { return mathCall(Intrinsic::Ldexp, X); }},
      {"finite", [](Args X) { return mathCall(Intrinsic::Isfinite, X); }},
      {"__builtin_powi",
       [](Args X) {
         return mathCall(Intrinsic::Pow, {X[0], ir::cast(X[0]->Ty, X[1])});
       }},
      {"j0", bessel<Intrinsic::BesselJ, 0>},
      {"j1", bessel<Intrinsic::BesselJ, 1>},
      {"jn", bessel<Intrinsic::BesselJ>},
      {"y0", bessel<Intrinsic::BesselY, 0>},
      {"y1", bessel<Intrinsic::BesselY, 1>},
      {"yn", bessel<Intrinsic::BesselY>},
      {"ilogb", exponentOf},
      {"isinf_sign", signOfInfinity},
      {"fpclassify", classify},
      {"isgreater", [](Args X) { return lt(X[1], X[0]); }},
      {"isgreaterequal", [](Args X) { return le(X[1], X[0]); }},
      {"isless", [](Args X) { return lt(X[0], X[1]); }},
      {"islessequal", [](Args X) { return le(X[0], X[1]); }},
      {"islessgreater",
       [](Args X) { return either(lt(X[0], X[1]), lt(X[1], X[0])); }},
      {"isunordered",
       [](Args X) {
         return either(mathCall(Intrinsic::Isnan, {X[0]}),
                       mathCall(Intrinsic::Isnan, {X[1]}));
       }},
      {"isdigit", [](Args X) { return inRange(X[0], '0', '9'); }},
      {"__builtin_clz", leadingZeros},
      {"__builtin_clzg", orDefault<leadingZeros>},
      {"__builtin_ctz", trailingZeros},
      {"__builtin_ctzg", orDefault<trailingZeros>},
      {"__builtin_popcount", [](Args X) { return population(X[0]); }},
      {"__builtin_popcountg", [](Args X) { return population(X[0]); }},
      {"__builtin_parity", [](Args X) { return population(X[0]) % 2; }},
      {"ffs",
       [](Args X) {
         return select(truthOf(X[0]), trailingZeros(X) + 1,
                       zeroLike(word(X[0])));
       }},
      {"__builtin_bswap", swapBytes},
      {"__builtin_rotateleft", rotate<Op::Shl, Op::Shr>},
      {"__builtin_rotateright", rotate<Op::Shr, Op::Shl>}};
  return Formulas.lookup(Name);
}

} // namespace accc::frontend::lowering
