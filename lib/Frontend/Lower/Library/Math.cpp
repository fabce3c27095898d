//===- Math.cpp - Functions of numbers ------------------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "Frontend/Lower/Arithmetic.h"
#include "Frontend/Lower/Library/Complex.h"
#include "Frontend/Lower/Library/Formulas.h"

namespace accc::frontend::lowering {

/// \p Name without the suffix that gives its type, if a table knows it then.
static StringRef stemOf(StringRef Name) {
  for (StringRef Suffix : {"", "f", "l", "ll", "8", "16", "32", "64"})
    if (StringRef Stem = Name; Stem.consume_back(Suffix) &&
                               (ir::findMathFunction(Stem) ||
                                findFormula(Stem) || findComplexFunction(Stem)))
      return Stem;
  return {};
}

/// The host's lgamma leaves a sign in the variable `signgam`.
static bool mentionsSignOfGamma(ASTContext &Context) {
  return llvm::any_of(
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get("signgam")),
      [](const NamedDecl *D) { return D->isReferenced(); });
}

std::optional<Value> formula(Lowering &L, const CallExpr *E,
                             const FunctionDecl *Callee) {
  StringRef Name = stemOf(Callee->getName());
  if (Name.empty())
    Name = stemOf(bareNameOf(Callee));
  if (Name.empty() || !E->getNumArgs() ||
      (Name == "lgamma" && mentionsSignOfGamma(L.Context)))
    return std::nullopt;
  std::vector<Value> Args;
  std::vector<size_t> Marks;
  for (const Expr *Arg : E->arguments()) {
    Args.push_back(L.valueOf(Arg));
    Marks.push_back(L.Out.mark());
  }
  for (auto [Arg, Mark] : llvm::reverse(llvm::zip(Args, Marks)))
    Arg = L.Out.keep(Arg, Mark);
  // A square is exact, and far cheaper than a power.
  bool Squares = Name == "pow" &&
                 ir::same(Args[1].Real, ir::constant(Args[1].Real->Ty, 2));
  bool IsIntrinsic =
      ir::findMathFunction(Name) && !Squares && !findFormula(Name);
  std::vector<ExprRef> Scalars;
  for (Value &Arg : Args) {
    Arg = IsIntrinsic ? Arg : L.Out.stable(Arg);
    Scalars.push_back(Arg.Real);
  }
  if (ComplexFunction Function = findComplexFunction(Name))
    return Function(L.Out, Args);
  return convertTo(L.Context, E->getType(),
                   {Squares ? Scalars[0] * Scalars[0]
                    : IsIntrinsic
                        ? mathCall(*ir::findMathFunction(Name), Scalars)
                        : findFormula(Name)(Scalars)});
}

std::optional<Value> absoluteValue(Lowering &L, const CallExpr *E,
                                   const FunctionDecl *) {
  ExprRef X = L.Out.stable(L.scalar(E->getArg(0)));
  return Value{ir::maxOf(X, negated(L, X))};
}

/// Stores a result through a pointer that is an argument of \p E.
static void storeResult(Lowering &L, const CallExpr *E, unsigned Index,
                        const ExprRef &Result) {
  L.Mem.write(L.pointee(E->getArg(Index)), {Result});
}

std::optional<Value> splitExponent(Lowering &L, const CallExpr *E,
                                   const FunctionDecl *) {
  ExprRef X = L.Out.stable(L.scalar(E->getArg(0)));
  ExprRef Exponent = L.Out.stable(
      ir::select(ir::both(mathCall(Intrinsic::Isfinite, {X}), truthOf(X)),
                 mathCall(Intrinsic::Ilogb, {X}) + 1, ir::i32(0)));
  storeResult(L, E, 1, Exponent);
  return Value{
      mathCall(Intrinsic::Ldexp, {X, ir::unary(ir::Op::Neg, Exponent)})};
}

std::optional<Value> splitFraction(Lowering &L, const CallExpr *E,
                                   const FunctionDecl *) {
  ExprRef X = L.Out.stable(L.scalar(E->getArg(0)));
  ExprRef Whole = L.Out.stable(mathCall(Intrinsic::Trunc, {X}));
  storeResult(L, E, 1, Whole);
  ExprRef Rest = ir::select(mathCall(Intrinsic::Isinf, {X}),
                            ir::constant(X->Ty, 0), X - Whole);
  return Value{mathCall(Intrinsic::Copysign, {Rest, X})};
}

/// The quotient has glibc's bits: those of the division by at most 8 divisors.
std::optional<Value> remainderAndQuotient(Lowering &L, const CallExpr *E,
                                          const FunctionDecl *) {
  std::vector<Value> Args = L.arguments({E->getArgs(), 2});
  const ExprRef &X = Args[0].Real, &Y = Args[1].Real;
  Place Target = L.Out.stable(Value{.At = L.pointee(E->getArg(2))}).At;
  ExprRef Rest = L.Out.stable(mathCall(Intrinsic::Remainder, {X, Y}));
  L.Out.branch(
      ir::negate(mathCall(Intrinsic::Isnan, {Rest})), L.Out.collect([&] {
        ExprRef Reduced =
            mathCall(Intrinsic::Fmod, {X, Y * ir::constant(Y->Ty, 8)});
        L.Mem.write(Target, {ir::cast(ir::Type::I32,
                                      mathCall(Intrinsic::Rint,
                                               {Reduced / Y - Rest / Y}))});
      }));
  return Value{Rest};
}

std::optional<Value> sineAndCosine(Lowering &L, const CallExpr *E,
                                   const FunctionDecl *) {
  ExprRef X = L.Out.stable(L.scalar(E->getArg(0)));
  storeResult(L, E, 1, mathCall(Intrinsic::Sin, {X}));
  storeResult(L, E, 2, mathCall(Intrinsic::Cos, {X}));
  return Value();
}

} // namespace accc::frontend::lowering
