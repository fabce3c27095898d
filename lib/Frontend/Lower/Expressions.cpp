//===- Expressions.cpp - What all kinds of expressions share --------------===//

#include "Frontend/Lower/Expressions.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/HostTypes.h"
#include "Frontend/Lower/Library/Allocation.h"
#include "Frontend/Lower/Library/Library.h"
#include "Frontend/Lower/Objects.h"
#include "Frontend/Lower/Statements.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

/// A region with a deeper one stays on the host.
constexpr unsigned MaxExpressionDepth = 1000;

/// A default argument or member initializer sees none of the caller's names.
static Value defaulted(Lowering &L, const Expr *Use, const Expr *E,
                       const ExprRef &Slot) {
  Frame Own{.Function = L.frame().Function,
            .Uses = L.frame().Uses,
            .Caller = &L.frame(),
            .CallSite = L.Out.Here,
            .InLibrary = L.frame().InLibrary,
            .This = L.frame().Initialized,
            .Defaulted = L.frame().Defaulted ? L.frame().Defaulted : Use};
  auto Inside = L.Stack.enter(Own);
  // Its temporaries last as long as the expression that uses it.
  const auto *Full = dyn_cast<ExprWithCleanups>(E);
  return L.emit(Full ? Full->getSubExpr() : E, Slot);
}

static Value conditional(Lowering &L, const AbstractConditionalOperator *E,
                         const ExprRef &Slot) {
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(E)) {
    Value Common = L.Out.stable(L.emit(Elvis->getCommon()));
    L.frame().Opaque[Elvis->getOpaqueValue()] = Common;
  }
  auto Arm = [&](const Expr *Operand) -> Value {
    if (Operand->getType()->isVoidType())
      return L.discard(Operand), Value();
    Value V = L.emit(Operand, Slot);
    if (Operand->isGLValue())
      return {.At = {.Address = L.Mem.addressOf(V.At)}};
    return Slot ? Value() : V;
  };
  Value Result = L.choose(
      L.condition(E->getCond()), [&] { return Arm(E->getTrueExpr()); },
      [&] { return Arm(E->getFalseExpr()); });
  if (!Result.Real && !Result.At.Address)
    return L.Obstacles.unknown(E, Slot);
  Result.At.Ty = E->getType();
  return Result;
}

static Value statementExpression(Lowering &L, const StmtExpr *E,
                                 const ExprRef &Slot) {
  const CompoundStmt *Block = E->getSubStmt();
  // In a body of its own, a return is not taken for the function's only one.
  auto Apart = [&](Action Emit) { L.Out.append(L.Out.collect(Emit)); };
  if (E->getType()->isVoidType())
    return Apart([&] { L.statement(Block); }), Value();
  const auto *Last = dyn_cast<Expr>(Block->body_back());
  if (!Last)
    return L.Obstacles.refuseExpression(E, Slot);
  return L.Lives.scoped([&] {
    Apart([&] {
      lowerSequence(
          L, ArrayRef<const Stmt *>(Block->body_begin(), Block->size() - 1));
    });
    return L.emit(Last, Slot);
  });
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

static Value dispatchWrapper(Lowering &L, const Expr *E, const ExprRef &Slot) {
  if (const Expr *Inner = unwrap(E))
    return L.emit(Inner, Slot);
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E))
    return L.Lives.fullExpression(
        [&] { return L.emit(Full->getSubExpr(), Slot); });
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E)) {
    std::optional<Value> Direct = compareIterators(L, Rewritten);
    return Direct ? *Direct : L.emit(Rewritten->getSemanticForm(), Slot);
  }
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return statementExpression(L, Block, Slot);
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return defaulted(L, E, Default->getExpr(), Slot);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return defaulted(L, E, Default->getExpr(), Slot);
  if (const auto *Where = dyn_cast<SourceLocExpr>(E))
    return sourceLocation(L, Where);
  if (const auto *New = dyn_cast<CXXNewExpr>(E))
    return New->getOperatorNew()->isReservedGlobalPlacementOperator()
               ? placementNew(L, New)
               : newExpression(L, New);
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    return deleteExpression(L, Delete);
  if (isa<ArrayInitIndexExpr>(E))
    return {ir::cast(typeOf(L.Context, E->getType()), L.frame().ArrayIndex)};
  if (isa<CXXThrowExpr>(E)) {
    L.Out.add(ir::Trap{});
    return {};
  }
  if (std::optional<Value> Folded = fold(L, E))
    return *Folded;
  if (const auto *Constant = dyn_cast<ConstantExpr>(E))
    return evaluated(L, Constant, Slot);
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return sizeOfOperand(L, Size);
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && List->getNumInits() == 2 && E->getType()->isAnyComplexType())
    return {L.Out.stable(L.scalar(List->getInit(0))),
            L.scalar(List->getInit(1))};
  if (isa<CXXScalarValueInitExpr>(E) && E->getType()->isVoidType())
    return {};
  if (!Slot)
    return L.Obstacles.refuseExpression(E, Slot);
  buildAggregate(L, E, {E->getType(), Slot});
  return {};
}

/// In C, a function is no lvalue.
static bool isPlace(const Expr *E) {
  return E->isGLValue() || E->getType()->isFunctionType();
}

