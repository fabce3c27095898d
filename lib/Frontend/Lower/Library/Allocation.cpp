//===- Allocation.cpp - malloc, new and their kin -------------------------===//
//
// They become the effects Allocate and Free, for Normalize/Heap.h.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Allocation.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/Library/Models.h"
#include "Frontend/Lower/Objects.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"

#include "llvm/Support/MathExtras.h"

namespace accc::frontend::lowering {

/// What malloc gives.
constexpr int64_t UsualAlignment = 16;

namespace {

struct Request {
  /// As the user called it, unless a library did.
  StringRef Function;
  ExprRef Bytes;
  int64_t Alignment = UsualAlignment;
  /// For realloc: the block to copy, and in what steps.
  ExprRef Old = ir::constant(ir::Type::Ptr, 0);
  ir::Type Element = ir::Type::U8;
  bool IsOfNew = false;
};

} // namespace

/// The library's function that the user has called, or else \p Own.
static std::string calledByUser(Lowering &L, StringRef Own) {
  const FunctionDecl *Called = nullptr;
  for (const Frame *Call = &L.frame(); Call->InLibrary; Call = Call->Caller)
    Called = Call->Function;
  return Called ? plainNameOf(Called) : Own.str();
}

static ExprRef allocate(Lowering &L, const Request &Wanted) {
  ExprRef Pool =
      ir::addressOf(L.Region.Names.makeArray("heap", ir::Storage::Private));
  L.Out.add(ir::Effect{ir::Intrinsic::Allocate,
                       {Pool, ir::cast(ir::Type::U64, Wanted.Bytes), Wanted.Old,
                        ir::i64(std::max(Wanted.Alignment, UsualAlignment)),
                        ir::constant(Wanted.Element, 0), ir::boolean(false),
                        ir::boolean(Wanted.IsOfNew)},
                       calledByUser(L, Wanted.Function)});
  const ir::Var *Offset = L.Out.declare("block", ir::Type::I64);
  L.Out.add(
      ir::Atomic{ir::load(ir::Type::I64, nullptr, Pool), Offset, nullptr});
  return L.Out.stable(Pool + ir::use(Offset));
}

static void release(Lowering &L, StringRef Function, const ExprRef &Pointer) {
  L.Out.add(ir::Effect{ir::Intrinsic::Free,
                       {Pointer, ir::boolean(L.frame().InLibrary)},
                       calledByUser(L, Function)});
}

static void leaveToHostIf(Lowering &L, const ExprRef &Condition) {
  L.Out.branch(Condition, L.Out.collect([&] { L.Out.add(ir::Trap{}); }));
}

/// \p Count times \p Size, which the host is to refuse if it overflows.
static ExprRef bytesFor(Lowering &L, const ExprRef &Count, int64_t Size) {
  ExprRef Wide = ir::cast(ir::Type::U64, Count);
  if (Size > 1 && ir::sizeOf(Count->Ty) == 8)
    leaveToHostIf(L, ir::lt(ir::constant(Wide->Ty, INT64_MAX / Size), Wide));
  return Wide * Size;
}

static std::optional<int64_t> alignmentIn(Lowering &L, const Expr *E) {
  std::optional<int64_t> Known = ir::asInt(L.scalar(E));
  if (Known && llvm::isPowerOf2_64(*Known) && *Known <= INT16_MAX)
    return Known;
  L.Obstacles.refuse(msg::VaryingAlignment(), msg::AllocateOutside());
  return UsualAlignment;
}

std::optional<Value> allocateBytes(Lowering &L, const CallExpr *E,
                                   const FunctionDecl *Callee) {
  Request Wanted = {bareNameOf(Callee), nullptr};
  if (E->getNumArgs() == 2)
    Wanted.Alignment = *alignmentIn(L, E->getArg(0));
  Wanted.Bytes = L.scalar(E->getArg(E->getNumArgs() - 1));
  return Value{allocate(L, Wanted)};
}

std::optional<Value> allocateInto(Lowering &L, const CallExpr *E,
                                  const FunctionDecl *Callee) {
  Place Result = L.Out.stable(Value{.At = L.pointee(E->getArg(0))}).At;
  Request Wanted = {bareNameOf(Callee), nullptr, *alignmentIn(L, E->getArg(1))};
  if (Wanted.Alignment < ir::sizeOf(ir::Type::Ptr))
    L.Out.add(ir::Trap{});
  Wanted.Bytes = L.scalar(E->getArg(2));
  L.Mem.write(Result, {allocate(L, Wanted)});
  return Value{ir::i32(0)};
}

/// The type that \p Size is the `sizeof` of, if its size is a constant.
static QualType typeMeasuredBy(const Expr *Size) {
  const auto *Of = dyn_cast<UnaryExprOrTypeTraitExpr>(Size->IgnoreParenCasts());
  return Of && Of->getKind() == UETT_SizeOf &&
                 !Of->getTypeOfArgument()->isVariablyModifiedType() &&
                 !Of->getTypeOfArgument()->isVoidType()
             ? Of->getTypeOfArgument().getUnqualifiedType()
             : QualType();
}

/// Zeroes whole elements where it can, so that pointers among them are null.
std::optional<Value> allocateZeros(Lowering &L, const CallExpr *E,
                                   const FunctionDecl *Callee) {
  std::vector<Value> Args = L.arguments({E->getArgs(), 2});
  unsigned Size = typeMeasuredBy(E->getArg(1)).isNull() &&
                          (!typeMeasuredBy(E->getArg(0)).isNull() ||
                           !ir::asInt(Args[1].Real))
                      ? 0
                      : 1;
  ExprRef Count = Args[1 - Size].Real, Bytes;
  if (std::optional<int64_t> Known = ir::asInt(Args[Size].Real); Known >= 0) {
    Bytes = bytesFor(L, Count, *Known);
  } else {
    ExprRef Most = ir::constant(Count->Ty, UINT32_MAX);
    leaveToHostIf(L, ir::lt(Most, Count));
    leaveToHostIf(L, ir::lt(Most, Args[Size].Real));
    Bytes = Count * Args[Size].Real;
  }
  QualType Ty = typeMeasuredBy(E->getArg(Size));
  if (Ty.isNull() || !hasDeviceType(L.Context, Ty)) {
    Ty = L.Context.UnsignedCharTy;
    Count = Bytes;
  }
  Place Block = {Ty, allocate(L, {bareNameOf(Callee), Bytes})};
  auto Zero = [&](const ExprRef &Offset, ir::Type Of) {
    L.Out.add(ir::Store{L.Mem.loadAt(Of, Block.Address + Offset, Block),
                        ir::constant(Of, 0)});
  };
  L.Out.forEachIndex(ir::cast(ir::Type::I64, Count), [&](const ExprRef &Index) {
    L.Mem.forEachLeaf(Ty, Index * L.Mem.sizeOf(Ty), Zero, Padding::Include);
  });
  return Value{Block.Address};
}

std::optional<Value> reallocate(Lowering &L, const CallExpr *E,
                                const FunctionDecl *Callee) {
  std::vector<Value> Args = L.arguments({E->getArgs(), 2});
  Request Wanted = {bareNameOf(Callee), Args[1].Real};
  Wanted.Old = Args[0].Real;
  QualType Ty = E->getArg(0)->IgnoreParenCasts()->getType()->getPointeeType();
  if (!Ty.isNull() && Ty->isArithmeticType() && !Ty->isBooleanType())
    Wanted.Element = scalarTypeOf(L.Context, Ty).value_or(Wanted.Element);
  // Then it only frees.
  leaveToHostIf(
      L, ir::both(ir::negate(truthOf(Wanted.Bytes)), truthOf(Wanted.Old)));
  ExprRef Block = allocate(L, Wanted);
  release(L, Wanted.Function, Wanted.Old);
  return Value{Block};
}

std::optional<Value> freeBytes(Lowering &L, const CallExpr *E,
                               const FunctionDecl *Callee) {
  release(L, bareNameOf(Callee), L.scalar(E->getArg(0)));
  return Value();
}

/// Refuses it if this file defines one of the global operators. The launch
/// tests that no other file does.
static bool usesLibraryHeap(Lowering &L) {
  for (OverloadedOperatorKind Kind :
       {OO_New, OO_Array_New, OO_Delete, OO_Array_Delete})
    for (const NamedDecl *Found : L.Context.getTranslationUnitDecl()->lookup(
             L.Context.DeclarationNames.getCXXOperatorName(Kind)))
      if (const auto *Operator = dyn_cast<FunctionDecl>(Found);
          Operator && Operator->isReplaceableGlobalAllocationFunction() &&
          Operator->hasBody()) {
        L.Obstacles.refuse(msg::HeapOperator(Operator->getNameAsString()),
                           msg::AllocateOutside(), msg::OperatorIsReplaced());
        return false;
      }
  return true;
}

std::optional<Value> heapOperator(Lowering &L, const CallExpr *E,
                                  const FunctionDecl *) {
  if (!usesLibraryHeap(L))
    return L.Obstacles.unknown(E);
  ExprRef First = L.Out.stable(L.scalar(E->getArg(0)));
  Request Wanted = {.Function = "new", .Bytes = First, .IsOfNew = true};
  for (const Expr *Arg : llvm::drop_begin(E->arguments()))
    if (Arg->getType()->isAlignValT() && First->Ty != ir::Type::Ptr)
      Wanted.Alignment = 256;
    else if (Arg->HasSideEffects(L.Context))
      L.discard(Arg);
  if (First->Ty != ir::Type::Ptr)
    return Value{allocate(L, Wanted)};
  release(L, "delete", First);
  return Value();
}

/// Gives the \p Count elements at \p Block the values of an array's \p Init.
static void initializeElements(Lowering &L, QualType Ty, const ExprRef &Block,
                               const ExprRef &Count, const Expr *Init) {
  auto At = [&](const ExprRef &Index) {
    return completeObject(Ty, L.Out.stable(L.Mem.advance(Block, Index, Ty)),
                          "");
  };
  int64_t Given = 0;
  if (const auto *List = dyn_cast<InitListExpr>(Init)) {
    leaveToHostIf(L, ir::lt(Count, ir::i64(List->getNumInits())));
    for (const Expr *Each : List->inits())
      initialize(L, At(ir::i64(Given++)), Each);
    Init = List->getArrayFiller();
  }
  L.Out.forEachIndex(Count - Given, [&](const ExprRef &Index) {
    if (const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Init))
      L.Lives.scope([&] { construct(L, Construction, At(Index + Given)); });
    else if (!Init || isa<ImplicitValueInitExpr>(Init))
      L.Mem.zero(At(Index + Given));
    else
      initialize(L, At(Index + Given), Init);
  });
}

