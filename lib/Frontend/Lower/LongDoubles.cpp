//===- LongDoubles.cpp - The uses of long double that need none -----------===//
//
// No device has the type. But libraries mostly use it for constants, which are
// computed here, in the host's own arithmetic. One operation between such a
// constant and a float or a double, with a result of that type, is done in that
// type where only its rounding could differ.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/HostTypes.h"

#include "Frontend/Lower/Arithmetic.h"

#include "llvm/ADT/StringMap.h"

#include <cmath>

namespace accc::frontend::lowering {

using Constant = std::optional<long double>;

/// An initializer may name its own variable.
constexpr unsigned MaxDepth = 32;

static bool isLongDouble(QualType Ty) {
  return Ty->isSpecificBuiltinType(BuiltinType::LongDouble);
}

static Constant evaluate(const ASTContext &Context, const Expr *E) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->EvaluateAsRValue(Result, Context) ||
      Result.HasSideEffects || Result.HasUndefinedBehavior)
    return std::nullopt;
  if (Result.Val.isInt() && Result.Val.getInt().getBitWidth() <= 64) {
    const llvm::APSInt &Whole = Result.Val.getInt();
    return Whole.isSigned() ? static_cast<long double>(Whole.getSExtValue())
                            : static_cast<long double>(Whole.getZExtValue());
  }
  if (!Result.Val.isFloat())
    return std::nullopt;
  std::array<char, 64> Digits;
  Result.Val.getFloat().convertToHexString(Digits.data(), 0, false,
                                           llvm::APFloat::rmNearestTiesToEven);
  return std::strtold(Digits.data(), nullptr);
}

static Constant constantOf(const ASTContext &Context, const Expr *E,
                           unsigned Depth = 0);

static Constant resultOfCall(const ASTContext &Context, const CallExpr *E,
                             unsigned Depth) {
  static const llvm::StringMap<long double (*)(long double)> Functions = {
      {"log", logl},   {"log2", log2l}, {"log10", log10l}, {"exp", expl},
      {"sqrt", sqrtl}, {"acos", acosl}, {"asin", asinl},   {"atan", atanl}};
  const FunctionDecl *Callee = E->getDirectCallee();
  if (!Callee || !Callee->getIdentifier() ||
      E->getCallee()->HasSideEffects(Context))
    return std::nullopt;
  // Clang does not evaluate `engine.max()`, though the object has no part in
  // it.
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(Method->getBody());
    const auto *Return =
        Block ? dyn_cast_or_null<ReturnStmt>(Block->body_front()) : nullptr;
    return Method->isStatic() && !E->getNumArgs() && Return
               ? constantOf(Context, Return->getRetValue(), Depth)
               : std::nullopt;
  }
  StringRef Name = Callee->getName();
  Name.consume_front("__builtin_");
  Name.consume_back("l");
  if (!Functions.contains(Name) || E->getNumArgs() != 1 ||
      !isLongDouble(E->getType()) ||
      !(Callee->getBuiltinID() || isInLibrary(Callee)))
    return std::nullopt;
  Constant X = constantOf(Context, E->getArg(0), Depth);
  return X ? Constant(Functions.lookup(Name)(*X)) : std::nullopt;
}

static Constant resultOfOperator(BinaryOperatorKind Kind, Constant A,
                                 Constant B) {
  if (!A || !B || !llvm::is_contained({BO_Add, BO_Sub, BO_Mul, BO_Div}, Kind))
    return std::nullopt;
  return Kind == BO_Add   ? *A + *B
         : Kind == BO_Sub ? *A - *B
         : Kind == BO_Mul ? *A * *B
                          : *A / *B;
}

static Constant valueOfVariable(const ValueDecl *Named, unsigned Depth) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
  if (!Variable || isa<ParmVarDecl>(Variable) || Variable->isWeak() ||
      !isLongDouble(Variable->getType()) ||
      Variable->getType().getCVRQualifiers() != Qualifiers::Const ||
      !Variable->getAnyInitializer())
    return std::nullopt;
  return constantOf(Variable->getASTContext(), Variable->getAnyInitializer(),
                    Depth);
}

static Constant computed(const ASTContext &Context, const Expr *E,
                         unsigned Depth) {
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return resultOfCall(Context, Call, Depth);
  if (!isLongDouble(E->getType()))
    return std::nullopt;
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return llvm::is_contained({CK_NoOp, CK_LValueToRValue, CK_FloatingCast,
                               CK_IntegralToFloating},
                              Cast->getCastKind())
               ? constantOf(Context, Cast->getSubExpr(), Depth)
               : std::nullopt;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return resultOfOperator(Binary->getOpcode(),
                            constantOf(Context, Binary->getLHS(), Depth),
                            constantOf(Context, Binary->getRHS(), Depth));
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && Unary->getOpcode() == UO_Minus)
    return resultOfOperator(BO_Mul, -1,
                            constantOf(Context, Unary->getSubExpr(), Depth));
  return valueOfVariable(variableNamedBy(E), Depth);
}

