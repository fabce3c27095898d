//===- Replay.cpp - A region's accesses, for ACCC_VERIFY ------------------===//

#include "Schedule/Launcher/Replay.h"

#include "Analysis/Accesses.h"
#include "Analysis/Liveness.h"
#include "IR/Intrinsics.h"
#include "IR/Sorts.h"
#include "Schedule/Builder.h"

using namespace accc::ir;

namespace accc::schedule {

/// The integer type in which a value of \p Ty crosses to the runtime.
static Type carrierOf(Type Ty) {
  return Ty == Type::F32 ? Type::U32 : Ty == Type::F64 ? Type::U64 : Ty;
}

namespace {

class ReplayWriter {
public:
  ReplayWriter(Region &R, llvm::ArrayRef<Transfer> Transfers)
      : R(R), Code(withMergeSorts(R.Stmts, R.Names)), Out(R.Names),
        End(R.Names.makeLabel()), Own(analysis::arraysDeclared(Code)) {
    for (const Transfer &T : Transfers)
      if (T.Memory->Kind != Storage::Constant)
        Numbers[T.Memory] = &T - Transfers.data();
    for (auto [Index, Memory] : llvm::enumerate(Own))
      Numbers[Memory] = -1 - static_cast<int64_t>(Index);
    forEachStmt(Code, [&](const Stmt &S) {
      if (const auto *Loop = S.as<For>())
        for (const ReductionClause &Clause : Loop->Hints.Reductions)
          Reduced.insert(Clause.Memory);
    });
  }

  Body write() {
    checkScalars();
    copyVariables();
    Out.add(Block{End, Out.nested([&] { list(Code); })});
    return IsPossible ? Out.take() : Body();
  }

private:
  void checkScalars() {
    VarSet Exposed = analysis::exposedIn(Code);
    for (const Input &In : R.Entry)
      if (In.Value->Kind == Op::Load && !In.HostCopy &&
          In.Target->Ty != Type::Ptr && Exposed.contains(In.Target))
        Out.add(Effect{Intrinsic::ReplayScalar,
                       {In.Value->Ops[0], i32(sizeOf(In.Target->Ty))}});
  }

  /// The kernels still need the inputs as they are.
  void copyVariables() {
    VarSet Written = varsWritten(Code);
    for (const Var *V : Written)
      Copies[V] = R.Names.makeVar("replayed_" + V->Name, V->Ty);
    for (const Input &In : R.Entry)
      if (Written.contains(In.Target))
        Out.add(Assign{Copies[In.Target], use(In.Target)});
  }

  /// The arguments that name \p Place to the runtime.
  std::vector<ExprRef> describe(const ExprRef &Place, bool MayRace) {
    const Array *Memory = Place->Memory;
    IsPossible &= Numbers.contains(Memory);
    ExprRef Base = Place->Ops.size() > 1 ? value(Place->Ops[1])
                   : Memory->Base        ? Memory->Base
                                         : i64(0);
    return {i32(Numbers.lookup(Memory)),
            Base,
            value(Place->Ops[0]),
            i32(sizeOf(Place->Ty)),
            i32(MayRace && !Reduced.contains(Memory) ? Depth : 0),
            i32(Place->Line ? Place->Line : Line)};
  }

  ExprRef read(const ExprRef &Place, bool MayRace) {
    ExprRef Bits = call(carrierOf(Place->Ty), Intrinsic::ReplayLoad,
                        describe(Place, MayRace));
    return isFloat(Place->Ty) ? bitcast(Place->Ty, Bits) : Bits;
  }

  void store(const ExprRef &Place, const ExprRef &Value, bool MayRace) {
    std::vector<ExprRef> Args = describe(Place, MayRace);
    Args.push_back(isFloat(Value->Ty)
                       ? bitcast(carrierOf(Value->Ty), value(Value))
                       : value(Value));
    Out.add(Effect{Intrinsic::ReplayStore, Args});
  }

