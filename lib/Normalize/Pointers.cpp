//===- Pointers.cpp - Pointers become arrays and offsets ------------------===//
//
//   p = a + 8;                       p = 8; p#tag = 1;
//   if (c) p = b;        becomes     if (c) { p = 0; p#tag = 2; }
//   x = *p;                          x = p#tag == 1 ? a[p] : b[p];
//
// A pointer into a row also holds the offset at which the row's own pointer
// lies in its parent. One that cannot be traced stays an address, which leads
// to linked data unless it is that of one of the region's own arrays.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Normalize/ArrayMap.h"
#include "Normalize/Identity.h"
#include "Normalize/Links.h"
#include "Normalize/Markers.h"
#include "Normalize/Punning.h"
#include "Normalize/Steps.h"

namespace accc::norm {

/// A private array holds a pointer as `offset * TagLimit + tag`.
constexpr int64_t TagBits = 16;
constexpr int64_t TagLimit = 1 << TagBits;
/// In an address, the tag of one of the region's own arrays lies above these.
constexpr unsigned AddressBits = 48;

namespace {

struct Pointer {
  MemoryRanges Targets;
  /// Which of the targets this is.
  ExprRef Tag;
  /// From the start of the target's root; then those of the rows' pointers.
  llvm::SmallVector<ExprRef, 2> Offsets;

  ExprRef offset(unsigned Level) const {
    return Level < Offsets.size() ? Offsets[Level] : i64(0);
  }
};

/// A place that an access goes to if its test holds, and no earlier one does.
/// The last needs none.
struct Choice {
  ExprRef Test;
  ExprRef Place;
  const Root *Object;
};

class Resolver {
public:
  Resolver(Context &C, PointsTo &Analysis, llvm::DenseSet<const Root *> Punned)
      : C(C), Analysis(Analysis), Arrays(C, Analysis),
        Punned(std::move(Punned)), Launders(launders(C, Analysis)) {}
  void run();

private:
  using Alternative = llvm::function_ref<ExprRef(const MemoryRange &)>;

  ExprRef tagOf(const MemoryRange &Target);
  ExprRef choose(const Pointer &P, Alternative Make);
  bool isTraced(const ExprRef &Address) {
    return PointsTo::areTraced(Analysis.targetsOf(Address));
  }
  bool canAccess(const ExprRef &Access) {
    return (!Launders || isTraced(Access->Ops[0])) &&
           llvm::none_of(
               Analysis.bytesOf(Access),
               [&](const MemoryRange &Bytes) { return wasPromoted(C, Bytes); });
  }
  const Pointer &variablesOf(const Var *V);
  Pointer split(const ExprRef &Address);
  Pointer splitLoad(const ExprRef &Read);
  ExprRef startOf(const Root *Object, const Pointer &P, unsigned Level);
  ExprRef addressIn(const Pointer &P);
  ExprRef place(Type Ty, const Root *Object, int64_t Byte, const Pointer &P,
                unsigned Level);
  ExprRef placeOf(const ExprRef &Access, const MemoryRange &Target,
                  const Pointer &P);
  std::vector<Choice> placesOf(const ExprRef &Access);
  std::vector<Choice> placesAtAddress(const ExprRef &Access);
  ExprRef resolveLoad(const ExprRef &Read);
  ExprRef resolve(const ExprRef &E);
  void assignPointer(const Assign &Set, Body &Out);
  void expandWrite(Stmt &S, Body &Out);
  void expand(Stmt &S, Body &Out);
  void refuse(const ExprRef &Access);
  void checkEscape(const ExprRef &Value);

