//===- HostAtomics.cpp - std::atomic, _Atomic and their builtins ----------===//
//
// Where the region stands for its sequential run, an atomic operation is a
// plain one, and the parallelizer finds the reductions and the updates that
// commute. Where the user lets iterations run at once, it is an ir::Atomic.
//
// Neither is indivisible for other threads, or for processes that share memory,
// so the launch tests that there are none.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "Frontend/Lower/Arithmetic.h"
#include "Frontend/Lower/HostTypes.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"

#include "llvm/ADT/StringSwitch.h"

namespace accc::frontend::lowering {

using ir::Op;

static void requireOneThread(Lowering &L) {
  ExprRef IsAlone = L.Host.capture(
      {ir::Capture::Value, "accc_is_only_thread()", isRoutine(L.Site)},
      ir::Type::I64);
  L.Out.Prologue.push_back(
      {ir::Effect{ir::Intrinsic::Requires,
                  {IsAlone},
                  "no other thread or process could use its atomics"},
       L.Out.Here});
}

/// What decides whether \p S goes on, if it is a loop that counts nothing.
static const Stmt *testOf(const ASTContext &Context, const Stmt *S) {
  const Expr *Condition = nullptr;
  if (const auto *While = dyn_cast<WhileStmt>(S))
    Condition = While->getCond();
  else if (const auto *Do = dyn_cast<DoStmt>(S))
    Condition = Do->getCond();
  else if (const auto *For = dyn_cast<ForStmt>(S); For && !For->getInc())
    Condition = For->getCond();
  else
    return nullptr;
  bool Holds = true;
  if (Condition && !Condition->EvaluateAsBooleanCondition(Holds, Context))
    return Condition;
  return Holds ? S : nullptr;
}

/// Whether \p E, or a call that leads to it, may decide the end of such a loop.
static bool steersLoop(Lowering &L, const Expr *E) {
  const FunctionDecl *Callee = nullptr;
  auto Leads = [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    return S == E || (Call && Callee &&
                      declaresSameEntity(Call->getDirectCallee(), Callee));
  };
  for (const Frame *Call = &L.frame(); Call; Call = Call->Caller) {
    if (anyPart(Call->Caller ? Call->Function->getBody()
                             : L.Site.Compute.Governed,
                [&](const Stmt *S) {
                  return anyPart(testOf(L.Context, S), Leads);
                }))
      return true;
    if (Callee && !Call->InLibrary)
      break;
    Callee = Call->Function;
  }
  return false;
}

namespace {

using Change = llvm::function_ref<ExprRef(const ExprRef &Old)>;

/// The object of the atomic operation E. Its methods take stable operands.
class AtomicObject {
public:
  AtomicObject(Lowering &L, const Expr *E, Place Given)
      : L(L), E(E), Object(std::move(Given)) {
    bool IsVolatile = Object.Ty.isVolatileQualified();
    Object.Ty = Object.Ty.getAtomicUnqualifiedType();
    if (IsVolatile)
      Object.Ty.addVolatile();
    Object.Address = L.Out.stable(L.Mem.addressOf(Object));
    if (rootOf(Object.Address)->Kind != Op::AddressOf)
      requireOneThread(L);
  }

  ir::Type type() const { return typeOf(L.Context, Object.Ty); }
  ExprRef operand(const Expr *Given) const {
    return L.Out.stable(convert(type(), L.scalar(Given)));
  }

  /// Returns the old value.
  ExprRef update(Change New) const {
    if (isInOrder()) {
      ExprRef Old = L.Out.stable(L.Mem.read(Object).Real, "old");
      if (New)
        L.Mem.write(Object, {New(Old)});
      return Old;
    }
    const ir::Var *Old = L.Out.declare("old", type());
    L.Out.markFixed(Old);
    if (L.Mem.checkAccess(Object))
      L.Out.add(ir::Atomic{L.Mem.loadAt(type(), Object.Address, Object), Old,
                           New ? New(ir::use(Old)) : nullptr});
    return ir::use(Old);
  }

  ExprRef load() const {
    refuseWaiting();
    return update(nullptr);
  }

  void store(const ExprRef &New) const {
    update([&](const ExprRef &) { return New; });
  }

  ExprRef exchange(const ExprRef &New) const {
    if (ir::asInt(New))
      refuseWaiting();
    return update([&](const ExprRef &) { return New; });
  }

  /// Returns the old value, and whether it had the bits of \p Expected.
  std::pair<ExprRef, ExprRef> compareAndSwap(const ExprRef &Expected,
                                             const ExprRef &New) const {
    if (ir::asInt(New))
      refuseWaiting();
    auto Matches = [&](const ExprRef &Old) {
      ir::Type Bits =
          ir::isFloat(type()) ? unsignedOfSize(ir::sizeOf(type())) : type();
      return ir::eq(asBits(Bits, Old), asBits(Bits, Expected));
    };
    ExprRef Old = update([&](const ExprRef &Seen) {
      return ir::select(Matches(Seen), New, Seen);
    });
    return {Old, L.Out.stable(Matches(Old))};
  }

