//===- FunctionPointers.cpp - Functions as data ---------------------------===//

#include "Frontend/Lower/Dispatch.h"

#include "Frontend/Lower/Library/Library.h"
#include "Frontend/Lower/Objects.h"
#include "Frontend/Targets.h"
#include "IR/Messages.h"

#include "clang/AST/Mangle.h"

namespace accc::frontend::lowering {

ExprRef hostAddressOf(Lowering &L, const FunctionDecl *Function) {
  std::string Giver = Targets::of(L.Context).addressGiver(Function);
  if (Giver.empty())
    return nullptr;
  // If the host compiler drops such a function, its symbol may be another's.
  bool GoesByName = !L.Context.getLangOpts().CPlusPlus &&
                    !Function->isExternallyVisible() && Function->hasBody();
  return L.Host.capture(
      {.Kind = ir::Capture::Value,
       .Text = GoesByName ? "&" + Function->getNameAsString() : Giver + "()",
       .AtFileScope = true,
       .Name =
           closureBehind(Function) ? "lambda" : Function->getNameAsString()},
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

/// Whether a call with \p Args through a pointer to a \p Wanted is valid.
static bool fits(ASTContext &Context, const FunctionDecl *Function,
                 QualType Wanted, ArrayRef<Value> Args) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isImplicitObjectMemberFunction())
    return false;
  if (Context.getLangOpts().CPlusPlus)
    return Context.hasSameFunctionTypeIgnoringExceptionSpec(Function->getType(),
                                                            Wanted);
  auto IsLike = [&](const ParmVarDecl *Parameter, const Value &Arg) {
    QualType Ty = Parameter->getType();
    return Arg.Real ? scalarTypeOf(Context, Ty) == Arg.Real->Ty
                    : Context.hasSameUnqualifiedType(Ty, Arg.At.Ty);
  };
  return Context.typesAreCompatible(Function->getType(), Wanted) &&
         (Wanted->isFunctionProtoType() ||
          std::ranges::equal(Function->parameters(), Args, IsLike));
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
static std::optional<Value> callModel(Lowering &L, const FunctionDecl *Function,
                                      ArrayRef<Value> Args) {
  SourceLocation Where = Function->getLocation();
  SmallVector<Expr *> Operands;
  for (auto [Arg, Parameter] : llvm::zip(Args, Function->parameters())) {
    if (!Arg.Real)
      return std::nullopt;
    Operands.push_back(new (L.Context) OpaqueValueExpr(
        Where, Parameter->getType().getUnqualifiedType(), VK_PRValue));
    L.frame().Opaque[Operands.back()] = Arg;
  }
  if (Operands.size() != Args.size())
    return std::nullopt;
  auto *Name = new (L.Context)
      DeclRefExpr(L.Context, const_cast<FunctionDecl *>(Function), false,
                  Function->getType(), VK_LValue, Where);
  return modelCall(
      L,
      CallExpr::Create(L.Context, Name, Operands, Function->getCallResultType(),
                       Expr::getValueKindForType(Function->getReturnType()),
                       Where, {}),
      Function);
}

std::vector<Alternative> functionsFor(Lowering &L, const ExprRef &Pointer,
                                      const FunctionType *Type,
                                      ArrayRef<Value> Args,
                                      const ExprRef &Slot) {
  std::vector<Alternative> Found;
  Targets &Known = Targets::of(L.Context);
  for (const FunctionDecl *First : Known.functions()) {
    const FunctionDecl *Function = First->getMostRecentDecl();
    if (!fits(L.Context, Function, QualType(Type, 0), Args))
      continue;
    auto Call = [=, &L] {
      std::optional<Value> Result = callModel(L, Function, Args);
      return Result ? *Result : L.Calls.invoke(Function, {}, Args, Slot);
    };
    if (ExprRef Address = hostAddressOf(L, Function))
      Found.push_back({nameOfTarget(L, Function),
                       {Known.addressGiver(Function)},
                       ir::both(truthOf(Address), ir::eq(Pointer, Address)),
                       Call});
  }
  return Found;
}

std::string keyOfType(ASTContext &Context, QualType Function) {
  const auto *Type = Function->getAs<FunctionProtoType>();
  if (!Type || Type->isVariadic())
    return "";
  std::string Key;
  llvm::raw_string_ostream Out(Key);
  std::unique_ptr<MangleContext>(Context.createMangleContext())
      ->mangleCanonicalTypeName(
          Context
              .getFunctionType(Type->getReturnType(), Type->param_types(), {})
              .getCanonicalType(),
          Out);
  return Key;
}

Value callThroughPointer(Lowering &L, const CallExpr *E, const ExprRef &Slot) {
  const Expr *Callee = E->getCallee();
  if (const auto *Member = dyn_cast<BinaryOperator>(Callee->IgnoreParens());
      Member && Member->isPtrMemOp() &&
      Member->getRHS()->getType()->isMemberFunctionPointerType())
    return callThroughMember(L, E, Member, Slot);
  std::string Name = spell(L.Context, Callee->IgnoreParenImpCasts());
  if (L.frame().InLibrary)
    Name = nameOf(L.frame().Function);
  if (!Callee->getType()->isFunctionPointerType()) {
    L.Obstacles.refuse(msg::CallThroughPointer(Name), msg::CallByName());
    return L.Obstacles.unknown(E, Slot);
  }
  QualType Pointee = Callee->getType()->getPointeeType();
  const auto *Type = Pointee->castAs<FunctionType>();
  ExprRef Pointer = L.Out.stable(L.scalar(Callee), "target");
  std::vector<Value> Args = L.arguments({E->getArgs(), E->getNumArgs()});
  std::vector<Alternative> Found = functionsFor(L, Pointer, Type, Args, Slot);
  ir::OpenCall Known{false, keyOfType(L.Context, Pointee), Name};
  // Only the link knows what the callers of a routine pass it.
  bool IsOpen = !Known.Key.empty() && (Found.empty() || isRoutine(L.Site));
  return dispatchCall(L, Found, {Type, Pointer, Args, Slot, &Known, IsOpen});
}

} // namespace accc::frontend::lowering
