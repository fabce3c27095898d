//===- Builtins.cpp - Functions that are lowered by their meaning ---------===//

#include "Frontend/Lower/Complex.h"
#include "Frontend/Lower/Formulas.h"
#include "Frontend/Lower/Lowering.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

/// \p Name without the suffix that gives its type, if \p IsKnown knows it then.
static StringRef stemOf(StringRef Name,
                        llvm::function_ref<bool(StringRef)> IsKnown) {
  for (StringRef Suffix : {"", "f", "l", "ll", "8", "16", "32", "64"})
    if (StringRef Stem = Name; Stem.consume_back(Suffix) && IsKnown(Stem))
      return Stem;
  return {};
}

/// The host's lgamma leaves a sign in the variable `signgam`.
static bool mentionsSignOfGamma(ASTContext &Context) {
  return llvm::any_of(
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get("signgam")),
      [](const NamedDecl *D) { return D->isReferenced(); });
}

std::optional<Value> Lowering::formula(const CallExpr *E, StringRef Name) {
  Name = stemOf(Name, [](StringRef Stem) {
    return ir::findMathFunction(Stem) || findFormula(Stem) ||
           findComplexFunction(Stem);
  });
  if (Name.empty() || !E->getNumArgs() ||
      (Name == "lgamma" && mentionsSignOfGamma(Context)))
    return std::nullopt;
  std::vector<Value> Args;
  std::vector<size_t> Marks;
  for (const Expr *Arg : E->arguments()) {
    Args.push_back(valueOf(Arg));
    Marks.push_back(Out.mark());
  }
  for (auto [Arg, Mark] : llvm::reverse(llvm::zip(Args, Marks)))
    Arg = keep(Arg, Mark);
  // A square is exact, and far cheaper than a power.
  bool Squares = Name == "pow" &&
                 ir::same(Args[1].Real, ir::constant(Args[1].Real->Ty, 2));
  bool IsIntrinsic =
      ir::findMathFunction(Name) && !Squares && !findFormula(Name);
  std::vector<ExprRef> Scalars;
  for (Value &Arg : Args) {
    Arg = IsIntrinsic ? Arg : stable(Arg);
    Scalars.push_back(Arg.Real);
  }
  if (ComplexFunction Function = findComplexFunction(Name))
    return Function(Out, Args);
  return convertTo(E->getType(),
                   {Squares ? Scalars[0] * Scalars[0]
                    : IsIntrinsic
                        ? mathCall(*ir::findMathFunction(Name), Scalars)
                        : findFormula(Name)(Scalars)});
}

/// frexp, modf and sincos, which yield a second result through a pointer.
Value Lowering::splitNumber(const CallExpr *E, StringRef Name) {
  ExprRef X = Out.stable(scalar(E->getArg(0)));
  auto Yield = [&](unsigned Index, const ExprRef &Result) {
    write(pointee(E->getArg(Index)), {Result});
  };
  if (Name == "sincos") {
    Yield(1, mathCall(Intrinsic::Sin, {X}));
    Yield(2, mathCall(Intrinsic::Cos, {X}));
    return {};
  }
  if (Name == "modf") {
    ExprRef Whole = Out.stable(mathCall(Intrinsic::Trunc, {X}));
    Yield(1, Whole);
    ExprRef Rest = ir::select(mathCall(Intrinsic::Isinf, {X}),
                              ir::constant(X->Ty, 0), X - Whole);
    return {mathCall(Intrinsic::Copysign, {Rest, X})};
  }
  ExprRef Exponent = Out.stable(
      ir::select(ir::both(mathCall(Intrinsic::Isfinite, {X}), truthOf(X)),
                 mathCall(Intrinsic::Ilogb, {X}) + 1, ir::i32(0)));
  Yield(1, Exponent);
  return {mathCall(Intrinsic::Ldexp, {X, ir::unary(ir::Op::Neg, Exponent)})};
}

/// __builtin_add_overflow and its kin.
Value Lowering::checkedArithmetic(const CallExpr *E, StringRef Name) {
  ir::Op Kind = Name.contains("add")   ? ir::Op::Add
                : Name.contains("sub") ? ir::Op::Sub
                                       : ir::Op::Mul;
  std::vector<Value> Args = arguments({E->getArgs(), 2});
  Place Target = pointee(E->getArg(2));
  CheckedResult Result =
      checked(Out, Kind, typeOf(Target.Ty), Args[0].Real, Args[1].Real);
  write(Target, {Result.Wrapped});
  return convertTo(E->getType(), {Result.Overflows});
}

/// Respells a format for OpenCL, which has no `ll` or `z` and no strings but
/// literals. Moves the arguments that are left to \p Numbers.
static std::optional<std::string>
deviceFormat(StringRef Format, ArrayRef<const Expr *> Args,
             std::vector<const Expr *> &Numbers) {
  std::string Result;
  while (!Format.empty()) {
    if (!Format.consume_front("%") || Format.starts_with("%")) {
      Result += Format[0] == '%' ? "%%" : Format.take_front();
      Format = Format.drop_front();
      continue;
    }
    StringRef Flags =
        Format.take_front(Format.find_first_not_of("-+ #.0123456789"));
    Format = Format.drop_front(Flags.size());
    StringRef Length = Format.take_front(Format.find_first_not_of("hlzjt"));
    Format = Format.drop_front(Length.size());
    if (Format.empty() || Args.empty())
      return std::nullopt;
    char Conversion = Format[0];
    Format = Format.drop_front();
    const Expr *Arg = Args.consume_front();
    const auto *Text = dyn_cast<StringLiteral>(Arg->IgnoreParenImpCasts());
    if (Conversion == 's' && Flags.empty() && Text && Text->isOrdinary() &&
        !Text->getString().contains('%')) {
      Result += Text->getString();
      continue;
    }
    if (StringRef("fFeEgGaAc").contains(Conversion))
      Length = "";
    else if (!StringRef("diouxX").contains(Conversion))
      return std::nullopt;
    else if (!Length.empty() && Length[0] != 'h')
      Length = "l";
    Result += ("%" + Flags + Length + Twine(Conversion)).str();
    // OpenCL takes a float as it is, on a device without doubles too.
    if (const auto *Promotion = dyn_cast<ImplicitCastExpr>(Arg);
        Promotion && Promotion->getCastKind() == CK_FloatingCast)
      Arg = Promotion->getSubExpr();
    Numbers.push_back(Arg);
  }
  return Args.empty() ? std::optional(Result) : std::nullopt;
}

