//===- Declarations.cpp - Local variables ---------------------------------===//

#include "Frontend/Lower/Statements.h"

#include "Frontend/Lower/Expressions.h"
#include "Frontend/Lower/HostTypes.h"
#include "Frontend/Lower/Objects.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

/// Libraries and range-based loops start their names with two underscores.
static std::string readableNameOf(const ValueDecl *Variable) {
  StringRef Name = Variable->getIdentifier() ? Variable->getName() : "unnamed";
  Name.consume_front("__");
  return Name.str();
}

void bindVariable(Lowering &L, const ValueDecl *Variable, Place P) {
  if (P.Name.empty() || P.Name == "tmp")
    P.Name = readableNameOf(Variable);
  L.frame().Variables[Variable->getCanonicalDecl()] = std::move(P);
}

Place newVariable(Lowering &L, const ValueDecl *Variable) {
  QualType Ty = Variable->getType().getNonReferenceType();
  std::string Name = readableNameOf(Variable);
  Place Own{.Ty = Ty, .Name = Name};
  if (scalarTypeOf(L.Context, Ty) && !Ty->isAtomicType() &&
      !L.frame().Uses->needsAddress(Variable))
    Own.Variable = L.Out.declare(Name, typeOf(L.Context, Ty));
  else
    Own = L.Mem.allocate(Ty, Name);
  bindVariable(L, Variable, Own);
  return Own;
}

static void declareVariable(Lowering &L, const VarDecl *Variable) {
  QualType Ty = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (isLongDoubleConstant(Variable) && !L.frame().Uses->needsAddress(Variable))
    return;
  if (!Variable->hasLocalStorage()) {
    if (Init && !Variable->hasConstantInitialization() &&
        !L.Constants.find(Variable) && L.Context.getLangOpts().CPlusPlus)
      L.Obstacles.refuse(msg::StaticInitialization(Variable->getName()),
                         L.frame().InLibrary ? msg::CallOutside()
                                             : msg::DeclareAtFileScope());
    return;
  }
  if (Variable->hasAttr<CleanupAttr>())
    L.Obstacles.refuse(msg::CleanupAttribute(Variable->getName()),
                       msg::CallCleanup());
  evaluateSizes(L, Ty);
  if (Init && !Ty.isDestructedType() && !Variable->isNRVOVariable())
    if (std::optional<Place> Constant = L.Constants.find(Variable))
      return bindVariable(L, Variable, *Constant);
  if (Init && !L.frame().Uses->mayChange(Variable) &&
      Ty->isFunctionPointerType())
    if (const FunctionDecl *Function = functionOf(L, Init))
      return bindVariable(L, Variable, {.Ty = Ty, .Function = Function});
  if (Ty->isReferenceType()) {
    Place Object = L.place(Init);
    Object.Address = L.Out.stable(Object.Address, Variable->getNameAsString());
    return bindVariable(L, Variable, Object);
  }

  bool IsResult = Variable->isNRVOVariable() && L.frame().ReturnSlot;
  Place Own = IsResult ? completeObject(Ty, L.frame().ReturnSlot, "")
                       : newVariable(L, Variable);
  bindVariable(L, Variable, Own);
  if (Init)
    initialize(L, Own, Init);
  if (Own.Variable && !L.frame().Uses->mayChange(Variable))
    L.Out.markFixed(Own.Variable);
  L.Lives.destroyLater(Own, /*IsTemporary=*/false);
}

void declare(Lowering &L, const Decl *D) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
    evaluateSizes(L, Alias->getUnderlyingType());
    L.frame().Variables[Alias] = {};
  }
  if (const auto *Variable = dyn_cast<VarDecl>(D))
    declareVariable(L, Variable);
  if (const auto *Group = dyn_cast<DecompositionDecl>(D))
    for (const BindingDecl *Name : Group->flat_bindings()) {
      if (const VarDecl *Holder = Name->getHoldingVar())
        declareVariable(L, Holder);
      Place Part = L.Out.stable(L.emit(Name->getBinding())).At;
      Part.Name.clear();
      bindVariable(L, Name, Part);
    }
}

} // namespace accc::frontend::lowering