  ExprRef value(const ExprRef &E) {
    if (const Var *Copy = Copies.lookup(asVar(E)))
      return use(Copy);
    if (E->Kind == Op::Load && E->Memory->HostCopy)
      return load(E->Ty, nullptr,
                  cast(Type::Ptr, E->Memory->Base) + value(E->Ops[0]));
    if (E->Kind == Op::Load && E->Memory->Kind != Storage::Constant)
      return read(E, true);
    IsPossible &= !has(E->Callee, trait::AsksDevice);
    std::vector<ExprRef> Ops;
    Ops.reserve(E->Ops.size());
    for (const ExprRef &Operand : E->Ops)
      Ops.push_back(value(Operand));
    return Ops.empty() ? E : withOps(E, Ops);
  }

  /// \p IsFirst is null unless the loop is said to be independent.
  Body iteration(Stmts List, const ExprRef &IsFirst) {
    unsigned Outer = std::exchange(Depth, Depth + (IsFirst ? 1 : 0));
    ExprRef GoesOn = call(Type::Bool, Intrinsic::ReplayStep,
                          {i32(IsFirst ? Depth : 0),
                           IsFirst ? IsFirst : boolean(false), i32(Line)});
    Body Inside = Out.nested([&] {
      Out.when(negate(GoesOn), [&] { Out.add(Leave{End}); });
      list(List);
    });
    Depth = Outer;
    return Inside;
  }

  void loop(const For &Loop) {
    const Var *Counter = Copies[Loop.Counter];
    ExprRef Begin = Out.let("replayed_first", value(Loop.Begin));
    ExprRef Last = Out.let("replayed_last", value(Loop.End));
    ExprRef IsFirst =
        Loop.Hints.Independent ? eq(use(Counter), Begin) : nullptr;
    Out.add(For{Counter, Begin, Last, iteration(Loop.Stmts, IsFirst)});
  }

  void stmt(const Stmt &S) {
    if (const auto *Set = S.as<Assign>()) {
      Out.add(Assign{Copies[Set->Target], value(Set->Value)});
    } else if (const auto *Write = S.as<Store>()) {
      store(Write->Place, Write->Value, true);
    } else if (const auto *Update = S.as<Atomic>()) {
      // An atomic write does not need the place to have a value.
      if (!Update->Value || mentions(Update->Value, Update->Old) ||
          Read.contains(Update->Old))
        Out.add(Assign{Copies[Update->Old], read(Update->Place, false)});
      if (Update->Value)
        store(Update->Place, Update->Value, false);
    } else if (const auto *Branch = S.as<If>()) {
      Out.when(
          value(Branch->Condition), [&] { list(Branch->Then); },
          [&] { list(Branch->Else); });
    } else if (const auto *Counted = S.as<For>()) {
      loop(*Counted);
    } else if (const auto *Loop = S.as<While>()) {
      Out.add(While{value(Loop->Condition), iteration(Loop->Stmts, nullptr)});
    } else if (const auto *Labelled = S.as<Block>()) {
      Out.add(
          Block{Labelled->Label, Out.nested([&] { list(Labelled->Stmts); })});
    } else if (const auto *Jump = S.as<Leave>()) {
      Out.add(*Jump);
    } else if (S.is<Trap>()) {
      Out.add(Leave{End});
    } else if (const auto *Call = S.as<Effect>()) {
      IsPossible &= has(Call->Callee, trait::Prints);
    }
  }

  void list(Stmts List) {
    for (const Stmt &S : List) {
      Line = S.Where.Line ? S.Where.Line : Line;
      stmt(S);
    }
  }

  Region &R;
  const Body Code;
  Builder Out;
  const unsigned End;
  const ArraySet Own;
  const VarSet Read = varsRead(Code);
  ArraySet Reduced;
  /// Indices into the launcher's arrays; below 0 for the region's own.
  llvm::DenseMap<const Array *, int64_t> Numbers;
  llvm::DenseMap<const Var *, const Var *> Copies;
  /// The independent loops around the statement.
  unsigned Depth = 0;
  unsigned Line = R.Where.Line;
  bool IsPossible = true;
};

} // namespace

Body writeReplay(Region &R, llvm::ArrayRef<Transfer> Transfers) {
  return ReplayWriter(R, Transfers).write();
}

} // namespace accc::schedule