Value Lowering::print(const CallExpr *E) {
  const FunctionDecl *Callee = functionOf(E->getCallee());
  if (!InIndependentLoop && Region.Kind != ir::ConstructKind::Parallel) {
    refuseCall(Callee, msg::WritesOutput, msg::PrintAfterOrVouch());
    return unknown(E);
  }
  const auto *Text =
      dyn_cast<StringLiteral>(E->getArg(0)->IgnoreParenImpCasts());
  std::vector<const Expr *> Numbers;
  std::optional<std::string> Format;
  if (Text && E == Discarded)
    Format = deviceFormat(Text->getString(),
                          {E->getArgs() + 1, E->getNumArgs() - 1}, Numbers);
  if (!Format) {
    refuseCall(Callee, msg::PrintsOnlyNumbers, msg::UseLiteralFormat());
    return unknown(E);
  }
  ir::Effect Print{Intrinsic::Printf, {}, std::move(*Format)};
  for (const Value &Number : arguments(Numbers))
    Print.Args.push_back(Number.Real ? Number.Real : ir::i32(0));
  Out.add(std::move(Print));
  return {};
}

/// Whether the C library has no \p Name, which any other library may then use.
static bool needsPrefix(StringRef Name) {
  auto IsOfCompiler = [](StringRef Stem) {
    return llvm::is_contained({"addressof", "assume", "bswap", "clz", "complex",
                               "ctz", "expect", "launder", "parity", "popcount",
                               "powi", "prefetch", "rotateleft", "rotateright",
                               "unpredictable", "unreachable"},
                              Stem);
  };
  return Name.ends_with("_overflow") || !stemOf(Name, IsOfCompiler).empty();
}

std::optional<Value> Lowering::builtin(const CallExpr *E,
                                       const FunctionDecl *Callee) {
  if (!Callee->getIdentifier())
    return std::nullopt;
  // std::move and its kin, whose bodies Clang does not instantiate.
  if (Callee->getBuiltinID() && Callee->isInStdNamespace() &&
      Callee->getPrimaryTemplate()) {
    Place Object = place(E->getArg(0));
    return E->isGLValue() ? Value{.At = Object} : Value{addressOf(Object)};
  }
  StringRef Name = Callee->getName();
  bool IsOfLibrary = Callee->getBuiltinID() || Name == "acc_on_device" ||
                     (Callee->isExternC() &&
                      isInLibrary(Callee->getCanonicalDecl()->getLocation()));
  const FunctionDecl *Definition = Callee->getDefinition();
  if (!IsOfLibrary || (Definition && !isInLibrary(Definition->getLocation()) &&
                       Name != "acc_on_device"))
    return std::nullopt;
  if (!Name.consume_front("__builtin_") && needsPrefix(Name))
    return std::nullopt;

  if (llvm::is_contained({"expect", "expect_with_probability", "unpredictable",
                          "assume_aligned", "launder"},
                         Name)) {
    Value First = valueOf(E->getArg(0));
    size_t Mark = Out.mark();
    for (const Expr *Hint : llvm::drop_begin(E->arguments()))
      if (Hint->HasSideEffects(Context))
        discard(Hint);
    return convertTo(E->getType(), keep(First, Mark));
  }
  if (llvm::is_contained({"assume", "unreachable"}, Name))
    return Value();
  if (Name == "prefetch")
    return discard(E->getArg(0)), Value();
  if (llvm::is_contained({"abs", "labs", "llabs", "imaxabs"}, Name)) {
    ExprRef X = Out.stable(scalar(E->getArg(0)));
    return Value{ir::maxOf(X, negated(X))};
  }
  if (Name == "addressof")
    return Value{addressOf(place(E->getArg(0)))};
  if (Name == "constant_p" || Name == "is_constant_evaluated")
    return convertTo(E->getType(), {ir::i32(0)});
  if (Name == "memcpy" || Name == "memmove")
    return copyBytes(E, Name == "memmove");
  if (Name == "memset")
    return setBytes(E);
  if (llvm::is_contained({"strlen", "memchr", "memcmp", "strcmp", "strncmp"},
                         Name))
    return searchBytes(E, Name);
  if (Name.ends_with("_overflow") && E->getNumArgs() == 3)
    return checkedArithmetic(E, Name);
  if (Name == "printf")
    return print(E);
  if (StringRef Stem = stemOf(Name,
                              [](StringRef Stem) {
                                return Stem == "frexp" || Stem == "modf" ||
                                       Stem == "sincos";
                              });
      !Stem.empty())
    return splitNumber(E, Stem);
  if (std::optional<Value> Result = formula(E, Name))
    return Result;
  return characterFunction(E, Name);
}

} // namespace accc::frontend::lowering
