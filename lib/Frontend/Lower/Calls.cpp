//===- Calls.cpp - Finding the target of a call, and its arguments --------===//

#include "Frontend/Lower/Lowering.h"

#include "Frontend/Routines.h"
#include "IR/Messages.h"

#include "clang/AST/RecordLayout.h"

namespace accc::frontend::lowering {

/// The function that \p E is, or certainly points to. Emits nothing.
const FunctionDecl *Lowering::functionOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (auto Given = Current->Operands.find(E); Given != Current->Operands.end())
    return Given->second.Function;
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return functionOf(Argument->getReplacement());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return functionOf(Default->getExpr());
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    return Cast->getCastKind() == CK_NoOp ? functionOf(Cast->getSubExpr())
                                          : nullptr;
  if (const auto *Operator = dyn_cast<UnaryOperator>(E))
    return Operator->isIncrementDecrementOp()
               ? nullptr
               : functionOf(Operator->getSubExpr());
  if (const auto *Call = dyn_cast<CallExpr>(E);
      Call && Call->getBuiltinCallee() && Call->isGLValue() &&
      Call->getNumArgs() == 1)
    return functionOf(Call->getArg(0));
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && Current->InLibrary)
    return adaptedFunction(Member->getMemberDecl());
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl()))
      return Function;
    if (auto Own = Current->Variables.find(variableNamedBy(Name));
        Own != Current->Variables.end())
      return Own->second.Function;
  }
  Expr::EvalResult Result;
  if (!E->getType()->isFunctionPointerType() ||
      !E->EvaluateAsRValue(Result, Context) || Result.HasSideEffects ||
      !Result.Val.isLValue())
    return nullptr;
  return dyn_cast_or_null<FunctionDecl>(
      Result.Val.getLValueBase().dyn_cast<const ValueDecl *>());
}

/// Sema has made each argument a glvalue exactly if it binds a reference.
std::vector<Value> Lowering::arguments(ArrayRef<const Expr *> Args) {
  std::vector<Value> Values;
  for (const Expr *Arg : Args) {
    QualType Ty = Arg->getType();
    bool IsCode =
        Ty->isFunctionType() ||
        (Ty->isFunctionPointerType() &&
         (!Arg->isGLValue() || Ty.isConstQualified() || Arg->isXValue()));
    if (const FunctionDecl *Function = IsCode ? functionOf(Arg) : nullptr)
      Values.push_back({.At = {.Ty = Ty, .Function = Function}});
    else
      Values.push_back(stable(emit(Arg)));
  }
  return Values;
}

namespace {

/// Seeks the last override of a method for one base of a complete object. That
/// may have several bases of the class, each with overrides of its own.
struct OverriderSearch {
  const CXXMethodDecl *Method;
  const Place &Base;
  const CXXMethodDecl *Final = nullptr;
  int64_t FinalOffset = 0;

  /// Returns whether the \p Class at \p Offset holds the base.
  bool visit(const CXXRecordDecl *Class, int64_t Offset) {
    const ASTContext &Context = Class->getASTContext();
    bool Holds = Offset == Base.OffsetInComplete &&
                 declaresSameEntity(Class, Method->getParent());
    for (const CXXBaseSpecifier &Step : Class->bases()) {
      const CXXRecordDecl *Inner = Step.getType()->getAsCXXRecordDecl();
      CharUnits Start =
          Step.isVirtual()
              ? Context.getASTRecordLayout(Base.Complete)
                    .getVBaseClassOffset(Inner)
              : Context.getASTRecordLayout(Class).getBaseClassOffset(Inner) +
                    CharUnits::fromQuantity(Offset);
      Holds |= visit(Inner, Start.getQuantity());
    }
    const CXXMethodDecl *Own =
        Holds ? Method->getCorrespondingMethodDeclaredInClass(Class) : nullptr;
    if (Own && (!Final || Class->isDerivedFrom(Final->getParent()))) {
      Final = Own;
      FinalOffset = Offset;
    }
    return Holds;
  }
};

} // namespace

