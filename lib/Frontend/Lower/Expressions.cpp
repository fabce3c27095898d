//===- Expressions.cpp - What all kinds of expressions share --------------===//

#include "Frontend/Lower/Lowering.h"

#include "IR/Messages.h"
#include "IR/Walk.h"

namespace accc::frontend::lowering {

/// A type that no device has is refused where it is used.
ir::Type Lowering::typeOf(QualType Ty) const {
  return scalarTypeOf(Context, Ty)
      .value_or(Ty->isFloatingType() ? ir::Type::F64 : ir::Type::I64);
}

bool Lowering::hasDeviceType(QualType Ty) const {
  return Ty->isVoidType() || isAggregate(Ty) ||
         scalarTypeOf(Context, partTypeOf(Ty));
}

Value Lowering::emit(const Expr *E, ExprRef Slot) {
  E = E->IgnoreParens();
  if (auto Given = Current->Operands.find(E); Given != Current->Operands.end())
    return {.At = Given->second};
  if (isAtomicTarget(E))
    return {.At = {.Ty = E->getType(), .IsAtomic = true}};
  if (LibraryRefused)
    return unknown(E, Slot);
  llvm::SaveAndRestore Deeper(ExpressionDepth, ExpressionDepth + 1);
  if (ExpressionDepth > MaxExpressionDepth) {
    refuse(msg::DeepExpression(MaxExpressionDepth), msg::SplitExpression());
    return unknown(E, Slot);
  }
  if (E->isGLValue()) {
    Value Result = dispatch(E, nullptr);
    nameAfter(E, Result.At);
    return Result;
  }
  if (!hasDeviceType(E->getType())) {
    refuseType(E->getType());
    return unknown(E);
  }
  if (!isAggregate(E->getType()))
    return dispatch(E, nullptr);
  if (!Slot)
    return {.At = materialize(E, /*IsTemporary=*/true)};
  dispatch(E, Slot);
  return {.At = {E->getType(), Slot}};
}

Value Lowering::dispatch(const Expr *E, const ExprRef &Slot) {
  // In C, a member of a returned struct is no lvalue.
  auto Yield = [&](const Place &P) -> Value {
    if (E->isGLValue())
      return {.At = P};
    if (!Slot)
      return read(P);
    copy({E->getType(), Slot}, P);
    return {};
  };
  if (isVector(E->getType()))
    if (std::optional<Value> Result = vectorExpression(E, Slot))
      return *Result;
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return conversion(Cast, Slot);
  if (const auto *Operator = dyn_cast<BinaryOperator>(E))
    return binary(Operator, Slot);
  if (const auto *Operator = dyn_cast<UnaryOperator>(E))
    return unary(Operator);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call, Slot);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return Yield(element(Subscript));
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !isa<EnumConstantDecl>(Member->getMemberDecl()))
    return Yield(member(Member));
  if (const auto *Name = dyn_cast<DeclRefExpr>(E); Name && E->isGLValue())
    return {.At = variable(Name->getDecl(), E)};
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return conditional(Choice, Slot);
  if (isa<CXXThisExpr>(E))
    return {self().Address};
  if (const auto *Text = dyn_cast<StringLiteral>(E))
    return Yield(stringLiteral(Text));
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return Yield(materialize(Literal->getInitializer(), true));
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return Yield(
        materialize(Temporary->getSubExpr(), !Temporary->getExtendingDecl()));
  if (const auto *Shared = dyn_cast<OpaqueValueExpr>(E))
    return Opaque.contains(E) ? Opaque[E] : emit(Shared->getSourceExpr(), Slot);
  return dispatchWrapper(E, Slot);
}

/// The expression that \p E merely stands for, or null.
static const Expr *unwrap(const Expr *E) {
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Argument->getReplacement();

  if (const auto *Name = dyn_cast<PredefinedExpr>(E))
    return Name->getFunctionName();
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getNumInits() == 1 &&
      (List->isTransparent() || !isAggregate(E->getType()) ||
       List->isStringLiteralInit()))
    return List->getInit(0);
  return nullptr;
}