  /// \p Name is `add`, `nand` or the like. Returns the old or the new value.
  ExprRef combine(StringRef Name, const ExprRef &By, bool YieldsNew) const {
    ExprRef Old = update([&](const ExprRef &Seen) {
      // A device's own atomic sum wraps.
      return combined(Name, Seen, By, isInOrder());
    });
    return YieldsNew ? combined(Name, Old, By, true) : Old;
  }

  static std::optional<Op> operatorOf(StringRef Name) {
    return llvm::StringSwitch<std::optional<Op>>(Name)
        .Case("add", Op::Add)
        .Case("sub", Op::Sub)
        .Cases({"and", "nand"}, Op::BitAnd)
        .Case("or", Op::BitOr)
        .Case("xor", Op::BitXor)
        .Case("min", Op::Min)
        .Case("max", Op::Max)
        .Default(std::nullopt);
  }

private:
  /// A routine does not know the loops around its call, and a recursive
  /// function is lowered once for all the region's loops.
  bool isInOrder() const {
    auto Vouches = [&](const Stmt *S) {
      std::optional<Construct> Inner = L.Site.Lookup(S);
      return Inner && Inner->Pragma.find(ClauseKind::Independent);
    };
    return L.Region.Kind == ir::ConstructKind::Kernels && !isRoutine(L.Site) &&
           !L.Loops.isInIndependentLoop() &&
           (L.Stack.isAtRoot() || !anyPart(L.Site.Compute.Governed, Vouches));
  }

  /// A work-item that waits for another may keep that one from running.
  void refuseWaiting() const {
    if (steersLoop(L, E))
      L.Obstacles.refuse(msg::HostAtomic(), msg::UpdateWithoutLock(),
                         msg::MayWait());
  }

  static ExprRef combined(StringRef Name, const ExprRef &Old, const ExprRef &By,
                          bool Wraps) {
    ir::Type Ty = Old->Ty, In = ir::sizeOf(Ty) < 4 ? ir::Type::I32 : Ty;
    Op Kind = operatorOf(Name).value_or(Op::Add);
    if (Wraps && ir::isSigned(Ty) && (Kind == Op::Add || Kind == Op::Sub))
      In = unsignedOfSize(ir::sizeOf(In));
    ExprRef New = ir::binary(Kind, ir::cast(In, Old), ir::cast(In, By));
    return convert(Ty, Name == "nand" ? ir::unary(Op::Complement, New) : New);
  }

