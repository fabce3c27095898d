//===- Calls.cpp - Finding the target of a call, and its arguments --------===//

#include "Frontend/Lower/Expressions.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/Library/Library.h"
#include "Frontend/Lower/Linkage.h"
#include "Frontend/Routines.h"

namespace accc::frontend::lowering {

const FunctionDecl *functionOf(Lowering &L, const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (auto Given = L.frame().Operands.find(E);
      Given != L.frame().Operands.end())
    return Given->second.Function;
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return functionOf(L, Argument->getReplacement());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return functionOf(L, Default->getExpr());
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    return Cast->getCastKind() == CK_NoOp ? functionOf(L, Cast->getSubExpr())
                                          : nullptr;
  if (const auto *Operator = dyn_cast<UnaryOperator>(E))
    return Operator->isIncrementDecrementOp()
               ? nullptr
               : functionOf(L, Operator->getSubExpr());
  if (const auto *Call = dyn_cast<CallExpr>(E);
      Call && Call->getBuiltinCallee() && Call->isGLValue() &&
      Call->getNumArgs() == 1)
    return functionOf(L, Call->getArg(0));
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && L.frame().InLibrary)
    return adaptedFunction(L, Member->getMemberDecl());
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl()))
      return Function;
    if (auto Own = L.frame().Variables.find(variableNamedBy(Name));
        Own != L.frame().Variables.end())
      return Own->second.Function;
  }
  Expr::EvalResult Result;
  if (!E->getType()->isFunctionPointerType() ||
      !E->EvaluateAsRValue(Result, L.Context) || Result.HasSideEffects ||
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
    if (const FunctionDecl *Function =
            IsCode ? functionOf(*this, Arg) : nullptr)
      Values.push_back({.At = {.Ty = Ty, .Function = Function}});
    else
      Values.push_back(Out.stable(emit(Arg)));
  }
  return Values;
}

static bool runsRightFirst(const CallExpr *E) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
  return Operator && Operator->isAssignmentOp();
}

static Value methodCall(Lowering &L, const CallExpr *E,
                        const CXXMethodDecl *Method, const ExprRef &Slot) {
  ArrayRef<const Expr *> Args(E->getArgs(), E->getNumArgs());
  const auto *Member = dyn_cast<MemberExpr>(E->getCallee()->IgnoreParens());
  const Expr *Base = Member ? Member->getBase() : Args.consume_front();
  bool RightFirst = runsRightFirst(E);

  std::vector<Value> Values;
  if (RightFirst)
    Values = L.arguments(Args);
  Place Object = Member && Member->isArrow() ? L.pointee(Base) : L.place(Base);
  Object.Address = L.Out.stable(L.Mem.addressOf(Object));
  if (!RightFirst)
    Values = L.arguments(Args);

  if (Method->isVirtual() && !(Member && Member->hasQualifier()))
    return callVirtual(L, Method, Object, Base->getBestDynamicClassType(),
                       Values, Slot);
  Object.Ty = L.Context.getCanonicalTagType(Method->getParent());
  if (Method->isTrivial() && isa<CXXDestructorDecl>(Method))
    return {};
  if (Method->isTrivial() && (Method->isCopyAssignmentOperator() ||
                              Method->isMoveAssignmentOperator())) {
    L.Mem.copy(Object, Values[0].At);
    return {.At = Object};
  }
  noteExtent(L, Method, Object);
  Value Result = L.Calls.invoke(Method, Object, Values, Slot);
  if (E->isGLValue() && yieldsWholeElement(Method))
    Result.At = completeObject(E->getType(), Result.At.Address, Result.At.Name);
  return Result;
}

Value lowerCall(Lowering &L, const CallExpr *E, const ExprRef &Slot) {
  llvm::SaveAndRestore At(L.Out.Here, L.userPlaceOf(E->getBeginLoc()));
  if (L.Errors.endsInError(E)) {
    Value Nothing = L.Obstacles.unknown(E, Slot);
    L.Out.add(ir::Trap{});
    return Nothing;
  }
  const Expr *Target = E->getCallee()->IgnoreParenImpCasts();
  if (const auto *Destructor = dyn_cast<CXXPseudoDestructorExpr>(Target))
    return L.discard(Destructor->getBase()), Value();
  const auto *Member = dyn_cast<MemberExpr>(Target);
  const auto *Callee =
      Member ? dyn_cast<FunctionDecl>(Member->getMemberDecl()) : nullptr;
  if (!Callee)
    Callee = functionOf(L, Target);
  if (!Callee)
    return callThroughPointer(L, E, Slot);
  if ((Callee->isConstexpr() || Callee->getBuiltinID()) &&
      deviceVersionOf(Callee) == Callee)
    if (std::optional<Value> Folded = fold(L, E))
      return *Folded;
  if (std::optional<Value> Known = modelCall(L, E, Callee))
    return *Known;

  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isImplicitObjectMemberFunction())
    return methodCall(L, E, Method, Slot);
  ArrayRef<const Expr *> Args(E->getArgs(), E->getNumArgs());
  if (Method && Method->isStatic() && (Member || isa<CXXOperatorCallExpr>(E)))
    L.discard(Member ? Member->getBase() : Args.consume_front());
  if (!deviceVersionOf(Callee)->hasBody() &&
      !isDefinedElsewhere(L, deviceVersionOf(Callee))) {
    L.Obstacles.refuseUndefined(Callee);
    return L.Obstacles.unknown(E, Slot);
  }
  if (!runsRightFirst(E))
    return L.Calls.invoke(Callee, {}, L.arguments(Args), Slot);
  std::vector<Value> Reversed = L.arguments({Args[1], Args[0]});
  return L.Calls.invoke(Callee, {}, {Reversed[1], Reversed[0]}, Slot);
}

} // namespace accc::frontend::lowering
