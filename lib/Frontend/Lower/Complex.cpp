//===- Complex.cpp - Arithmetic on complex numbers ------------------------===//

#include "Frontend/Lower/Complex.h"

#include "Frontend/Lower/Formulas.h"

#include "llvm/ADT/StringMap.h"

#include <cmath>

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
  return either(mathCall("isinf", {Z.Real}), mathCall("isinf", {Z.Imag}));
}

/// An infinite \p Z shrunk to its direction; otherwise \p Z with zero for NaN.
static Value direction(Emitter &Out, const Value &Z) {
  ExprRef Infinite = Out.stable(isInfinite(Z));
  auto Part = [&](const ExprRef &X) {
    ExprRef Unit =
        mathCall("copysign", {ir::cast(X->Ty, mathCall("isinf", {X})), X});
    return select(either(Infinite, mathCall("isnan", {X})), Unit, X);
  };
  return stable(Out, {Part(Z.Real), Part(Z.Imag)});
}

/// \p Plain, or the result of \p Repair where both of its parts are NaN.
static Value repaired(Emitter &Out, const Value &Plain,
                      llvm::function_ref<Value(const Value &)> Repair) {
  const ir::Var *Real = Out.declare("re", Plain.Real->Ty);
  const ir::Var *Imag = Out.declare("im", Plain.Real->Ty);
  Out.assign(Real, Plain.Real);
  Out.assign(Imag, Plain.Imag);
  Value Result{ir::use(Real), ir::use(Imag)};
  Out.branch(
      both(mathCall("isnan", {Result.Real}), mathCall("isnan", {Result.Imag})),
      Out.collect([&] {
        Value Better = Repair(Result);
        Out.assign(Real, Better.Real);
        Out.assign(Imag, Better.Imag);
      }));
  return Result;
}

static Value multiply(Emitter &Out, const Value &A, const Value &B) {
  if (!ir::isFloat(A.Real->Ty))
    return times(A, B);
  return repaired(Out, times(A, B), [&](const Value &NaN) {
    Value Towards = times(direction(Out, A), direction(Out, B));
    return pick(either(isInfinite(A), isInfinite(B)),
                scaled(Towards, like(A.Real, INFINITY)), NaN);
  });
}

static Value divide(Emitter &Out, const Value &A, const Value &B) {
  auto Quotient = [&](const Value &By) {
    ExprRef Norm = Out.stable(By.Real * By.Real + By.Imag * By.Imag);
    Value Top = times(A, conjugate(By));
    return Value{Top.Real / Norm, Top.Imag / Norm};
  };
  if (!ir::isFloat(A.Real->Ty))
    return Quotient(B);
  // Scaling by a power of two keeps the divisor's norm in range, and is exact.
  ExprRef Size = Out.stable(mathCall(
      "fmax", {mathCall("fabs", {B.Real}), mathCall("fabs", {B.Imag})}));
  ExprRef Exponent =
      Out.stable(select(both(mathCall("isfinite", {Size}), truthOf(Size)),
                        minus(mathCall("ilogb", {Size})), ir::i32(0)));
  auto Rescale = [&](const Value &Z) {
    return Value{mathCall("ldexp", {Z.Real, Exponent}),
                 mathCall("ldexp", {Z.Imag, Exponent})};
  };
  Value Plain = Rescale(Quotient(stable(Out, Rescale(B))));
  return repaired(Out, Plain, [&](const Value &NaN) {
    ExprRef Huge = like(Size, INFINITY);
    Value Towards =
        stable(Out, times(direction(Out, A), conjugate(direction(Out, B))));
    auto IsFinite = [](const Value &Z) {
      return both(mathCall("isfinite", {Z.Real}),
                  mathCall("isfinite", {Z.Imag}));
    };
    return pick(ir::negate(either(truthOf(B.Real), truthOf(B.Imag))),
                scaled(A, mathCall("copysign", {Huge, B.Real})),
                pick(both(isInfinite(A), IsFinite(B)), scaled(Towards, Huge),
                     pick(both(IsFinite(A), isInfinite(B)),
                          scaled(Towards, like(Size, 0)), NaN)));
  });
}

Value complexArithmetic(Emitter &Out, BinaryOperatorKind Kind, Value A,
                        Value B) {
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
    return !A.Imag   ? scaled(B, A.Real)
           : !B.Imag ? scaled(A, B.Real)
                     : multiply(Out, A, B);
  if (!B.Imag)
    return {A.Real / B.Real, A.Imag / B.Real};
  return divide(Out, {A.Real, A.Imag ? A.Imag : Zero}, B);
}

static ExprRef magnitude(const Value &Z) {
  return mathCall("hypot", {Z.Real, Z.Imag});
}