/// Nothing for a result that would have set errno or a flag of an error.
static Constant constantOf(const ASTContext &Context, const Expr *E,
                           unsigned Depth) {
  if (Depth > MaxDepth ||
      llvm::APFloat::semanticsPrecision(Context.getFloatTypeSemantics(
          Context.LongDoubleTy)) != std::numeric_limits<long double>::digits)
    return std::nullopt;
  Constant Found = evaluate(Context, E);
  if (!Found)
    Found = computed(Context, E->IgnoreParens(), Depth + 1);
  return Found && std::isfinite(*Found) ? Found : std::nullopt;
}

bool isLongDoubleConstant(const VarDecl *Variable) {
  return valueOfVariable(Variable, 0).has_value();
}

/// Null if \p Number is out of the range of \p Ty.
static ExprRef converted(long double Number, ir::Type Ty) {
  if (ir::isFloat(Ty))
    return ir::floating(Ty, Ty == ir::Type::F32 ? static_cast<float>(Number)
                                                : static_cast<double>(Number));
  if (Ty == ir::Type::Bool)
    return ir::boolean(Number != 0);
  return std::fabs(Number) < 0x1p63L
             ? ir::constant(Ty, static_cast<int64_t>(Number))
             : nullptr;
}

/// The constant \p E as an operand in the floating type \p Ty, or null. A sum
/// could cancel all but the constant's error.
static ExprRef operandIn(Lowering &L, QualType Ty, BinaryOperatorKind Kind,
                         const Expr *E) {
  std::optional<ir::Type> Narrow = scalarTypeOf(L.Context, Ty);
  Constant Number = constantOf(L.Context, E);
  if (!Narrow || !ir::isFloat(*Narrow) || !Number ||
      !llvm::is_contained({BO_Add, BO_Sub, BO_Mul, BO_Div}, Kind))
    return nullptr;
  ExprRef Rounded = converted(*Number, *Narrow);
  long double Allowed = BinaryOperator::isAdditiveOp(Kind) ? 0
                        : *Narrow == ir::Type::F32         ? 0x1p-24L
                                                           : 0x1p-53L;
  return std::fabs(Rounded->Float - *Number) <= Allowed * std::fabs(*Number)
             ? Rounded
             : nullptr;
}

static std::optional<Value> update(Lowering &L,
                                   const CompoundAssignOperator *E) {
  QualType Ty = E->getLHS()->getType();
  auto Kind = BinaryOperator::getOpForCompoundAssignment(E->getOpcode());
  ExprRef By = operandIn(L, Ty, Kind, E->getRHS());
  if (!By || Ty->isAtomicType())
    return std::nullopt;
  Value Target = L.Out.stable(L.emit(E->getLHS()));
  L.Mem.write(Target.At,
              arithmetic(L, Kind, L.Mem.read(Target.At), Ty, {By}, Ty));
  return E->isGLValue() ? Target : L.Mem.read(Target.At);
}

/// The operator \p E, whose result is converted to \p Ty at once.
static std::optional<Value> narrowed(Lowering &L, QualType Ty,
                                     const BinaryOperator *E) {
  for (auto [Varying, Fixed] : {std::pair(E->getLHS(), E->getRHS()),
                                std::pair(E->getRHS(), E->getLHS())}) {
    const auto *Widened = dyn_cast<ImplicitCastExpr>(Varying);
    ExprRef By = operandIn(L, Ty, E->getOpcode(), Fixed);
    if (!By || !Widened || Widened->getCastKind() != CK_FloatingCast ||
        !ASTContext::hasSameUnqualifiedType(Widened->getSubExpr()->getType(),
                                            Ty))
      continue;
    Value A = L.valueOf(Widened->getSubExpr()), B = {By};
    if (Fixed == E->getLHS())
      std::swap(A, B);
    return arithmetic(L, E->getOpcode(), A, Ty, B, Ty);
  }
  return std::nullopt;
}

std::optional<Value> longDoubleExpression(Lowering &L, const Expr *E,
                                          const ExprRef &) {
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E);
      Compound && isLongDouble(Compound->getComputationResultType()))
    return update(L, Compound);
  const auto *Cast = dyn_cast<CastExpr>(E);
  if (!Cast || !isLongDouble(Cast->getSubExpr()->getType()) ||
      !llvm::is_contained(
          {CK_FloatingCast, CK_FloatingToIntegral, CK_FloatingToBoolean},
          Cast->getCastKind()))
    return std::nullopt;
  const Expr *Operand = Cast->getSubExpr()->IgnoreParens();
  std::optional<ir::Type> Ty = scalarTypeOf(L.Context, E->getType());
  Constant Number = constantOf(L.Context, Operand);
  if (ExprRef Known = Ty && Number ? converted(*Number, *Ty) : nullptr)
    return Value{Known};
  const auto *Binary = dyn_cast<BinaryOperator>(Operand);
  return Binary ? narrowed(L, E->getType(), Binary) : std::nullopt;
}

} // namespace accc::frontend::lowering
