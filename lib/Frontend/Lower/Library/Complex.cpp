//===- Complex.cpp - Arithmetic on complex numbers ------------------------===//

#include "Frontend/Lower/Library/Complex.h"

#include "Frontend/Lower/Library/Formulas.h"

#include "llvm/ADT/StringMap.h"

#include <cmath>
#include <numbers>

using namespace clang;

namespace accc::frontend::lowering {

using ir::both;
using ir::either;
using ir::select;

static ExprRef minus(const ExprRef &X) { return ir::unary(ir::Op::Neg, X); }

static ExprRef like(const ExprRef &X, double Number) {
  return ir::floating(X->Ty, Number);
}

static Value stable(Emitter &Out, const Value &Z) {
  return {Out.stable(Z.Real, "re"), Out.stable(Z.Imag, "im")};
}

static Value times(const Value &A, const Value &B) {
  return {A.Real * B.Real - A.Imag * B.Imag, A.Real * B.Imag + A.Imag * B.Real};
}

static Value scaled(const Value &Z, const ExprRef &Factor) {
  return {Z.Real * Factor, Z.Imag * Factor};
}

static Value conjugate(const Value &Z) { return {Z.Real, minus(Z.Imag)}; }

static Value pick(const ExprRef &Condition, const Value &A, const Value &B) {
  return {select(Condition, A.Real, B.Real), select(Condition, A.Imag, B.Imag)};
}

static ExprRef isInfinite(const Value &Z) {
  return either(mathCall(Intrinsic::Isinf, {Z.Real}),
                mathCall(Intrinsic::Isinf, {Z.Imag}));
}

/// An infinite \p Z shrunk to its direction; otherwise \p Z with zero for NaN.
static Value direction(Emitter &Out, const Value &Z) {
  ExprRef Infinite = Out.stable(isInfinite(Z));
  auto Part = [&](const ExprRef &X) {
    ExprRef Unit =
        mathCall(Intrinsic::Copysign,
                 {ir::cast(X->Ty, mathCall(Intrinsic::Isinf, {X})), X});
    return select(either(Infinite, mathCall(Intrinsic::Isnan, {X})), Unit, X);
  };
  return stable(Out, {Part(Z.Real), Part(Z.Imag)});
}

/// \p Usual, or the result of \p Other where \p IsRare holds.
static Value unless(Emitter &Out, const Value &Usual, const ExprRef &IsRare,
                    llvm::function_ref<Value()> Other) {
  const ir::Var *Real = Out.declare("re", Usual.Real->Ty);
  const ir::Var *Imag = Out.declare("im", Usual.Real->Ty);
  Out.assign(Real, Usual.Real);
  Out.assign(Imag, Usual.Imag);
  Out.branch(IsRare, Out.collect([&] {
    Value Better = Other();
    Out.assign(Real, Better.Real);
    Out.assign(Imag, Better.Imag);
  }));
  return {ir::use(Real), ir::use(Imag)};
}

/// \p Plain, or the result of \p Repair where both of its parts are NaN.
static Value repaired(Emitter &Out, Value Plain,
                      llvm::function_ref<Value(const Value &)> Repair) {
  Plain = stable(Out, Plain);
  return unless(Out, Plain,
                both(mathCall(Intrinsic::Isnan, {Plain.Real}),
                     mathCall(Intrinsic::Isnan, {Plain.Imag})),
                [&] { return Repair(Plain); });
}

static Value multiply(Emitter &Out, const Value &A, const Value &B) {
  if (!ir::isFloat(A.Real->Ty))
    return times(A, B);
  return repaired(Out, times(A, B), [&](const Value &NaN) {
    Value Towards = times(direction(Out, A), direction(Out, B));
    // A product of two parts may overflow, beside a part that is NaN.
    ExprRef IsHuge = either(
        either(isInfinite(A), isInfinite(B)),
        either(isInfinite(scaled(A, B.Real)), isInfinite(scaled(A, B.Imag))));
    return pick(IsHuge, scaled(Towards, like(A.Real, INFINITY)), NaN);
  });
}

static Value plainQuotient(Emitter &Out, const Value &A, const Value &B) {
  ExprRef Norm = Out.stable(B.Real * B.Real + B.Imag * B.Imag);
  Value Top = times(A, conjugate(B));
  return {Top.Real / Norm, Top.Imag / Norm};
}

/// Whether products of two such parts are far from the ends of their type.
static ExprRef isModerate(const Value &Z) {
  double Most = Z.Real->Ty == ir::Type::F32 ? 0x1p50 : 0x1p480;
  auto Part = [&](const ExprRef &X) {
    ExprRef Size = mathCall(Intrinsic::Fabs, {X});
    return both(
        ir::lt(Size, like(X, Most)),
        either(ir::lt(like(X, 1 / Most), Size), ir::negate(truthOf(X))));
  };
  return both(Part(Z.Real), Part(Z.Imag));
}

static Value divide(Emitter &Out, const Value &A, const Value &B) {
  Value Plain = plainQuotient(Out, A, B);
  if (!ir::isFloat(A.Real->Ty))
    return Plain;
  ExprRef IsUsual = both(both(isModerate(A), isModerate(B)),
                         either(truthOf(B.Real), truthOf(B.Imag)));
  return unless(Out, Plain, ir::negate(IsUsual), [&] {
    auto RealPart = [&](const Value &Top) {
      return ir::call(B.Real->Ty, Intrinsic::Quotient,
                      {Top.Real, Top.Imag, B.Real, B.Imag});
    };
    return Value{RealPart(A), RealPart({A.Imag, minus(A.Real)})};
  });
}

Value complexArithmetic(Emitter &Out, BinaryOperatorKind Kind, Value A, Value B,
                        bool IsLimited) {
  ExprRef Zero = ir::constant(A.Real->Ty, 0);
  if (Kind == BO_Add)
    return {A.Real + B.Real, !A.Imag   ? B.Imag
                             : !B.Imag ? A.Imag
                                       : A.Imag + B.Imag};
  if (Kind == BO_Sub)
    return {A.Real - B.Real, !A.Imag   ? minus(B.Imag)
                             : !B.Imag ? A.Imag
                                       : A.Imag - B.Imag};
  if (Kind == BO_EQ || Kind == BO_NE) {
    ExprRef Equal =
        both(ir::eq(A.Real, B.Real),
             ir::eq(A.Imag ? A.Imag : Zero, B.Imag ? B.Imag : Zero));
    return {Kind == BO_EQ ? Equal : ir::negate(Equal)};
  }
  A = stable(Out, A);
  B = stable(Out, B);
  if (Kind == BO_Mul)
    return !A.Imag     ? scaled(B, A.Real)
           : !B.Imag   ? scaled(A, B.Real)
           : IsLimited ? times(A, B)
                       : multiply(Out, A, B);
  if (!B.Imag)
    return {A.Real / B.Real, A.Imag / B.Real};
  return (IsLimited ? plainQuotient
                    : divide)(Out, {A.Real, A.Imag ? A.Imag : Zero}, B);
}

static ExprRef magnitude(const Value &Z) {
  return mathCall(Intrinsic::Hypot, {Z.Real, Z.Imag});
}

/// A power of four by which \p Z has a magnitude that is a normal number.
static ExprRef scaleFor(const Value &Z) {
  ExprRef Size =
      mathCall(Intrinsic::Fmax, {mathCall(Intrinsic::Fabs, {Z.Real}),
                                 mathCall(Intrinsic::Fabs, {Z.Imag})});
  return select(ir::lt(like(Size, 0x1p100), Size), like(Size, 0.25),
                select(ir::lt(Size, like(Size, 0x1p-100)), like(Size, 0x1p60),
                       like(Size, 1)));
}

static ExprRef argument(const Value &Z) {
  return mathCall(Intrinsic::Atan2, {Z.Imag, Z.Real});
}

static Value logarithm(Emitter &Out, const Value &Z) {
  ExprRef Scale = Out.stable(scaleFor(Z));
  return {mathCall(Intrinsic::Log, {magnitude(scaled(Z, Scale))}) -
              mathCall(Intrinsic::Log, {Scale}),
          argument(Z)};
}

/// A zero stays one beside an infinite factor.
static ExprRef timesSine(const ExprRef &Factor, const ExprRef &Angle) {
  return select(truthOf(Angle), Factor * mathCall(Intrinsic::Sin, {Angle}),
                Angle);
}

/// \p Sizes times the cosine and the sine of Z's imaginary part. A size may
/// overflow where the result does not; it is then \p Share of an exponential.
static Value onCircle(Emitter &Out, const Value &Z, Value Sizes, double Share) {
  Sizes = stable(Out, Sizes);
  auto Parts = [&](const Value &By) {
    return Value{By.Real * mathCall(Intrinsic::Cos, {Z.Imag}),
                 timesSine(By.Imag, Z.Imag)};
  };
  Value Result = unless(Out, Parts(Sizes), isInfinite(Sizes), [&] {
    ExprRef Root = Out.stable(
        mathCall(Intrinsic::Exp,
                 {like(Z.Real, 0.5) * mathCall(Intrinsic::Fabs, {Z.Real})}));
    auto Rest = [&](const ExprRef &Size) {
      return mathCall(Intrinsic::Copysign, {Root * like(Root, Share), Size});
    };
    Value Smaller = stable(Out, Parts({Rest(Sizes.Real), Rest(Sizes.Imag)}));
    return Value{Smaller.Real * Root,
                 select(truthOf(Z.Imag), Smaller.Imag * Root, Smaller.Imag)};
  });
  // Without an angle, only an exact zero or infinity says anything.
  return unless(
      Out, Result, ir::negate(mathCall(Intrinsic::Isfinite, {Z.Imag})), [&] {
        ExprRef IsInfinite = mathCall(Intrinsic::Isinf, {Z.Real}),
                NaN = like(Z.Real, NAN);
        auto OrZero = [&](const ExprRef &Size, const ExprRef &Other) {
          return select(both(either(IsInfinite, ir::negate(truthOf(Z.Real))),
                             ir::negate(truthOf(Size))),
                        Size, Other);
        };
        return Value{
            OrZero(Sizes.Real, select(IsInfinite, like(Z.Real, INFINITY), NaN)),
            OrZero(Sizes.Imag, NaN)};
      });
}

static Value exponential(Emitter &Out, const Value &Z) {
  ExprRef Radius = Out.stable(mathCall(Intrinsic::Exp, {Z.Real}));
  return onCircle(Out, Z, {Radius, Radius}, 1);
}

static Value squareRoot(Emitter &Out, const Value &Z) {
  ExprRef Half = like(Z.Real, 0.5), Scale = Out.stable(scaleFor(Z));
  ExprRef Mean = Half * magnitude(scaled(Z, Scale)) +
                 Half * mathCall(Intrinsic::Fabs, {Z.Real * Scale});
  ExprRef Large = Out.stable(select(
      mathCall(Intrinsic::Isinf, {Z.Imag}), mathCall(Intrinsic::Fabs, {Z.Imag}),
      mathCall(Intrinsic::Sqrt, {Mean}) / mathCall(Intrinsic::Sqrt, {Scale})));
  ExprRef Small = Out.stable(select(
      either(mathCall(Intrinsic::Isinf, {Z.Imag}), ir::negate(truthOf(Large))),
      Large, mathCall(Intrinsic::Fabs, {Z.Imag}) / (Large + Large)));
  ExprRef Left = ir::lt(Z.Real, like(Z.Real, 0));
  return {select(Left, Small, Large),
          mathCall(Intrinsic::Copysign, {select(Left, Large, Small), Z.Imag})};
}

static Value power(Emitter &Out, const Value &Base, const Value &Exponent) {
  Value Product = multiply(Out, stable(Out, logarithm(Out, Base)), Exponent);
  return exponential(Out, stable(Out, Product));
}

static Value hyperbolic(Emitter &Out, Intrinsic Even, Intrinsic Odd,
                        const Value &Z) {
  return onCircle(Out, Z, {mathCall(Even, {Z.Real}), mathCall(Odd, {Z.Real})},
                  0.5);
}

static Value hyperbolicTangent(Emitter &Out, const Value &Z) {
  Value Parts = stable(Out, {mathCall(Intrinsic::Tanh, {Z.Real}),
                             mathCall(Intrinsic::Tan, {Z.Imag})});
  Value Quotient = divide(
      Out, Parts, stable(Out, {like(Z.Real, 1), Parts.Real * Parts.Imag}));
  return pick(mathCall(Intrinsic::Isinf, {Z.Real}),
              {Parts.Real,
               mathCall(Intrinsic::Copysign, {like(Z.Real, 0), Parts.Imag})},
              pick(both(truthOf(Z.Real), truthOf(Z.Imag)), Quotient, Parts));
}

static Value timesI(const Value &Z) { return {minus(Z.Imag), Z.Real}; }
static Value overI(const Value &Z) { return {Z.Imag, minus(Z.Real)}; }

static Value swapped(const Value &Z) { return {Z.Imag, Z.Real}; }

static ExprRef withSignOf(const ExprRef &Size, const ExprRef &Sign) {
  return mathCall(Intrinsic::Copysign, {Size, Sign});
}

/// Whether 1 is negligible beside the square of \p Z.
static ExprRef isFar(const Value &Z) {
  auto Part = [](const ExprRef &X) {
    return ir::lt(like(X, 0x1p28), mathCall(Intrinsic::Fabs, {X}));
  };
  return either(Part(Z.Real), Part(Z.Imag));
}

/// The arc sine or the arc cosine, from the roots of 1 - z and 1 + z, in which
/// nothing cancels.
static Value arc(Emitter &Out, const Value &Z, bool OfSine) {
  ExprRef One = like(Z.Real, 1);
  Value A =
      stable(Out, squareRoot(Out, stable(Out, {One - Z.Real, minus(Z.Imag)})));
  Value B = stable(Out, squareRoot(Out, stable(Out, {One + Z.Real, Z.Imag})));
  Value Near = {OfSine ? argument({times(A, B).Real, Z.Real})
                       : like(One, 2) * argument({B.Real, A.Real}),
                mathCall(Intrinsic::Asinh, {times(conjugate(A), B).Imag})};
  Value Result = unless(Out, Near, isFar(Z), [&] {
    ExprRef Height = mathCall(Intrinsic::Fabs, {Z.Imag});
    return Value{OfSine ? argument({Height, Z.Real})
                        : argument({Z.Real, Height}),
                 logarithm(Out, Z).Real + like(One, std::numbers::ln2)};
  });
  return {select(truthOf(Z.Real), Result.Real,
                 OfSine ? Z.Real : like(One, std::numbers::pi / 2)),
          withSignOf(Result.Imag, OfSine ? Z.Imag : minus(Z.Imag))};
}

static Value areaCosine(Emitter &Out, const Value &Z) {
  Value Angle = arc(Out, Z, false);
  return {mathCall(Intrinsic::Fabs, {Angle.Imag}),
          withSignOf(Angle.Real, Z.Imag)};
}

static Value areaTangent(Emitter &Out, const Value &Z) {
  ExprRef One = like(Z.Real, 1), Half = like(One, 0.5),
          Quarter = like(One, 0.25);
  ExprRef X = Out.stable(mathCall(Intrinsic::Fabs, {Z.Real})), Y = Z.Imag;
  ExprRef Gap = Out.stable(magnitude({One - X, Y}));
  // Beside the pole, the square of the gap may underflow.
  Value Near = {
      select(ir::lt(Gap, Quarter),
             Half * (mathCall(Intrinsic::Log, {magnitude({One + X, Y})}) -
                     mathCall(Intrinsic::Log, {Gap})),
             Quarter *
                 mathCall(Intrinsic::Log1p, {like(One, 4) * X / (Gap * Gap)})),
      Half * argument({(One - X) * (One + X) - Y * Y, Y + Y})};
  Value Result = unless(Out, Near, isFar(Z), [&] {
    ExprRef Size = Out.stable(magnitude(scaled(Z, Half)));
    return Value{select(isInfinite(Z), like(One, 0), Quarter * X / Size / Size),
                 select(either(mathCall(Intrinsic::Isnan, {Y}),
                               both(mathCall(Intrinsic::Isnan, {X}),
                                    mathCall(Intrinsic::Isfinite, {Y}))),
                        like(One, NAN),
                        withSignOf(like(One, std::numbers::pi / 2), Y) -
                            select(isInfinite(Z), like(One, 0),
                                   Quarter * Y / Size / Size))};
  });
  return {select(truthOf(X), withSignOf(Result.Real, Z.Real), Z.Real),
          Result.Imag};
}

ComplexFunction findComplexFunction(StringRef Name) {
  using Args = ArrayRef<Value>;
  static const llvm::StringMap<ComplexFunction> Functions = {
      {"__builtin_complex",
       [](Emitter &, Args Z) { return Value{Z[0].Real, Z[1].Real}; }},
      {"creal", [](Emitter &, Args Z) { return Value{Z[0].Real}; }},
      {"cimag", [](Emitter &, Args Z) { return Value{Z[0].Imag}; }},
      {"conj", [](Emitter &, Args Z) { return conjugate(Z[0]); }},
      {"cabs", [](Emitter &, Args Z) { return Value{magnitude(Z[0])}; }},
      {"carg", [](Emitter &, Args Z) { return Value{argument(Z[0])}; }},
      {"clog", [](Emitter &Out, Args Z) { return logarithm(Out, Z[0]); }},
      {"cexp", [](Emitter &Out, Args Z) { return exponential(Out, Z[0]); }},
      {"csqrt", [](Emitter &Out, Args Z) { return squareRoot(Out, Z[0]); }},
      {"cpow", [](Emitter &Out, Args Z) { return power(Out, Z[0], Z[1]); }},
      {"casin", [](Emitter &Out, Args Z) { return arc(Out, Z[0], true); }},
      {"cacos", [](Emitter &Out, Args Z) { return arc(Out, Z[0], false); }},
      {"catan",
       [](Emitter &Out, Args Z) {
         return swapped(areaTangent(Out, swapped(Z[0])));
       }},
      {"casinh", [](Emitter &Out,
                    Args Z) { return swapped(arc(Out, swapped(Z[0]), true)); }},
      {"cacosh", [](Emitter &Out, Args Z) { return areaCosine(Out, Z[0]); }},
      {"catanh", [](Emitter &Out, Args Z) { return areaTangent(Out, Z[0]); }},
      {"csinh",
       [](Emitter &Out, Args Z) {
         return hyperbolic(Out, Intrinsic::Sinh, Intrinsic::Cosh, Z[0]);
       }},
      {"ccosh",
       [](Emitter &Out, Args Z) {
         return hyperbolic(Out, Intrinsic::Cosh, Intrinsic::Sinh, Z[0]);
       }},
      {"ctanh",
       [](Emitter &Out, Args Z) { return hyperbolicTangent(Out, Z[0]); }},
      {"csin",
       [](Emitter &Out, Args Z) {
         return overI(
             hyperbolic(Out, Intrinsic::Sinh, Intrinsic::Cosh, timesI(Z[0])));
       }},
      {"ccos",
       [](Emitter &Out, Args Z) {
         return hyperbolic(Out, Intrinsic::Cosh, Intrinsic::Sinh, timesI(Z[0]));
       }},
      {"ctan", [](Emitter &Out, Args Z) {
         return overI(hyperbolicTangent(Out, timesI(Z[0])));
       }}};
  return Functions.lookup(Name);
}

} // namespace accc::frontend::lowering
