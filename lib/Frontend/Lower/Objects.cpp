//===- Objects.cpp - The lives of objects: constructors and destructors ---===//

#include "Frontend/Lower/Lowering.h"

#include "IR/Messages.h"

#include "clang/AST/RecordLayout.h"

namespace accc::frontend::lowering {

Place Lowering::allocate(QualType Ty, std::string Name) {
  ExprRef Address = Out.allocate(
      Name, sizeOf(Ty), bytesOf(Context, Context.getBaseElementType(Ty)));
  return completeObject(Ty, Address, std::move(Name));
}

Place Lowering::materialize(const Expr *Init, bool IsTemporary) {
  ++Temporaries;
  Place Object = allocate(Init->getType(), "tmp");
  initialize(Object, Init);
  destroyLater(Object, IsTemporary);
  return Object;
}

Place Lowering::basePart(const Place &Object, QualType Base) {
  CharUnits Offset = Context.getASTRecordLayout(Object.Ty->getAsRecordDecl())
                         .getBaseClassOffset(Base->getAsCXXRecordDecl());
  return {Base, Object.Address + Offset.getQuantity(), Object.Name};
}

void Lowering::construct(const CXXConstructExpr *E, const Place &Object) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (E->isElidable())
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(
            E->getArg(0)->IgnoreParenNoopCasts(Context));
        Temporary &&
        Context.hasSameUnqualifiedType(Temporary->getType(), E->getType()))
      return initialize(Object, Temporary->getSubExpr());
  if (E->requiresZeroInitialization())
    zero(Object);
  if (Constructor->isTrivial() && Constructor->isDefaultConstructor())
    return;
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isTrivial() ||
       (Constructor->isDefaulted() && Constructor->getParent()->isUnion())))
    return copy(Object, place(E->getArg(0)));
  forEachElement(Object, [&](const Place &Each) {
    invoke(Constructor, completeObject(Each.Ty, Each.Address, Each.Name),
           arguments({E->getArgs(), E->getNumArgs()}), nullptr);
  });
}

void Lowering::runInitializers(const CXXConstructorDecl *Constructor) {
  Place Object = Current->This;
  if (Constructor->getParent()->getNumVBases())
    return refuse(msg::VirtualBaseClass(), msg::MakeObjectBefore());
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    if (Init->isMemberInitializer() && adaptedFunction(Init->getMember()))
      continue;
    Place Part = Object;
    if (Init->isBaseInitializer())
      Part = basePart(Object, QualType(Init->getBaseClass(), 0));
    else if (Init->isMemberInitializer())
      Part = storageOf(Object, Init->getMember());
    else if (Init->isIndirectMemberInitializer())
      for (const NamedDecl *Step : Init->getIndirectMember()->chain())
        Part = storageOf(Part, cast<FieldDecl>(Step));
    llvm::SaveAndRestore Self(Initialized, Object);
    scope([&] { initialize(Part, Init->getInit()); });
  }
}

Value Lowering::placementNew(const CXXNewExpr *E) {
  QualType Ty = E->getAllocatedType();
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  // A device cannot set the pointer to the host's virtual table.
  if (!E->getOperatorNew()->isReservedGlobalPlacementOperator() ||
      E->isArray() ||
      (Class && !Class->isStandardLayout() && !Class->isTriviallyCopyable()))
    return refuseExpression(E, nullptr);
  ExprRef Address = Out.stable(scalar(E->getPlacementArg(0)));
  if (E->hasInitializer())
    initialize({Ty, Address}, E->getInitializer());
  return {Address};
}

void Lowering::destroy(const Place &Object) {
  if (Object.Ty.isDestructedType() != QualType::DK_cxx_destructor)
    return;
  auto Destroy = [&](const Place &Each) {
    invoke(Each.Ty->getAsCXXRecordDecl()->getDestructor(),
           completeObject(Each.Ty, Each.Address, Each.Name), {}, nullptr);
  };
  forEachElement(Object, Destroy, /*Backward=*/true);
}

/// What a destructor does after its body.
void Lowering::destroyParts(const CXXRecordDecl *Class) {
  if (Class->isUnion())
    return;
  SmallVector<const FieldDecl *> Fields(Class->fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    if (Field->getType().isDestructedType() &&
        !Field->isAnonymousStructOrUnion())
      destroy(storageOf(Current->This, Field));
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class->bases()))
    if (Base.isVirtual())
      refuse(msg::VirtualBaseClass(), msg::DestroyObjectAfter());
    else
      destroy(basePart(Current->This, Base.getType()));
}

void Lowering::destroyLater(const Place &Object, bool IsTemporary) {
  if (Object.Ty.isDestructedType() == QualType::DK_cxx_destructor)
    Cleanups.push_back({Object, ir::boolean(true), IsTemporary});
}

/// Destroys all but the oldest \p Kept objects, on the current path only.
void Lowering::runCleanups(size_t Kept) {
  for (size_t I = Cleanups.size(); I > Kept && !Out.hasEnded(); --I) {
    Cleanup Due = Cleanups[I - 1];
    if (ir::asInt(Due.Guard) != 0)
      Out.branch(Due.Guard, Out.collect([&] { destroy(Due.Object); }));
  }
}

Value Lowering::scoped(Producer Emit) {
  size_t Kept = Cleanups.size();
  Value Result = Emit();
  if (Cleanups.size() == Kept)
    return Result;
  Result = stable(Result);
  runCleanups(Kept);
  Cleanups.resize(Kept);
  return Result;
}

void Lowering::scope(Action Emit) {
  scoped([&] { return Emit(), Value(); });
}

/// Destroys temporaries, except those whose lives a reference extends.
Value Lowering::fullExpression(Producer Emit) {
  std::vector<Cleanup> Extended;
  auto Kept = static_cast<ptrdiff_t>(Cleanups.size());
  Value Result = scoped([&] {
    Value V = Emit();
    auto IsExtended = [](const Cleanup &Object) { return !Object.IsTemporary; };
    auto New = Cleanups.begin() + Kept;
    std::copy_if(New, Cleanups.end(), std::back_inserter(Extended), IsExtended);
    Cleanups.erase(std::remove_if(New, Cleanups.end(), IsExtended),
                   Cleanups.end());
    return V;
  });
  llvm::append_range(Cleanups, Extended);
  return Result;
}

} // namespace accc::frontend::lowering
