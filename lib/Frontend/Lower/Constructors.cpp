//===- Constructors.cpp - Constructors and destructors --------------------===//

#include "Frontend/Lower/Objects.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/Library/Library.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/Walk.h"

namespace accc::frontend::lowering {

void construct(Lowering &L, const CXXConstructExpr *E, const Place &Object) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (E->isElidable())
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(
            E->getArg(0)->IgnoreParenNoopCasts(L.Context));
        Temporary &&
        L.Context.hasSameUnqualifiedType(Temporary->getType(), E->getType()))
      return initialize(L, Object, Temporary->getSubExpr());
  if (E->requiresZeroInitialization())
    L.Mem.zero(Object);
  if (Constructor->isTrivial() && Constructor->isDefaultConstructor())
    return;
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isTrivial() ||
       (Constructor->isDefaulted() && Constructor->getParent()->isUnion())))
    return L.Mem.copy(Object, L.place(E->getArg(0)));
  L.Mem.forEachElement(Object, [&](const Place &Each) {
    L.Calls.invoke(Constructor,
                   completeObject(Each.Ty, Each.Address, Each.Name),
                   L.arguments({E->getArgs(), E->getNumArgs()}), nullptr);
  });
}

void runInitializers(Lowering &L, const CXXConstructorDecl *Constructor) {
  Place Object = L.frame().This;
  if (Constructor->getParent()->getNumVBases())
    return L.Obstacles.refuse(msg::VirtualBaseClass(), msg::MakeObjectBefore());
  // The object is of its class once its bases are made.
  bool HasClass = Constructor->isDelegatingConstructor();
  auto TakeClass = [&] {
    if (!std::exchange(HasClass, true))
      setClass(L, Object, Constructor->getParent());
  };
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    if (!Init->isBaseInitializer())
      TakeClass();
    if (Init->isMemberInitializer() && adaptedFunction(L, Init->getMember()))
      continue;
    Place Part = Object;
    if (Init->isBaseInitializer())
      Part = Memory::basePart(Object, QualType(Init->getBaseClass(), 0));
    else if (Init->isMemberInitializer())
      Part = L.Mem.storageOf(Object, Init->getMember());
    else if (Init->isIndirectMemberInitializer())
      for (const NamedDecl *Step : Init->getIndirectMember()->chain())
        Part = L.Mem.storageOf(Part, cast<FieldDecl>(Step));
    llvm::SaveAndRestore Self(L.frame().Initialized, Object);
    L.Lives.scope([&] { initialize(L, Part, Init->getInit()); });
  }
  TakeClass();
}

Value placementNew(Lowering &L, const CXXNewExpr *E) {
  QualType Ty = E->getAllocatedType();
  if (E->isArray())
    return L.Obstacles.refuseExpression(E, nullptr);
  ExprRef Address = L.Out.stable(L.scalar(E->getPlacementArg(0)));
  ir::Body Stmts = L.Out.collect([&] {
    if (E->hasInitializer())
      initialize(L, {Ty, Address}, E->getInitializer());
  });
  // Nothing says that such a copy of a shared_ptr is ever destroyed.
  if (!L.frame().InLibrary && Ty.isDestructedType() &&
      ir::hasEffect(Stmts, ir::Intrinsic::Borrows))
    L.Obstacles.refuse(msg::HeapOperator("new"), msg::MoveCodeOut(),
                       msg::CountsOwners("std::shared_ptr"));
  L.Out.append(std::move(Stmts));
  return {Address};
}

void destroy(Lowering &L, const Place &Object) {
  if (Object.Ty.isDestructedType() != QualType::DK_cxx_destructor)
    return;
  auto Destroy = [&](const Place &Each) {
    L.Calls.invoke(Each.Ty->getAsCXXRecordDecl()->getDestructor(),
                   completeObject(Each.Ty, Each.Address, Each.Name), {},
                   nullptr);
  };
  L.Mem.forEachElement(Object, Destroy, /*Backward=*/true);
}

void destroyParts(Lowering &L, const CXXRecordDecl *Class) {
  if (Class->isUnion())
    return;
  SmallVector<const FieldDecl *> Fields(Class->fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    if (Field->getType().isDestructedType() &&
        !Field->isAnonymousStructOrUnion())
      destroy(L, L.Mem.storageOf(L.frame().This, Field));
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class->bases()))
    if (Base.isVirtual()) {
      L.Obstacles.refuse(msg::VirtualBaseClass(), msg::DestroyObjectAfter());
    } else if (Base.getType().isDestructedType()) {
      Place Part = Memory::basePart(L.frame().This, Base.getType());
      setClass(L, Part, Base.getType()->getAsCXXRecordDecl());
      destroy(L, Part);
    }
}

} // namespace accc::frontend::lowering