  Context &C;
  PointsTo &Analysis;
  ArrayMap Arrays;
  /// The roots whose pointers are also read as other data.
  const llvm::DenseSet<const Root *> Punned;
  const bool Launders;
  std::vector<MemoryRange> Tagged;
  std::map<const Var *, Pointer> Variables;
  VarSet ResultVars;
  Location Where;
  std::optional<Stmt> Refusal;
};

} // namespace

ExprRef Resolver::tagOf(const MemoryRange &Target) {
  if (!llvm::is_contained(Tagged, Target))
    Tagged.push_back(Target);
  return i32(llvm::find(Tagged, Target) - Tagged.begin() + 1);
}

/// Picks by the tag among the alternatives that are not null.
ExprRef Resolver::choose(const Pointer &P, Alternative Make) {
  ExprRef Chosen;
  for (const MemoryRange &Target : llvm::reverse(P.Targets))
    if (ExprRef Value = Make(Target))
      Chosen = Chosen ? select(eq(P.Tag, tagOf(Target)), Value, Chosen) : Value;
  return Chosen;
}

const Pointer &Resolver::variablesOf(const Var *V) {
  auto [Entry, IsNew] = Variables.try_emplace(V);
  Pointer &P = Entry->second;
  if (!IsNew)
    return P;
  P.Targets = Analysis.targetsOf(use(V));
  P.Tag = P.Targets.size() == 1 ? tagOf(P.Targets.front())
                                : use(C.makeVar(V->Name + "#tag", Type::I32));
  P.Offsets = {use(C.makeVar(V->Name, Type::I64))};
  for (const MemoryRange &Target : P.Targets)
    while (P.Offsets.size() <= Target.Object->depth())
      P.Offsets.push_back(use(C.makeVar(V->Name + "#row", Type::I64)));
  return P;
}

Pointer Resolver::splitLoad(const ExprRef &Read) {
  if (!canAccess(Read))
    refuse(Read);
  Pointer Holder = split(Read->Ops[0]);
  auto Field = [&](bool WantsTag) {
    ExprRef Value = choose(Holder, [&](const MemoryRange &Target) -> ExprRef {
      ExprRef Place = placeOf(Read, Target, Holder);
      if (!Place)
        return nullptr;
      if (Target.Object->Kind == Root::Own)
        return WantsTag ? cast(Type::I32,
                               binary(Op::BitAnd, Place, i64(TagLimit - 1)))
                        : binary(Op::Shr, Place, i64(TagBits));
      MemoryRange Bytes =
          Holder.Targets.size() == 1 ? Analysis.bytesOf(Read).front() : Target;
      return WantsTag ? tagOf({Analysis.rowOf(Bytes, Read->Ops[0])}) : i64(0);
    });
    return Value ? Value : constant(WantsTag ? Type::I32 : Type::I64, 0);
  };
  Pointer P{Analysis.targetsOf(Read), Field(true), {Field(false)}};
  P.Offsets.append(Holder.Offsets);
  return P;
}

Pointer Resolver::split(const ExprRef &Address) {
  MemoryRanges Targets = Analysis.targetsOf(Address);
  const Var *V = asVar(Address);
  if (V && !C.isInput(V))
    return variablesOf(V);
  if (Address->Kind == Op::Load)
    return splitLoad(Address);
  if (Address->Kind == Op::Select) {
    ExprRef Test = resolve(Address->Ops[0]);
    Pointer A = split(Address->Ops[1]), B = split(Address->Ops[2]);
    Pointer P{Targets, select(Test, A.Tag, B.Tag), {}};
    for (unsigned I = 0; I < std::max(A.Offsets.size(), B.Offsets.size()); ++I)
      P.Offsets.push_back(select(Test, A.offset(I), B.offset(I)));
    return P;
  }
  if (!Address->Ops.empty()) {
    Pointer P = split(Address->Ops[0]);
    if (Address->Kind == Op::Add)
      P.Offsets[0] = P.Offsets[0] + resolve(Address->Ops[1]);
    else if (Targets.size() == 1)
      P = {Targets, tagOf(Targets.front()), P.Offsets};
    return P;
  }
  ExprRef Offset = i64(0);
  if (const Var *Begin = V ? Analysis.beginningOf(V) : nullptr)
    Offset = cast(Type::I64, Address) - cast(Type::I64, use(Begin));
  return {Targets, tagOf(Targets.front()), {Offset}};
}

/// The region's own arrays get addresses that no memory has, which serve for
/// comparing and subtracting.
ExprRef Resolver::startOf(const Root *Object, const Pointer &P,
                          unsigned Level) {
  if (Object->Parent)
    return place(Type::Ptr, Object->Parent, Object->Within, P, Level + 1);
  if (Object->Pointer)
    return use(Object->Pointer);
  if (ExprRef Original = programAddressOf(C, Object->Memory))
    return Original;
  return constant(Type::Ptr,
                  Object->Memory ? tagOf({Object})->Int << AddressBits : 0);
}

ExprRef Resolver::addressIn(const Pointer &P) {
  ExprRef Start = choose(P, [&](const MemoryRange &Target) {
    return startOf(Target.Object, P, 0);
  });
  return (Start ? Start : constant(Type::Ptr, 0)) + P.offset(0);
}

ExprRef Resolver::place(Type Ty, const Root *Object, int64_t Byte,
                        const Pointer &P, unsigned Level) {
  auto [Memory, Origin] = Arrays.find(Object, Byte);
  if (!Memory)
    return nullptr;
  Expr Place{.Kind = Op::Load,
             .Ty =
                 Ty == Type::Ptr && Analysis.holdsTags(Object) ? Type::I64 : Ty,
             .Ops = {P.offset(Level) - Origin},
             .Memory = Memory,
             .Line = Where.Line};
  if (Object->Parent)
    Place.Ops.push_back(startOf(Object, P, Level));
  return std::make_shared<Expr>(std::move(Place));
}

/// Null if \p Target is no memory.
ExprRef Resolver::placeOf(const ExprRef &Access, const MemoryRange &Target,
                          const Pointer &P) {
  std::optional<MemoryRange> Fixed = Analysis.fixedByte(Access->Ops[0]);
  ExprRef Place =
      place(Access->Ty, Target.Object, Fixed.value_or(Target).Begin, P, 0);
  if (!Place)
    return nullptr;
  Expr Spelled = *Place;
  Spelled.Line = Access->Line;
  Spelled.Spelling = Access->Spelling;
  return std::make_shared<Expr>(std::move(Spelled));
}

void Resolver::refuse(const ExprRef &Access) {
  Location At = Where;
  if (Access->Line && Access->Line != At.Line)
    At = {At.File, Access->Line};
  Message Name = Access->Spelling.empty()
                     ? msg::SomeAccess()
                     : msg::SpelledAccess(Access->Spelling);
  Refusal = obstacle(At, msg::PointerChasing(Name), msg::PointerUntraced(Name),
                     msg::ReferByIndex());
}

void Resolver::checkEscape(const ExprRef &Value) {
  if (Value->Ty != Type::Ptr)
    return;
  for (const MemoryRange &Target : Analysis.targetsOf(Value))
    if (const Array *Memory = Target.Object->Memory;
        Memory && !programAddressOf(C, Memory))
      Refusal =
          obstacle(Where, msg::StoredAddress(Memory->Name),
                   msg::OtherAddressOnDevice(Memory->Name), msg::StoreIndex());
}

std::vector<Choice> Resolver::placesOf(const ExprRef &Access) {
  if (!isTraced(Access->Ops[0]))
    return placesAtAddress(Access);
  Pointer P = split(Access->Ops[0]);
  std::vector<Choice> Places;
  for (const MemoryRange &Target : P.Targets)
    if (ExprRef Place = placeOf(Access, Target, P))
      Places.push_back({eq(P.Tag, tagOf(Target)), Place, Target.Object});
  return Places;
}

std::vector<Choice> Resolver::placesAtAddress(const ExprRef &Access) {
  ExprRef Address = cast(Type::I64, resolve(Access->Ops[0]));
  std::vector<Choice> Places;
  for (const MemoryRange &Target : Analysis.targetsOf(Access->Ops[0])) {
    const Root *Object = Target.Object;
    if (!Object->Memory || programAddressOf(C, Object->Memory) ||
        llvm::is_contained(
            llvm::map_range(Places, std::mem_fn(&Choice::Object)), Object))
      continue;
    int64_t Tag = tagOf({Object})->Int;
    Pointer P = {{}, nullptr, {Address - (Tag << AddressBits)}};
    Places.push_back({eq(binary(Op::Shr, Address, i64(AddressBits)), i64(Tag)),
                      placeOf(Access, Target, P), Object});
  }
  Places.push_back({nullptr, inLinkedData(C, Access, Address), nullptr});
  return Places;
}

ExprRef Resolver::resolveLoad(const ExprRef &Read) {
  if (!canAccess(Read)) {
    refuse(Read);
    return constant(Read->Ty, 0);
  }
  ExprRef Value;
  std::vector<Choice> Places = placesOf(Read);
  for (const Choice &Each : llvm::reverse(Places))
    if (Each.Place->Ty != Read->Ty)
      refuse(Read);
    else
      Value = Value ? select(Each.Test, Each.Place, Value) : Each.Place;
  return Value ? Value : constant(Read->Ty, 0);
}

ExprRef Resolver::resolve(const ExprRef &E) {
  if (E->Ty == Type::Ptr && E->Kind != Op::Select && isTraced(E))
    return addressIn(split(E));
  if (E->Kind == Op::Load)
    return resolveLoad(E);
  if (isSubarray(E))
    return resolve(E->Ops[0]);
  std::vector<ExprRef> Ops;
  for (const ExprRef &Operand : E->Ops)
    Ops.push_back(resolve(Operand));
  // As integers, the addresses of one array cancel.
  if (E->Ty == Type::Bool && Ops.size() == 2 && Ops[0]->Ty == Type::Ptr)
    return binary(E->Kind, cast(Type::I64, Ops[0]), cast(Type::I64, Ops[1]));
  return withOps(E, std::move(Ops));
}

void Resolver::assignPointer(const Assign &Set, Body &Out) {
  Pointer From = split(Set.Value);
  const Pointer &To = variablesOf(Set.Target);
  Body Moves;
  auto Move = [&](const ExprRef &Part, const ExprRef &Value) {
    if (const Var *V = asVar(Part)) {
      const Var *Held = C.cloneVar(V);
      Out.push_back({Declare{Held}, Where});
      Out.push_back({Assign{Held, Value}, Where});
      Moves.push_back({Assign{V, use(Held)}, Where});
    }
  };
  Move(To.Tag, From.Tag);
  for (auto [Level, Offset] : llvm::enumerate(To.Offsets))
    Move(Offset, From.offset(Level));
  append(Out, Moves);
}

void Resolver::expandWrite(Stmt &S, Body &Out) {
  auto Exprs = exprsOf(std::as_const(S));
  const ExprRef &Access = Exprs.front();
  if (!canAccess(Access)) {
    refuse(Access);
    return;
  }
  std::vector<Choice> Places = placesOf(Access);
  Body Chain;
  for (const auto &[Test, Place, Object] : llvm::reverse(Places)) {
    if (Exprs.size() > 1 && Place->Memory->Kind == Storage::Constant)
      continue;
    Body Arm = {S};
    auto Slots = exprsOf(Arm.front());
    *Slots.front() = Place;
    if (Place->Ty != Access->Ty) {
      if (S.is<Atomic>() || !isTraced(Exprs.back())) {
        refuse(Access);
        return;
      }
      Pointer Held = split(Exprs.back());
      *Slots.back() = Held.offset(0) * TagLimit + cast(Type::I64, Held.Tag);
    } else if (Exprs.size() > 1) {
      if (Place->Memory->Kind != Storage::Private || Punned.contains(Object))
        checkEscape(Exprs.back());
      *Slots.back() = resolve(Exprs.back());
    }
    if (!Chain.empty())
      Arm = {{If{Test, Arm, Chain}, Where}};
    Chain = std::move(Arm);
  }
  if (Chain.empty())
    Chain.push_back({Trap{}, Where});
  append(Out, Chain);
}

void Resolver::expand(Stmt &S, Body &Out) {
  const auto *Set = S.as<Assign>();
  const Var *Declared = S.is<Declare>() ? S.as<Declare>()->Variable : nullptr;
  auto IsSplit = [&](const Var *V) {
    return V && V->Ty == Type::Ptr && !ResultVars.contains(V) &&
           isTraced(use(V));
  };
  if (placeAccessedBy(S)) {
    expandWrite(S, Out);
  } else if (Set && IsSplit(Set->Target)) {
    assignPointer(*Set, Out);
  } else if (IsSplit(Declared)) {
    const Pointer &P = variablesOf(Declared);
    for (const ExprRef &Part :
         llvm::concat<const ExprRef>(llvm::ArrayRef(P.Tag), P.Offsets))
      if (asVar(Part))
        Out.push_back({Declare{asVar(Part)}, Where});
  } else if (!isMarker(S)) {
    if (Set && ResultVars.contains(Set->Target))
      checkEscape(Set->Value);
    for (ExprRef *E : exprsOf(S))
      *E = resolve(*E);
    Out.push_back(std::move(S));
  }
}

void Resolver::run() {
  for (const Result &Last : C.R.Results)
    ResultVars.insert(Last.Source);
  resolveReductions(C.R.Stmts, [&](const ExprRef &Address) {
    MemoryRanges Targets = Analysis.targetsOf(Address);
    if (Targets.size() != 1)
      return ReductionClause{};
    MemoryRange Item = Analysis.fixedByte(Address).value_or(Targets.front());
    return ReductionClause{
        {}, nullptr, Arrays.find(Item.Object, Item.Begin).Memory};
  });
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    Where = S.Where;
    Body Expanded;
    expand(S, Expanded);
    if (Refusal)
      Out.push_back(*std::exchange(Refusal, std::nullopt));
    std::move(Expanded.begin(), Expanded.end(), std::back_inserter(Out));
  });
}

bool resolvePointers(Context &C) {
  // A pointer that the program sees afterwards must stay a real address, so it
  // gets a variable of its own, which is not split into a tag and an offset.
  for (Result &Last : C.R.Results)
    if (Last.Source->Ty == Type::Ptr) {
      const Var *Address = C.cloneVar(Last.Source);
      C.R.Stmts.push_back({Assign{Address, use(Last.Source)}, C.R.Where});
      Last.Source = Address;
    }
  PointsTo Analysis(C);
  llvm::DenseSet<const Root *> Punned = findPunnedRoots(C, Analysis);
  findAddressHolders(C, Analysis, Punned);
  refuseUnknownAddresses(C, Analysis);
  Resolver(C, Analysis, Punned).run();
  return true;
}

} // namespace accc::norm