Value Lowering::dispatchWrapper(const Expr *E, const ExprRef &Slot) {
  if (const Expr *Inner = unwrap(E))
    return emit(Inner, Slot);
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E))
    return fullExpression([&] { return emit(Full->getSubExpr(), Slot); });
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E)) {
    std::optional<Value> Direct = compareIterators(Rewritten);
    return Direct ? *Direct : emit(Rewritten->getSemanticForm(), Slot);
  }
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return statementExpression(Block, Slot);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return defaulted(E, Default->getExpr(), Slot);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return defaulted(E, Default->getExpr(), Slot);
  if (const auto *Where = dyn_cast<SourceLocExpr>(E))
    return sourceLocation(Where);
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return placementNew(New);
  if (isa<ArrayInitIndexExpr>(E))
    return {ir::cast(typeOf(E->getType()), ArrayIndex)};
  if (isa<CXXThrowExpr>(E)) {
    Out.add(ir::Trap{});
    return {};
  }
  if (std::optional<Value> Folded = fold(E))
    return *Folded;
  if (const auto *Constant = dyn_cast<ConstantExpr>(E))
    return evaluated(Constant, Slot);
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return sizeOfOperand(Size);
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getNumInits() == 2 && E->getType()->isAnyComplexType())
    return {Out.stable(scalar(List->getInit(0))), scalar(List->getInit(1))};
  if (isa<CXXScalarValueInitExpr>(E) && E->getType()->isVoidType())
    return {};
  if (!Slot)
    return refuseExpression(E, Slot);
  buildAggregate(E, {E->getType(), Slot});
  return {};
}

/// A default argument or member initializer sees none of the caller's names.
Value Lowering::defaulted(const Expr *Use, const Expr *E, const ExprRef &Slot) {
  Frame Own{.Function = Current->Function,
            .Uses = Current->Uses,
            .Caller = Current,
            .CallSite = Out.Here,
            .InLibrary = Current->InLibrary,
            .This = Initialized,
            .Defaulted = Current->Defaulted ? Current->Defaulted : Use};
  llvm::SaveAndRestore Enter(Current, &Own);
  // Its temporaries last as long as the expression that uses it.
  const auto *Full = dyn_cast<ExprWithCleanups>(E);
  return emit(Full ? Full->getSubExpr() : E, Slot);
}

/// Reads through the operators that only pick an lvalue, so that variables need
/// no address. Usage expects exactly this.
Value Lowering::valueOf(const Expr *E) {
  E = E->IgnoreParens();
  if (!E->isGLValue())
    return emit(E);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return choose(
        condition(Choice->getCond()),
        [&] { return valueOf(Choice->getTrueExpr()); },
        [&] { return valueOf(Choice->getFalseExpr()); });
  if (const auto *Pair = dyn_cast<BinaryOperator>(E);
      Pair && Pair->isCommaOp()) {
    discard(Pair->getLHS());
    return valueOf(Pair->getRHS());
  }
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast && Cast->getCastKind() == CK_NoOp)
    return valueOf(Cast->getSubExpr());
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return valueOf(Temporary->getSubExpr());
  if (scalarAlgorithmOf(E) != ScalarAlgorithm::None)
    return scalarAlgorithm(cast<CallExpr>(E));
  return read(place(E));
}

ExprRef Lowering::condition(const Expr *E) {
  return convertTo(Context.BoolTy, valueOf(E)).Real;
}

void Lowering::discard(const Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E))
    return scope([&] { discard(Full->getSubExpr()); });
  if (const auto *Pair = dyn_cast<BinaryOperator>(E);
      Pair && Pair->isCommaOp()) {
    discard(Pair->getLHS());
    return discard(Pair->getRHS());
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    choose(
        condition(Choice->getCond()),
        [&] { return discard(Choice->getTrueExpr()), Value(); },
        [&] { return discard(Choice->getFalseExpr()), Value(); });
    return;
  }
  if (isa<DeclRefExpr>(E->IgnoreParenImpCasts()))
    return;
  llvm::SaveAndRestore Unused(Discarded, E);
  emit(E);
}