  Lowering &L;
  const Expr *E;
  Place Object;
};

} // namespace

static bool isNumber(Lowering &L, QualType Ty) {
  return scalarTypeOf(L.Context, Ty).value_or(ir::Type::Ptr) != ir::Type::Ptr;
}

static Value yielded(Lowering &L, const Expr *E, const ExprRef &Result) {
  return convertTo(L.Context, E->getType(), {Result});
}

/// \p Name has no prefix.
static Value atomicBuiltin(Lowering &L, const AtomicExpr *E, StringRef Name,
                           bool TakesAddresses) {
  AtomicObject Object(L, E, L.pointee(E->getPtr()));
  auto PlaceAt = [&](const Expr *Pointer) {
    return L.Out.stable(Value{.At = L.pointee(Pointer)}).At;
  };
  auto Operand = [&](const Expr *Given) {
    return TakesAddresses ? L.Out.stable(asBits(
                                Object.type(), L.Mem.read(PlaceAt(Given)).Real))
                          : Object.operand(Given);
  };
  auto Result = [&](const ExprRef &Old, auto Pointer) {
    if (!TakesAddresses)
      return yielded(L, E, Old);
    Place Target = PlaceAt((E->*Pointer)());
    L.Mem.write(Target, {asBits(typeOf(L.Context, Target.Ty), Old)});
    return Value();
  };
  if (Name == "load")
    return Result(Object.load(), &AtomicExpr::getVal1);
  if (Name == "store" || Name == "init")
    return Object.store(Operand(E->getVal1())), Value();
  if (Name == "exchange")
    return Result(Object.exchange(Operand(E->getVal1())), &AtomicExpr::getVal2);
  if (E->isCmpXChg()) {
    Place Expected = PlaceAt(E->getVal1());
    ExprRef New = Operand(E->getVal2());
    auto [Old, Succeeds] = Object.compareAndSwap(
        L.Out.stable(asBits(Object.type(), L.Mem.read(Expected).Real)), New);
    L.Out.branch(ir::negate(Succeeds), L.Out.collect([&] {
      L.Mem.write(Expected, {asBits(typeOf(L.Context, Expected.Ty), Old)});
    }));
    return yielded(L, E, Succeeds);
  }
  bool YieldsNew = Name.consume_back("_fetch");
  Name.consume_front("fetch_");
  return yielded(L, E,
                 Object.combine(Name, Object.operand(E->getVal1()), YieldsNew));
}

static std::optional<Value> atomicBuiltin(Lowering &L, const AtomicExpr *E) {
  StringRef Name = E->getOpAsString();
  bool IsOfC = Name.consume_front("__c11_atomic_");
  if ((!IsOfC && !Name.consume_front("__atomic_")) ||
      !isNumber(L, E->getPtr()->getType()->getPointeeType()))
    return std::nullopt;
  bool TakesAddresses = !IsOfC && !Name.consume_back("_n");
  StringRef Operator = Name;
  bool Combines =
      Operator.consume_front("fetch_") || Operator.consume_back("_fetch");
  // The builtins take the least of floats as fmin does.
  if (Combines && E->getType()->isFloatingType() && Operator.starts_with("m"))
    return std::nullopt;
  if (Combines ? !AtomicObject::operatorOf(Operator)
               : !E->isCmpXChg() &&
                     !llvm::is_contained({"load", "store", "init", "exchange"},
                                         Name))
    return std::nullopt;
  if (Name != "init" && E->getOrder()->HasSideEffects(L.Context))
    L.discard(E->getOrder());
  return atomicBuiltin(L, E, Name, TakesAddresses);
}

/// An assignment, an increment or a decrement of an _Atomic number.
static Value atomicOperator(Lowering &L, const Expr *E) {
  const auto *Assignment = dyn_cast<BinaryOperator>(E);
  ExprRef By =
      Assignment ? L.Out.stable(L.scalar(Assignment->getRHS())) : ir::i32(1);
  AtomicObject Object(L, E, L.place(targetOf(E)));
  if (const auto *Step = dyn_cast<UnaryOperator>(E))
    return yielded(L, E,
                   Object.combine(Step->isIncrementOp() ? "add" : "sub", By,
                                  Step->isPrefix()));
  const auto *Compound = dyn_cast<CompoundAssignOperator>(E);
  if (!Compound) {
    Object.store(convert(Object.type(), By));
    return yielded(L, E, By);
  }
  auto Kind = BinaryOperator::getOpForCompoundAssignment(Compound->getOpcode());
  if (BinaryOperator::isAdditiveOp(Kind) && By->Ty == Object.type())
    return yielded(L, E,
                   Object.combine(Kind == BO_Add ? "add" : "sub", By, true));
  QualType In = Compound->getComputationLHSType();
  auto New = [&](const ExprRef &Old) {
    return convert(
        Object.type(),
        arithmetic(L, Kind, convertTo(L.Context, In, {Old}), In, {By}, In)
            .Real);
  };
  return yielded(L, E, New(Object.update(New)));
}

std::optional<Value> atomicExpression(Lowering &L, const Expr *E,
                                      const ExprRef &Slot) {
  if (const auto *Builtin = dyn_cast<AtomicExpr>(E))
    return atomicBuiltin(L, Builtin);
  const auto *Read = dyn_cast<ImplicitCastExpr>(E);
  const Expr *Object = Read && Read->getCastKind() == CK_LValueToRValue
                           ? Read->getSubExpr()
                           : targetOf(E);
  if (!Object || !Object->getType()->isAtomicType())
    return std::nullopt;
  if (!isNumber(L, Object->getType()) || L.frame().Atomic ||
      (!Read && E->isGLValue()))
    return L.Obstacles.refuseExpression(E, Slot);
  return Read ? Value{AtomicObject(L, E, L.place(Object)).load()}
              : atomicOperator(L, E);
}

/// Clang ends each name with the size of the object.
std::optional<Value> syncBuiltin(Lowering &L, const CallExpr *E,
                                 const FunctionDecl *Callee) {
  StringRef Name = Callee->getName().rsplit('_').first;
  Name.consume_front("__sync_");
  bool Swaps = Name.consume_back("_compare_and_swap");
  bool YieldsNew = Name.consume_back("_and_fetch");
  if (!Swaps && !((YieldsNew || Name.consume_front("fetch_and_")) &&
                  AtomicObject::operatorOf(Name)))
    return std::nullopt;
  if (!isNumber(L, E->getArg(0)->getType()->getPointeeType()))
    return std::nullopt;
  AtomicObject Object(L, E, L.pointee(E->getArg(0)));
  ExprRef First = Object.operand(E->getArg(1));
  if (!Swaps)
    return yielded(L, E, Object.combine(Name, First, YieldsNew));
  auto [Old, Succeeds] =
      Object.compareAndSwap(First, Object.operand(E->getArg(2)));
  return yielded(L, E, Name == "bool" ? Succeeds : Old);
}

/// The library's loop of exchanges would hide that the update is a sum.
std::optional<Value> atomicFloatSum(Lowering &L, const CallExpr *E,
                                    const FunctionDecl *Callee) {
  if (!isNumber(L, E->getType()))
    return std::nullopt;
  StringRef Name = Callee->getName();
  AtomicObject Object(L, E, L.pointee(E->getArg(0)));
  return Value{Object.combine(Name.contains("add") ? "add" : "sub",
                              Object.operand(E->getArg(1)),
                              !Name.starts_with("__fetch"))};
}

} // namespace accc::frontend::lowering