static Value dispatch(Lowering &L, const Expr *E, const ExprRef &Slot) {
  // In C, a member of a returned struct is no lvalue.
  auto Yield = [&](const Place &P) -> Value {
    if (E->isGLValue())
      return {.At = P};
    if (!Slot)
      return L.Mem.read(P);
    L.Mem.copy({E->getType(), Slot}, P);
    return {};
  };
  if (isVector(E->getType()))
    if (std::optional<Value> Result = vectorExpression(L, E, Slot))
      return *Result;
  for (auto *Special : {wideExpression, longDoubleExpression, atomicExpression,
                        memberPointerExpression})
    if (std::optional<Value> Result = Special(L, E, Slot))
      return *Result;
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(L, Cast, Slot);
  if (const auto *Operator = dyn_cast<BinaryOperator>(E))
    return lowerBinary(L, Operator, Slot);
  if (const auto *Operator = dyn_cast<UnaryOperator>(E))
    return lowerUnary(L, Operator);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return lowerCall(L, Call, Slot);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return Yield(element(L, Subscript));
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !isa<EnumConstantDecl>(Member->getMemberDecl()))
    return Yield(member(L, Member));
  if (const auto *Name = dyn_cast<DeclRefExpr>(E); Name && isPlace(E))
    return {.At = variable(L, Name->getDecl(), E)};
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return conditional(L, Choice, Slot);
  if (isa<CXXThisExpr>(E))
    return {self(L).Address};
  if (const auto *Text = dyn_cast<StringLiteral>(E))
    return Yield(L.Constants.stringLiteral(Text));
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return Yield(materialize(L, Literal->getInitializer(), true));
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return Yield(materialize(L, Temporary->getSubExpr(),
                             !Temporary->getExtendingDecl()));
  if (const auto *Shared = dyn_cast<OpaqueValueExpr>(E))
    return L.frame().Opaque.contains(E) ? L.frame().Opaque[E]
                                        : L.emit(Shared->getSourceExpr(), Slot);
  return dispatchWrapper(L, E, Slot);
}

/// Gives \p P the spelling of \p E, where the user wrote that.
static void nameAfter(Lowering &L, const Expr *E, Place &P) {
  if (L.frame().InLibrary)
    return;
  P.Line = L.userPlaceOf(E->getExprLoc()).Line;
  const auto *Operator = dyn_cast<UnaryOperator>(E);
  bool Dereferences =
      Operator && Operator->getOpcode() == UO_Deref &&
      !isa<CXXThisExpr>(Operator->getSubExpr()->IgnoreParenCasts());
  if (!Dereferences && !isa<ArraySubscriptExpr, CallExpr>(E) &&
      !(isa<MemberExpr>(E) && L.Stack.isAtRoot()))
    return;
  // Inside a class, an accessor's result keeps the name of what it exposes.
  if (const auto *Call = dyn_cast<CallExpr>(E);
      Call && !Call->getNumArgs() && !L.Stack.isAtRoot() && !P.Name.empty())
    return;
  // The hidden parts of a range-based loop all stand at its colon.
  if (std::string Text = spell(L.Context, E); Text != ":")
    P.Name = std::move(Text);
}

Value Lowering::emit(const Expr *E, ExprRef Slot) {
  E = E->IgnoreParens();
  if (auto Given = frame().Operands.find(E); Given != frame().Operands.end())
    return {.At = Given->second};
  if (AtomicAccess *Atomic = frame().Atomic;
      Atomic && E->isGLValue() && isSameExpression(Context, E, Atomic->Target))
    return {.At = {.Ty = E->getType(), .Atomic = Atomic}};
  if (Obstacles.skipsLibraryCall())
    return Obstacles.unknown(E, Slot);
  llvm::SaveAndRestore Deeper(ExpressionDepth, ExpressionDepth + 1);
  if (ExpressionDepth > MaxExpressionDepth) {
    Obstacles.refuse(msg::DeepExpression(MaxExpressionDepth),
                     msg::SplitExpression());
    return Obstacles.unknown(E, Slot);
  }
  if (isPlace(E)) {
    Value Result = dispatch(*this, E, nullptr);
    nameAfter(*this, E, Result.At);
    return Result;
  }
  if (!hasDeviceType(Context, E->getType())) {
    Obstacles.refuseType(E->getType());
    return Obstacles.unknown(E);
  }
  if (!isAggregate(E->getType()))
    return dispatch(*this, E, nullptr);
  if (!Slot)
    return {.At = materialize(*this, E, /*IsTemporary=*/true)};
  dispatch(*this, E, Slot);
  return {.At = {E->getType(), Slot}};
}

/// Reads through the operators that only pick an lvalue, so that variables need
/// no address. Usage expects exactly this.
Value Lowering::valueOf(const Expr *E) {
  E = E->IgnoreParens();
  if (isWideInteger(E->getType()))
    return wideValue(*this, E);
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
    return scalarAlgorithm(*this, cast<CallExpr>(E));
  return Mem.read(place(E));
}

ExprRef Lowering::condition(const Expr *E) {
  return convertTo(Context, Context.BoolTy, valueOf(E)).Real;
}

void Lowering::discard(const Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E))
    return Lives.scope([&] { discard(Full->getSubExpr()); });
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
  llvm::SaveAndRestore Unused(frame().Discarded, E);
  emit(E);
}

Value Lowering::choose(ExprRef Condition, Producer Then, Producer Else) {
  if (std::optional<int64_t> Known = ir::asInt(Condition))
    return *Known ? Then() : Else();
  Value Yes, No;
  size_t Before = Lives.count();
  unsigned Made = Lives.temporariesMade();
  ir::Body IfYes = Out.collect([&] { Yes = Then(); });
  size_t Between = Lives.count();
  ir::Body IfNo = Out.collect([&] { No = Else(); });
  if (Lives.count() != Before) {
    Condition = Out.stable(Condition);
    Lives.guard(Before, Between, Condition);
    Lives.guard(Between, Lives.count(), ir::negate(Condition));
  }
  // A temporary of one arm lives on after the choice.
  if (Lives.temporariesMade() != Made || Lives.count() != Before ||
      Yes.At.Address || No.At.Address) {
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

} // namespace accc::frontend::lowering