static bool initializesEachElement(const Expr *Init) {
  const auto *List = dyn_cast<InitListExpr>(Init);
  return List ? !List->isStringLiteralInit()
              : isa<CXXConstructExpr, ImplicitValueInitExpr>(Init);
}

/// A virtual destructor calls that, whatever class the pointer has.
static bool hasOwnDelete(QualType Ty) {
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  auto Lacks = [](const CXXRecordDecl *Each) {
    return Each
        ->lookup(Each->getASTContext().DeclarationNames.getCXXOperatorName(
            OO_Delete))
        .empty();
  };
  return Class && !(Lacks(Class) && Class->forallBases(Lacks));
}

Value newExpression(Lowering &L, const CXXNewExpr *E) {
  QualType Ty = E->getAllocatedType();
  const Expr *Init = E->getInitializer();
  // `delete[]` would need the number of elements to destroy.
  if (!E->getOperatorNew()->isReplaceableGlobalAllocationFunction() ||
      hasOwnDelete(Ty) ||
      (E->isArray() && (!*E->getArraySize() || Ty.isDestructedType() ||
                        (Init && !initializesEachElement(Init)))))
    return L.Obstacles.refuseExpression(E, nullptr);
  if (!usesLibraryHeap(L))
    return L.Obstacles.unknown(E);
  ExprRef Count =
      E->isArray() ? L.Out.stable(L.scalar(*E->getArraySize())) : ir::i64(1);
  for (const Expr *Arg : E->placement_arguments())
    if (Arg->HasSideEffects(L.Context))
      L.discard(Arg);
  ExprRef Block =
      allocate(L, {.Function = "new",
                   .Bytes = bytesFor(L, Count, bytesOf(L.Context, Ty)),
                   .Alignment = L.Context.getTypeAlignInChars(Ty).getQuantity(),
                   .IsOfNew = true});
  if (Init && E->isArray())
    initializeElements(L, Ty, Block, ir::cast(ir::Type::I64, Count), Init);
  else if (Init)
    initialize(L, completeObject(Ty, Block, ""), Init);
  return {Block};
}

Value deleteExpression(Lowering &L, const CXXDeleteExpr *E) {
  QualType Ty = E->getDestroyedType();
  if (!E->getOperatorDelete()->isReplaceableGlobalAllocationFunction() ||
      Ty.isNull() || Ty->isIncompleteType() ||
      (E->isArrayForm() && Ty.isDestructedType()))
    return L.Obstacles.refuseExpression(E, nullptr);
  if (!usesLibraryHeap(L))
    return {};
  ExprRef Pointer = L.Out.stable(L.scalar(E->getArgument()));
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Class ? Class->getDestructor() : nullptr;
  L.Out.branch(truthOf(Pointer), L.Out.collect([&] {
    if (Destructor && Destructor->isVirtual())
      callVirtual(L, Destructor, {Ty, Pointer}, Class, {}, nullptr);
    else
      destroy(L, {Ty, Pointer});
  }));
  release(L, "delete", Pointer);
  return {};
}

} // namespace accc::frontend::lowering
