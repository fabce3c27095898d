//===- FunctionPointers.cpp - Functions as data ---------------------------===//

#include "Frontend/Lower/Dispatch.h"

#include "Frontend/Lower/Library/Library.h"
#include "Frontend/Lower/Objects.h"
#include "Frontend/Targets.h"
#include "IR/Messages.h"

#include "clang/AST/DeclTemplate.h"

namespace accc::frontend::lowering {

/// Null if the host cannot tell it.
static ExprRef hostAddressOf(Lowering &L, const FunctionDecl *Function) {
  std::string Giver = Targets::of(L.Context).addressGiver(Function);
  if (Giver.empty())
    return nullptr;
  return L.Host.capture({.Kind = ir::Capture::Value,
                         .Text = Giver + "()",
                         .AtFileScope = true,
                         .Name = closureBehind(Function)
                                     ? "lambda"
                                     : Function->getNameAsString()},
                        ir::Type::Ptr);
}

Place asData(Lowering &L, const Place &P) {
  if (!P.Function)
    return P;
  ExprRef Address = hostAddressOf(L, P.Function);
  if (!Address)
    return P;
  // The host may fail to find the function's symbol.
  L.Out.branch(ir::negate(truthOf(Address)),
               L.Out.collect([&] { L.Out.add(ir::Trap{ir::Trap::Rare}); }));
  if (P.Ty->isFunctionType())
    return {P.Ty, Address, P.Name};
  Place Pointer;
  L.Out.into(L.Out.Prologue, [&] {
    Pointer = L.Mem.allocate(P.Ty.getUnqualifiedType(), P.Name);
    L.Mem.write(Pointer, {Address});
  });
  return Pointer;
}

std::optional<Place> copyOfFunctionTable(Lowering &L, const ValueDecl *Variable,
                                         const Expr *Use) {
  const auto *Table = dyn_cast<VarDecl>(Variable);
  QualType Element = L.Context.getBaseElementType(Variable->getType());
  const VarDecl *Definition = nullptr;
  if (!Table || !Table->hasGlobalStorage() ||
      !Element->isFunctionPointerType() || !Element.isConstQualified() ||
      Element.isVolatileQualified() || !Table->getAnyInitializer(Definition) ||
      !Definition->getInit()->isConstantInitializer(L.Context, false) ||
      L.Host.nameOnHost(Variable, Use))
    return std::nullopt;
  Place Copy = L.Mem.allocate(Definition->getType(), Table->getNameAsString());
  L.Lives.noteTemporary();
  initialize(L, Copy, Definition->getInit());
  return Copy;
}

/// Whether \p Call, through a pointer to a \p Wanted, is valid for \p Function.
static bool fits(ASTContext &Context, const FunctionDecl *Function,
                 QualType Wanted, const CallExpr *Call) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isImplicitObjectMemberFunction())
    return false;
  if (Context.getLangOpts().CPlusPlus)
    return Context.hasSameFunctionTypeIgnoringExceptionSpec(Function->getType(),
                                                            Wanted);
  // Either may lack a prototype.
  return Context.typesAreCompatible(Function->getType(), Wanted) &&
         std::ranges::equal(
             Function->parameters(),
             ArrayRef(Call->getArgs(), Call->getNumArgs()),
             [&](const ParmVarDecl *Parameter, const Expr *Arg) {
               return Context.typesAreCompatible(
                   Parameter->getType().getUnqualifiedType(),
                   Arg->getType().getUnqualifiedType());
             });
}

/// A std::function's handler goes by what it holds.
static std::string nameOfTarget(Lowering &L, const FunctionDecl *Function) {
  if (const CXXRecordDecl *Closure = closureBehind(Function))
    return nameOf(Closure->getLambdaCallOperator());
  if (const auto *Handler = handlerOf(Function))
    return Handler->getTemplateArgs()[1].getAsType().getAsString(
        L.Context.getPrintingPolicy());
  return nameOf(Function);
}

/// The models of library functions take a call as it would be written.
static std::optional<Value> callModel(Lowering &L, const CallExpr *Indirect,
                                      const FunctionDecl *Function,
                                      ArrayRef<Value> Args) {
  SourceLocation Where = Indirect->getBeginLoc();
  SmallVector<Expr *> Operands;
  for (auto [Arg, Written] : llvm::zip(Args, Indirect->arguments())) {
    if (!Arg.Real)
      return std::nullopt;
    Operands.push_back(
        new (L.Context) OpaqueValueExpr(Where, Written->getType(), VK_PRValue));
    L.frame().Opaque[Operands.back()] = Arg;
  }
  auto *Name = new (L.Context)
      DeclRefExpr(L.Context, const_cast<FunctionDecl *>(Function), false,
                  Function->getType(), VK_LValue, Where);
  return modelCall(L,
                   CallExpr::Create(L.Context, Name, Operands,
                                    Indirect->getType(),
                                    Indirect->getValueKind(), Where, {}),
                   Function);
}

Value callThroughPointer(Lowering &L, const CallExpr *E, const ExprRef &Slot) {
  const Expr *Callee = E->getCallee();
  auto Refuse = [&](const ir::Message &Cause) {
    L.Obstacles.refuse(msg::CallThroughPointer(
                           spell(L.Context, Callee->IgnoreParenImpCasts())),
                       msg::CallByName(), Cause);
    return L.Obstacles.unknown(E, Slot);
  };
  if (!Callee->getType()->isFunctionPointerType())
    return Refuse({});
  QualType Wanted = Callee->getType()->getPointeeType();
  ExprRef Pointer = L.Out.stable(L.scalar(Callee), "target");
  std::vector<Value> Args = L.arguments({E->getArgs(), E->getNumArgs()});
  std::vector<Alternative> Calls;
  for (const FunctionDecl *First : Targets::of(L.Context).functions()) {
    const FunctionDecl *Function = First->getMostRecentDecl();
    if (!fits(L.Context, Function, Wanted, E))
      continue;
    auto Call = [&, Function] {
      std::optional<Value> Known = callModel(L, E, Function, Args);
      return Known ? *Known : L.Calls.invoke(Function, {}, Args, Slot);
    };
    if (ExprRef Address = hostAddressOf(L, Function))
      Calls.push_back({nameOfTarget(L, Function),
                       ir::both(truthOf(Address), ir::eq(Pointer, Address)),
                       Call});
  }
  if (Calls.empty())
    return Refuse(msg::NoFunctionOfType());
  return dispatchCall(L, Calls, E->getCallReturnType(L.Context), Slot);
}

} // namespace accc::frontend::lowering
