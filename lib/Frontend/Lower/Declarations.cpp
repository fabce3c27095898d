//===- Declarations.cpp - Local variables ---------------------------------===//

#include "Frontend/Lower/Lowering.h"

#include "IR/Messages.h"

namespace accc::frontend::lowering {

/// Libraries and range-based loops start their names with two underscores.
static std::string readableNameOf(const ValueDecl *Variable) {
  StringRef Name = Variable->getIdentifier() ? Variable->getName() : "unnamed";
  Name.consume_front("__");
  return Name.str();
}

void Lowering::bind(const ValueDecl *Variable, Place P) {
  if (P.Name.empty() || P.Name == "tmp")
    P.Name = readableNameOf(Variable);
  Current->Variables[Variable->getCanonicalDecl()] = std::move(P);
}

/// Gives \p Variable new storage, with no value.
Place Lowering::newVariable(const ValueDecl *Variable) {
  QualType Ty = Variable->getType().getNonReferenceType();
  std::string Name = readableNameOf(Variable);
  Place Own{.Ty = Ty, .Name = Name};
  if (scalarTypeOf(Context, Ty) && !Current->Uses->needsAddress(Variable))
    Own.Variable = Out.declare(Name, typeOf(Ty));
  else
    Own = allocate(Ty, Name);
  bind(Variable, Own);
  return Own;
}

void Lowering::declareVariable(const VarDecl *Variable) {
  QualType Ty = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (!Variable->hasLocalStorage()) {
    if (Init && !Variable->hasConstantInitialization() && !constant(Variable) &&
        Context.getLangOpts().CPlusPlus)
      refuse(msg::StaticInitialization(Variable->getName()),
             msg::DeclareAtFileScope());
    return;
  }
  if (Variable->hasAttr<CleanupAttr>())
    refuse(msg::CleanupAttribute(Variable->getName()), msg::CallCleanup());
  evaluateSizes(Ty);
  if (Init && !Ty.isDestructedType() && !Variable->isNRVOVariable())
    if (std::optional<Place> Constant = constant(Variable))
      return bind(Variable, *Constant);
  if (Init && !Current->Uses->mayChange(Variable) &&
      Ty->isFunctionPointerType())
    if (const FunctionDecl *Function = functionOf(Init))
      return bind(Variable, {.Ty = Ty, .Function = Function});
  if (Ty->isReferenceType()) {
    Place Object = place(Init);
    Object.Address = Out.stable(Object.Address, Variable->getNameAsString());
    return bind(Variable, Object);
  }

  bool IsResult = Variable->isNRVOVariable() && Current->ReturnSlot;
  Place Own = IsResult ? completeObject(Ty, Current->ReturnSlot, "")
                       : newVariable(Variable);
  bind(Variable, Own);
  if (Init)
    initialize(Own, Init);
  if (Own.Variable && !Current->Uses->mayChange(Variable))
    Out.markFixed(Own.Variable);
  destroyLater(Own, /*IsTemporary=*/false);
}

void Lowering::declare(const Decl *D) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D)) {
    evaluateSizes(Alias->getUnderlyingType());
    Current->Variables[Alias] = {};
  }
  if (const auto *Variable = dyn_cast<VarDecl>(D))
    declareVariable(Variable);
  if (const auto *Group = dyn_cast<DecompositionDecl>(D))
    for (const BindingDecl *Name : Group->flat_bindings()) {
      if (const VarDecl *Holder = Name->getHoldingVar())
        declareVariable(Holder);
      Place Part = stable(emit(Name->getBinding())).At;
      Part.Name.clear();
      bind(Name, Part);
    }
}

} // namespace accc::frontend::lowering
