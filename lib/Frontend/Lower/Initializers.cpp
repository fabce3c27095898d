//===- Initializers.cpp - Giving an object its first value ----------------===//

#include "Frontend/Lower/Objects.h"

namespace accc::frontend::lowering {

void initialize(Lowering &L, const Place &Object, const Expr *Init) {
  if (isa<NoInitExpr>(Init))
    return;
  if (Object.Ty->isReferenceType())
    return L.Mem.write(Object, {L.Mem.addressOf(L.place(Init))});
  if (!isAggregate(Object.Ty))
    return L.Mem.write(Object,
                       convertTo(L.Context, Object.Ty, L.valueOf(Init)));
  if (Init->isGLValue())
    return L.Mem.copy(Object, L.place(Init));
  L.emit(Init, Object.Address);
}

static void initializeArray(Lowering &L, const Place &Array,
                            ArrayRef<Expr *> Inits, const Expr *Filler) {
  const ArrayType *Ty = L.Context.getAsArrayType(Array.Ty);
  QualType Element = Ty->getElementType();
  auto Fill = [&](const ExprRef &Index, const Expr *Init) {
    Place At{Element,
             L.Out.stable(L.Mem.advance(Array.Address, Index, Element)),
             Array.Name};
    Init ? initialize(L, At, Init) : L.Mem.zero(At);
  };
  int64_t Given = 0;
  for (const Expr *Init : Inits)
    Fill(ir::i64(Given++), Init);
  L.Out.forEachIndex(L.Mem.lengthOf(Ty) - Given, [&](const ExprRef &Index) {
    Fill(Index + Given, Filler);
  });
}

static void initializeRecord(Lowering &L, const Place &Record,
                             ArrayRef<Expr *> Inits,
                             const FieldDecl *UnionMember) {
  const RecordDecl *Declaration = Record.Ty->getAsRecordDecl();
  // Only default member initializers see the new object as `this`.
  auto Fill = [&](const Place &Part) {
    llvm::SaveAndRestore Self(L.frame().Initialized, Record);
    Inits.empty() ? L.Mem.zero(Part)
                  : initialize(L, Part, Inits.consume_front());
  };
  if (Declaration->isUnion()) {
    if (!UnionMember || bytesOf(L.Context, UnionMember->getType()) !=
                            bytesOf(L.Context, Record.Ty))
      L.Mem.zero(Record);
    if (UnionMember)
      Fill(L.Mem.storageOf(Record, UnionMember));
    return;
  }
  if (llvm::any_of(
          Declaration->fields(),
          [](const FieldDecl *Field) { return Field->isBitField(); }) &&
      llvm::none_of(Inits, llvm::IsaPred<NoInitExpr>))
    L.Mem.zero(Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Declaration))
    for (const CXXBaseSpecifier &Base : Class->bases())
      Fill(Memory::basePart(Record, Base.getType()));
  for (const FieldDecl *Field : Declaration->fields())
    if (!Field->isUnnamedBitField())
      Fill(L.Mem.storageOf(Record, Field));
}

void buildAggregate(Lowering &L, const Expr *E, const Place &Object) {
  auto FromList = [&](const auto *List, ArrayRef<Expr *> Inits) {
    if (Object.Ty->isArrayType())
      initializeArray(L, Object, Inits, List->getArrayFiller());
    else
      initializeRecord(L, Object, Inits, List->getInitializedFieldInUnion());
  };
  if (const auto *List = dyn_cast<InitListExpr>(E)) {
    FromList(List, List->inits());
  } else if (const auto *List = dyn_cast<CXXParenListInitExpr>(E)) {
    FromList(List, List->getInitExprs());
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
    construct(L, Construction, Object);
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E)) {
    L.Mem.zero(Object);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    L.Host.noteOwn(Lambda->getLambdaClass());
    for (auto [Field, Init] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Init)
        initialize(L, L.Mem.storageOf(Object, Field), Init);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E)) {
    L.Calls.invoke(Inherited->getConstructor(), Object, L.frame().Arguments,
                   nullptr);
  } else if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E)) {
    Place Items = L.place(List->getSubExpr());
    ExprRef Count = L.Mem.lengthOf(L.Context.getAsArrayType(Items.Ty));
    for (const FieldDecl *Field : Object.Ty->getAsRecordDecl()->fields())
      L.Mem.write(L.Mem.storageOf(Object, Field),
                  convertTo(L.Context, Field->getType(),
                            {Field->getType()->isPointerType() ? Items.Address
                                                               : Count}));
  } else if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(E)) {
    Value Source = L.Out.stable(L.emit(Loop->getCommonExpr()->getSourceExpr()));
    L.frame().Opaque[Loop->getCommonExpr()] = Source;
    QualType Element = Loop->getSubExpr()->getType();
    L.Out.forEachIndex(
        ir::i64(Loop->getArraySize().getSExtValue()),
        [&](const ExprRef &Index) {
          llvm::SaveAndRestore Reached(L.frame().ArrayIndex, Index);
          initialize(L,
                     {Element, L.Mem.advance(Object.Address, Index, Element)},
                     Loop->getSubExpr());
        });
  } else if (const auto *Update = dyn_cast<DesignatedInitUpdateExpr>(E)) {
    initialize(L, Object, Update->getBase());
    initialize(L, Object, Update->getUpdater());
  } else {
    L.Obstacles.refuseExpression(E, Object.Address);
  }
}

Place materialize(Lowering &L, const Expr *Init, bool IsTemporary) {
  L.Lives.noteTemporary();
  Place Object = L.Mem.allocate(Init->getType(), "tmp");
  initialize(L, Object, Init);
  L.Lives.destroyLater(Object, IsTemporary);
  return Object;
}

} // namespace accc::frontend::lowering