Value Lowering::stable(Value V) {
  for (ExprRef *Part : {&V.Real, &V.Imag, &V.At.Address})
    *Part = Out.stable(*Part);
  return V;
}

Value Lowering::keep(Value V, size_t Mark) {
  for (ExprRef *Part : {&V.Real, &V.Imag, &V.At.Address})
    *Part = Out.keep(*Part, Mark);
  return V;
}

/// Runs one of two pieces of code, and yields its value or address.
Value Lowering::choose(ExprRef Condition, Producer Then, Producer Else) {
  if (std::optional<int64_t> Known = ir::asInt(Condition))
    return *Known ? Then() : Else();
  Value Yes, No;
  size_t Before = Cleanups.size();
  unsigned Made = Temporaries;
  ir::Body IfYes = Out.collect([&] { Yes = Then(); });
  size_t Between = Cleanups.size();
  ir::Body IfNo = Out.collect([&] { No = Else(); });
  if (Cleanups.size() != Before)
    Condition = Out.stable(Condition);
  for (size_t I = Before; I < Cleanups.size(); ++I)
    Cleanups[I].Guard = ir::both(
        I < Between ? Condition : ir::negate(Condition), Cleanups[I].Guard);
  // A temporary of one arm lives on after the choice.
  if (Temporaries != Made || Cleanups.size() != Before || Yes.At.Address ||
      No.At.Address) {
    Out.hoistDeclarations(IfYes);
    Out.hoistDeclarations(IfNo);
  }

  bool IsPure = IfYes.empty() && IfNo.empty();
  auto Merge = [&](const ExprRef &A, const ExprRef &B) -> ExprRef {
    // An arm that throws has no value.
    if (!A && !B)
      return nullptr;
    if (IsPure && A && B)
      return ir::select(Condition, A, B);
    const ir::Var *Chosen = Out.declare("tmp", (A ? A : B)->Ty);
    if (A)
      IfYes.push_back({ir::Assign{Chosen, A}, Out.Here});
    if (B)
      IfNo.push_back({ir::Assign{Chosen, B}, Out.Here});
    return ir::use(Chosen);
  };
  Value Result{Merge(Yes.Real, No.Real), Merge(Yes.Imag, No.Imag)};
  Result.At.Address = Merge(Yes.At.Address, No.At.Address);
  Out.branch(Condition, std::move(IfYes), std::move(IfNo));
  return Result;
}

Value Lowering::conditional(const AbstractConditionalOperator *E,
                            const ExprRef &Slot) {
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(E)) {
    Value Common = stable(emit(Elvis->getCommon()));
    Opaque[Elvis->getOpaqueValue()] = Common;
  }
  auto Arm = [&](const Expr *Operand) -> Value {
    if (Operand->getType()->isVoidType())
      return discard(Operand), Value();
    Value V = emit(Operand, Slot);
    if (Operand->isGLValue())
      return {.At = {.Address = addressOf(V.At)}};
    return Slot ? Value() : V;
  };
  Value Result = choose(
      condition(E->getCond()), [&] { return Arm(E->getTrueExpr()); },
      [&] { return Arm(E->getFalseExpr()); });
  if (!Result.Real && !Result.At.Address)
    return unknown(E, Slot);
  Result.At.Ty = E->getType();
  return Result;
}

Value Lowering::statementExpression(const StmtExpr *E, const ExprRef &Slot) {
  const CompoundStmt *Block = E->getSubStmt();
  // In a body of its own, a return is not taken for the function's only one.
  auto Apart = [&](Action Emit) { Out.append(Out.collect(Emit)); };
  if (E->getType()->isVoidType())
    return Apart([&] { statement(Block); }), Value();
  const auto *Last = dyn_cast<Expr>(Block->body_back());
  if (!Last)
    return refuseExpression(E, Slot);
  return scoped([&] {
    Apart([&] {
      sequence(ArrayRef<const Stmt *>(Block->body_begin(), Block->size() - 1));
    });
    return emit(Last, Slot);
  });
}

} // namespace accc::frontend::lowering