static Value logarithm(const Value &Z) {
  return {mathCall("log", {magnitude(Z)}), mathCall("atan2", {Z.Imag, Z.Real})};
}

/// A zero stays one beside an infinite factor.
static ExprRef timesSine(const ExprRef &Factor, const ExprRef &Angle) {
  return select(truthOf(Angle), Factor * mathCall("sin", {Angle}), Angle);
}

static Value exponential(Emitter &Out, const Value &Z) {
  ExprRef Radius = Out.stable(mathCall("exp", {Z.Real}));
  return {Radius * mathCall("cos", {Z.Imag}), timesSine(Radius, Z.Imag)};
}

static Value squareRoot(Emitter &Out, const Value &Z) {
  ExprRef Half = like(Z.Real, 0.5);
  ExprRef Large =
      Out.stable(select(mathCall("isinf", {Z.Imag}), mathCall("fabs", {Z.Imag}),
                        mathCall("sqrt", {Half * magnitude(Z) +
                                          Half * mathCall("fabs", {Z.Real})})));
  ExprRef Small = Out.stable(
      select(either(mathCall("isinf", {Z.Imag}), ir::negate(truthOf(Large))),
             Large, Half * mathCall("fabs", {Z.Imag}) / Large));
  ExprRef Left = ir::lt(Z.Real, like(Z.Real, 0));
  return {select(Left, Small, Large),
          mathCall("copysign", {select(Left, Large, Small), Z.Imag})};
}

static Value power(Emitter &Out, const Value &Base, const Value &Exponent) {
  Value Product = multiply(Out, stable(Out, logarithm(Base)), Exponent);
  Value Result = exponential(Out, stable(Out, Product));
  ExprRef Zero = like(Base.Real, 0);
  return pick(both(ir::eq(magnitude(Base), Zero), ir::lt(Zero, Exponent.Real)),
              {Zero, Zero}, Result);
}

static Value hyperbolic(const char *Even, const char *Odd, const Value &Z) {
  return {mathCall(Even, {Z.Real}) * mathCall("cos", {Z.Imag}),
          timesSine(mathCall(Odd, {Z.Real}), Z.Imag)};
}

static Value hyperbolicTangent(Emitter &Out, const Value &Z) {
  Value Parts =
      stable(Out, {mathCall("tanh", {Z.Real}), mathCall("tan", {Z.Imag})});
  return divide(Out, Parts,
                stable(Out, {like(Z.Real, 1), Parts.Real * Parts.Imag}));
}

static Value timesI(const Value &Z) { return {minus(Z.Imag), Z.Real}; }
static Value overI(const Value &Z) { return {Z.Imag, minus(Z.Real)}; }

ComplexFunction findComplexFunction(StringRef Name) {
  using Args = ArrayRef<Value>;
  static const llvm::StringMap<ComplexFunction> Functions = {
      {"complex",
       [](Emitter &, Args Z) { return Value{Z[0].Real, Z[1].Real}; }},
      {"creal", [](Emitter &, Args Z) { return Value{Z[0].Real}; }},
      {"cimag", [](Emitter &, Args Z) { return Value{Z[0].Imag}; }},
      {"conj", [](Emitter &, Args Z) { return conjugate(Z[0]); }},
      {"cabs", [](Emitter &, Args Z) { return Value{magnitude(Z[0])}; }},
      {"carg", [](Emitter &, Args Z) { return Value{logarithm(Z[0]).Imag}; }},
      {"clog", [](Emitter &, Args Z) { return logarithm(Z[0]); }},
      {"cexp", [](Emitter &Out, Args Z) { return exponential(Out, Z[0]); }},
      {"csqrt", [](Emitter &Out, Args Z) { return squareRoot(Out, Z[0]); }},
      {"cpow", [](Emitter &Out, Args Z) { return power(Out, Z[0], Z[1]); }},
      {"csinh",
       [](Emitter &, Args Z) { return hyperbolic("sinh", "cosh", Z[0]); }},
      {"ccosh",
       [](Emitter &, Args Z) { return hyperbolic("cosh", "sinh", Z[0]); }},
      {"ctanh",
       [](Emitter &Out, Args Z) { return hyperbolicTangent(Out, Z[0]); }},
      {"csin",
       [](Emitter &, Args Z) {
         return overI(hyperbolic("sinh", "cosh", timesI(Z[0])));
       }},
      {"ccos", [](Emitter &,
                  Args Z) { return hyperbolic("cosh", "sinh", timesI(Z[0])); }},
      {"ctan", [](Emitter &Out, Args Z) {
         return overI(hyperbolicTangent(Out, timesI(Z[0])));
       }}};
  return Functions.lookup(Name);
}

} // namespace accc::frontend::lowering
