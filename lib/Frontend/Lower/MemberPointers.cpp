//===- MemberPointers.cpp - Pointers to member functions ------------------===//
//
// On x86-64 such a pointer is two words. The first is the function's address,
// or for a virtual one 1 plus its offset in the table. The second is added to
// the object's address.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Dispatch.h"

#include "Frontend/Lower/Expressions.h"
#include "Frontend/Targets.h"
#include "IR/Messages.h"

#include "clang/AST/VTableBuilder.h"
#include "clang/Basic/TargetInfo.h"

namespace accc::frontend::lowering {
namespace {

struct Words {
  ExprRef Function, Shift;
};

} // namespace

constexpr int64_t WordBytes = 8;

static Words read(Lowering &L, const Expr *Pointer) {
  Place Held = L.Out.stable(L.emit(Pointer)).At;
  auto At = [&](int64_t Offset) {
    return L.Out.stable(L.Mem.loadAt(ir::Type::I64, Held.Address + Offset,
                                     {.Name = Held.Name}));
  };
  return {At(0), At(WordBytes)};
}

static Value write(Lowering &L, const ExprRef &Slot, const Words &Parts) {
  L.Out.add(ir::Store{L.Mem.loadAt(ir::Type::I64, Slot, {}), Parts.Function});
  L.Out.add(ir::Store{L.Mem.loadAt(ir::Type::I64, Slot + WordBytes, {}),
                      Parts.Shift});
  return {};
}

/// Null if the host cannot tell it, and 0 if that turns out at run time.
static ExprRef firstWordOf(Lowering &L, const CXXMethodDecl *Method) {
  if (!L.Context.getTargetInfo().getTriple().isX86())
    return nullptr;
  if (Method->isVirtual())
    return ir::i64(static_cast<int64_t>(
        1 + WordBytes * cast<ItaniumVTableContext>(L.Context.getVTableContext())
                            ->getMethodVTableIndex(Method)));
  ExprRef Address = hostAddressOf(L, Method);
  return Address ? ir::cast(ir::Type::I64, Address) : nullptr;
}

static const CXXRecordDecl *classOf(QualType Pointer) {
  return Pointer->castAs<MemberPointerType>()->getMostRecentCXXRecordDecl();
}

static Value takeAddress(Lowering &L, const UnaryOperator *E,
                         const ExprRef &Slot) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(
      E->getSubExpr()->getReferencedDeclOfCallee());
  ExprRef First = Method ? firstWordOf(L, Method->getCanonicalDecl()) : nullptr;
  if (!First)
    return L.Obstacles.refuseExpression(E, Slot);
  L.Out.branch(ir::negate(truthOf(First)),
               L.Out.collect([&] { L.Out.add(ir::Trap{ir::Trap::Rare}); }));
  return write(L, Slot, {First, ir::i64(0)});
}

static std::optional<Value> convertPointer(Lowering &L, const CastExpr *E,
                                           const ExprRef &Slot) {
  const Expr *Operand = E->getSubExpr();
  switch (E->getCastKind()) {
  case CK_NullToMemberPointer:
    L.discard(Operand);
    return write(L, Slot, {ir::i64(0), ir::i64(0)});
  case CK_MemberPointerToBoolean:
    return Value{truthOf(read(L, Operand).Function)};
  case CK_BaseToDerivedMemberPointer: {
    std::optional<int64_t> Offset =
        offsetOfBase(classOf(E->getType())->getDefinition(),
                     classOf(Operand->getType())->getDefinition());
    if (!Offset)
      return std::nullopt;
    Words Parts = read(L, Operand);
    return write(L, Slot, {Parts.Function, Parts.Shift + *Offset});
  }
  default:
    return std::nullopt;
  }
}

std::optional<Value> memberPointerExpression(Lowering &L, const Expr *E,
                                             const ExprRef &Slot) {
  auto IsOne = [](const Expr *Each) {
    return Each->getType()->isMemberFunctionPointerType();
  };
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast && (IsOne(E) || IsOne(Cast->getSubExpr())))
    return convertPointer(L, Cast, Slot);
  if (const auto *Pair = dyn_cast<BinaryOperator>(E);
      Pair && Pair->isEqualityOp() && IsOne(Pair->getLHS())) {
    Words A = read(L, Pair->getLHS()), B = read(L, Pair->getRHS());
    ExprRef Same = ir::both(
        ir::eq(A.Function, B.Function),
        ir::either(ir::negate(truthOf(A.Function)), ir::eq(A.Shift, B.Shift)));
    return Value{Pair->getOpcode() == BO_EQ ? Same : ir::negate(Same)};
  }
  if (!Slot || !IsOne(E))
    return std::nullopt;
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return List->getNumInits() ? L.emit(List->getInit(0), Slot)
                               : write(L, Slot, {ir::i64(0), ir::i64(0)});
  if (const auto *Operator = dyn_cast<UnaryOperator>(E);
      Operator && Operator->getOpcode() == UO_AddrOf)
    return takeAddress(L, Operator, Slot);
  return std::nullopt;
}

Value callThroughMember(Lowering &L, const CallExpr *E,
                        const BinaryOperator *Callee, const ExprRef &Slot) {
  const Expr *Left = Callee->getLHS(), *Right = Callee->getRHS();
  Place Object =
      Callee->getOpcode() == BO_PtrMemI ? L.pointee(Left) : L.place(Left);
  ExprRef Start = L.Out.stable(L.Mem.addressOf(Object));
  Words Pointer = read(L, Right);
  std::vector<Value> Args = L.arguments({E->getArgs(), E->getNumArgs()});
  const CXXRecordDecl *Class = classOf(Right->getType())->getDefinition();
  QualType Wanted = Right->getType()->getPointeeType();

  std::vector<Alternative> Found;
  for (const FunctionDecl *Function : Targets::of(L.Context).functions()) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    if (!Class || !Method || !Method->isImplicitObjectMemberFunction() ||
        !L.Context.hasSameFunctionTypeIgnoringExceptionSpec(Method->getType(),
                                                            Wanted))
      continue;
    std::optional<int64_t> Offset = offsetOfBase(Class, Method->getParent());
    ExprRef First = Offset ? firstWordOf(L, Method) : nullptr;
    if (!First)
      continue;
    Place Part{L.Context.getCanonicalTagType(Method->getParent()),
               Start + *Offset, Object.Name};
    auto Call = [&, Method, Part] {
      return Method->isVirtual()
                 ? callVirtual(L, Method, Part, Method->getParent(), Args, Slot)
                 : L.Calls.invoke(Method, Part, Args, Slot);
    };
    Found.push_back(
        {nameOf(Method),
         {"&" + nameOf(Method)},
         ir::both(ir::both(truthOf(First), ir::eq(Pointer.Function, First)),
                  ir::eq(Pointer.Shift, ir::i64(*Offset))),
         Call});
  }
  ir::OpenCall Known{.Name = spell(L.Context, Callee)};
  return dispatchCall(L, Found,
                      {Wanted->castAs<FunctionType>(), Start, Args, Slot,
                       &Known,
                       /*IsOpen=*/false});
}

} // namespace accc::frontend::lowering