/// The method that a virtual call reaches, where the object's class is certain.
/// Moves \p Object to the class of that method.
const CXXMethodDecl *Lowering::overrider(const CXXMethodDecl *Method,
                                         Place &Object) {
  if (Method->hasAttr<FinalAttr>() || Method->getParent()->isEffectivelyFinal())
    return Method;
  if (!Object.Complete)
    return nullptr;
  OverriderSearch Search{Method, Object};
  Search.visit(Object.Complete, 0);
  if (!Search.Final || !Context.hasSameType(Search.Final->getReturnType(),
                                            Method->getReturnType()))
    return nullptr;
  Object.Address =
      Object.Address + (Search.FinalOffset - Object.OffsetInComplete);
  Object.OffsetInComplete = Search.FinalOffset;
  return Search.Final;
}

static bool runsRightFirst(const CallExpr *E) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
  return Operator && Operator->isAssignmentOp();
}

Value Lowering::methodCall(const CallExpr *E, const CXXMethodDecl *Method,
                           const ExprRef &Slot) {
  ArrayRef<const Expr *> Args(E->getArgs(), E->getNumArgs());
  const auto *Member = dyn_cast<MemberExpr>(E->getCallee()->IgnoreParens());
  const Expr *Base = Member ? Member->getBase() : Args.consume_front();
  bool RightFirst = runsRightFirst(E);

  std::vector<Value> Values;
  if (RightFirst)
    Values = arguments(Args);
  Place Object = Member && Member->isArrow() ? pointee(Base) : place(Base);
  Object.Address = Out.stable(addressOf(Object));
  if (!RightFirst)
    Values = arguments(Args);

  if (Method->isVirtual() && !(Member && Member->hasQualifier())) {
    const CXXMethodDecl *Final = overrider(Method, Object);
    if (!Final) {
      refuseCall(Method, msg::Virtual, msg::UseFinalClass());
      return unknown(E, Slot);
    }
    Method = Final;
  }
  Object.Ty = Context.getCanonicalTagType(Method->getParent());
  if (Method->isTrivial() && isa<CXXDestructorDecl>(Method))
    return {};
  if (Method->isTrivial() && (Method->isCopyAssignmentOperator() ||
                              Method->isMoveAssignmentOperator())) {
    copy(Object, Values[0].At);
    return {.At = Object};
  }
  noteExtent(Method, Object);
  Value Result = invoke(Method, Object, Values, Slot);
  if (E->isGLValue() && yieldsWholeElement(Method))
    Result.At = completeObject(E->getType(), Result.At.Address, Result.At.Name);
  return Result;
}

Value Lowering::call(const CallExpr *E, const ExprRef &Slot) {
  llvm::SaveAndRestore At(Out.Here, userPlaceOf(E));
  if (Errors.endsInError(E)) {
    Value Nothing = unknown(E, Slot);
    Out.add(ir::Trap{});
    return Nothing;
  }
  const Expr *Target = E->getCallee()->IgnoreParenImpCasts();
  if (const auto *Destructor = dyn_cast<CXXPseudoDestructorExpr>(Target))
    return discard(Destructor->getBase()), Value();
  const auto *Member = dyn_cast<MemberExpr>(Target);
  const auto *Callee =
      Member ? dyn_cast<FunctionDecl>(Member->getMemberDecl()) : nullptr;
  if (!Callee)
    Callee = functionOf(Target);
  if (!Callee) {
    refuse(msg::CallThroughPointer(spell(Target)), msg::CallByName());
    return unknown(E, Slot);
  }
  if ((Callee->isConstexpr() || Callee->getBuiltinID()) &&
      deviceVersionOf(Callee) == Callee)
    if (std::optional<Value> Folded = fold(E))
      return *Folded;
  if (scalarAlgorithmOf(E) != ScalarAlgorithm::None && E->isPRValue())
    return scalarAlgorithm(E);
  if (std::optional<Value> Known = builtin(E, Callee))
    return *Known;

  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isImplicitObjectMemberFunction())
    return methodCall(E, Method, Slot);
  ArrayRef<const Expr *> Args(E->getArgs(), E->getNumArgs());
  if (Method && Method->isStatic() && (Member || isa<CXXOperatorCallExpr>(E)))
    discard(Member ? Member->getBase() : Args.consume_front());
  if (!deviceVersionOf(Callee)->hasBody() &&
      !isDefinedElsewhere(deviceVersionOf(Callee))) {
    refuseUndefined(Callee);
    return unknown(E, Slot);
  }
  if (!runsRightFirst(E))
    return invoke(Callee, {}, arguments(Args), Slot);
  std::vector<Value> Reversed = arguments({Args[1], Args[0]});
  return invoke(Callee, {}, {Reversed[1], Reversed[0]}, Slot);
}

} // namespace accc::frontend::lowering
