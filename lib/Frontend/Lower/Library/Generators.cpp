//===- Generators.cpp - The C library's random numbers --------------------===//
//
// A generator whose state the caller holds is arithmetic on that state, and
// gives the numbers that glibc gives.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "IR/Messages.h"

namespace accc::frontend::lowering {

using ir::Op;
using ir::Type;

static ExprRef u64(int64_t Number) { return ir::constant(Type::U64, Number); }

static ExprRef shifted(Op Direction, const ExprRef &Bits, int64_t Distance) {
  return ir::binary(Direction, Bits, ir::constant(Bits->Ty, Distance));
}

static ExprRef lowBits(const ExprRef &Bits, unsigned Count) {
  return ir::binary(Op::BitAnd, Bits,
                    ir::constant(Bits->Ty, (int64_t{1} << Count) - 1));
}

namespace {

/// The step `x = Factor * x + Addend` on 48 bits. Both are U64s.
struct Congruence {
  ExprRef Factor = u64(0x5deece66d), Addend = u64(0xb);
};

/// 48 bits in three shorts, the lowest first.
struct State48 {
  Lowering &L;
  Place First;

  Place part(int64_t Index) const {
    return {L.Context.UnsignedShortTy, First.Address + 2 * Index, First.Name,
            First.Line};
  }

  void write(const ExprRef &Bits) const {
    for (int64_t Index : {0, 1, 2})
      L.Mem.write(part(Index),
                  {ir::cast(Type::U16, shifted(Op::Shr, Bits, 16 * Index))});
  }

  /// Returns the new state.
  ExprRef advance(const Congruence &Step) const {
    ExprRef Bits;
    for (int64_t Index : {0, 1, 2}) {
      ExprRef Part =
          shifted(Op::Shl, ir::cast(Type::U64, L.Mem.read(part(Index)).Real),
                  16 * Index);
      Bits = Bits ? ir::binary(Op::BitOr, Bits, Part) : Part;
    }
    Bits = L.Out.stable(lowBits(Bits * Step.Factor + Step.Addend, 48), "state");
    write(Bits);
    return Bits;
  }
};

/// A `struct drand48_data`.
struct Buffer48 {
  Lowering &L;
  Place Whole;

  Place member(StringRef Name) const {
    auto Field = llvm::find_if(
        Whole.Ty->getAsRecordDecl()->fields(),
        [&](const FieldDecl *Each) { return Each->getName() == Name; });
    return L.Mem.field(Whole, *Field);
  }

  ExprRef read(StringRef Name) const {
    return ir::cast(Type::U64, L.Mem.read(member(Name)).Real);
  }

  void setStandardStep() const {
    Congruence Standard;
    L.Mem.write(member("__a"), {Standard.Factor});
    L.Mem.write(member("__c"), {ir::cast(Type::U16, Standard.Addend)});
    L.Mem.write(member("__init"), {ir::constant(Type::U16, 1)});
  }

  /// A buffer of zeros takes the standard step at its first use.
  Congruence step() const {
    L.Out.branch(ir::negate(truthOf(read("__init"))),
                 L.Out.collect([&] { setStandardStep(); }));
    return {read("__a"), read("__c")};
  }
};

} // namespace

/// What the argument \p Index of \p E points to.
static Place objectAt(Lowering &L, const CallExpr *E, unsigned Index) {
  const Expr *Pointer = E->getArg(Index);
  const Expr *Array = Pointer->IgnoreParenImpCasts();
  Place Object =
      Array->getType()->isArrayType() ? L.place(Array) : L.pointee(Pointer);
  Object.Ty = Pointer->getType()->getPointeeType();
  Object.Address = L.Out.stable(L.Mem.addressOf(Object));
  return Object;
}

/// The first letter of a function's name tells what it makes of the state.
static ExprRef numberFrom(const ExprRef &State, const FunctionDecl *Callee) {
  char Letter = Callee->getName().front();
  if (Letter == 'd' || Letter == 'e')
    return ir::cast(Type::F64, ir::cast(Type::I64, State)) * ir::real(0x1p-48);
  ExprRef Top =
      shifted(Op::Shr, State, Letter == 'l' || Letter == 'n' ? 17 : 16);
  return ir::cast(Type::I64, ir::cast(Type::I32, Top));
}

/// lcong48 sets the step for the whole process, so each launch asks for it.
std::optional<Value> draw48(Lowering &L, const CallExpr *E,
                            const FunctionDecl *Callee) {
  auto Successor = [&](StringRef State) {
    return ir::cast(Type::U64,
                    L.Host.capture({ir::Capture::Value,
                                    ("accc_after48(" + State + ")").str(),
                                    isRoutine(L.Site)},
                                   Type::I64));
  };
  ExprRef Addend = Successor("0");
  State48 State{L, objectAt(L, E, 0)};
  return Value{
      numberFrom(State.advance({Successor("1") - Addend, Addend}), Callee)};
}

/// The last two arguments are the buffer, and the place for the number.
std::optional<Value> drawFromBuffer(Lowering &L, const CallExpr *E,
                                    const FunctionDecl *Callee) {
  unsigned Count = E->getNumArgs();
  Buffer48 Buffer{L, objectAt(L, E, Count - 2)};
  State48 State{L, Count == 3 ? objectAt(L, E, 0) : Buffer.member("__x")};
  Place Result = objectAt(L, E, Count - 1);
  L.Mem.write(Result, {numberFrom(State.advance(Buffer.step()), Callee)});
  return Value{ir::i32(0)};
}

std::optional<Value> seedBuffer(Lowering &L, const CallExpr *E,
                                const FunctionDecl *) {
  ExprRef Seed = L.Out.stable(ir::cast(Type::U64, L.scalar(E->getArg(0))));
  Buffer48 Buffer{L, objectAt(L, E, 1)};
  State48{L, Buffer.member("__x")}.write(
      ir::binary(Op::BitOr, shifted(Op::Shl, Seed, 16), u64(0x330e)));
  Buffer.setStandardStep();
  return Value{ir::i32(0)};
}

/// rand_r joins bits from three steps of the C standard's sample generator.
std::optional<Value> drawFromSeed(Lowering &L, const CallExpr *E,
                                  const FunctionDecl *) {
  Place Seed = objectAt(L, E, 0);
  ExprRef State = L.Mem.read(Seed).Real, Number;
  for (unsigned Width : {11, 10, 10}) {
    State = L.Out.stable(State * 1103515245 + 12345, "state");
    ExprRef Bits = lowBits(shifted(Op::Shr, State, 16), Width);
    Number = Number
                 ? ir::binary(Op::BitOr, shifted(Op::Shl, Number, Width), Bits)
                 : Bits;
  }
  L.Mem.write(Seed, {State});
  return Value{ir::cast(Type::I32, Number)};
}

std::optional<Value> refuseSharedGenerator(Lowering &L, const CallExpr *E,
                                           const FunctionDecl *Callee) {
  L.Obstacles.refuseCall(Callee, msg::SharesGenerator, msg::GiveOwnState());
  return L.Obstacles.unknown(E);
}

} // namespace accc::frontend::lowering
