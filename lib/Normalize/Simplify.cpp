//===- Simplify.cpp - Algebra on expressions ------------------------------===//

#include "Normalize/Simplify.h"

#include "Normalize/Linear.h"
#include "Normalize/Passes.h"
#include "Normalize/PointsTo.h"
#include "Normalize/Requirements.h"
#include "Normalize/Wrapping.h"

#include <bit>
#include <cstring>

namespace accc::norm {

static bool isWordSized(Type Ty) { return isInteger(Ty) && sizeOf(Ty) >= 4; }

/// Conversions are left out, so that moving them is no gain in itself; a
/// minus sign counts.
static unsigned cost(const ExprRef &E) {
  unsigned Cost = (E->Kind != Op::Cast) + (asInt(E).value_or(0) < 0);
  for (const ExprRef &Operand : E->Ops)
    Cost += cost(Operand);
  return Cost;
}

static ExprRef simplifySum(const ExprRef &E) {
  if (!isWordSized(E->Ty))
    return E;
  Linear Sum(E);
  auto Fits = [&](int64_t N) {
    return E->Ty != Type::I32 || llvm::isInt<32>(N);
  };
  if (!Fits(Sum.Constant) ||
      !llvm::all_of(Sum.Terms, [&](const auto &T) { return Fits(T.Factor); }))
    return E;
  ExprRef Collected = Sum.toExpr();
  return cost(Collected) < cost(E) ? Collected : E;
}

static ExprRef simplifyQuotient(const ExprRef &E) {
  std::optional<int64_t> Divisor = asInt(E->Ops[1]);
  if (!Divisor || !isWordSized(E->Ty) || !isSigned(E->Ty))
    return E;
  Linear Sum(E->Ops[0]);
  return Sum.divide(*Divisor) ? Sum.toExpr() : E;
}

/// `A - B` for signed integers, if it is a constant.
static std::optional<int64_t> distance(const ExprRef &A, const ExprRef &B) {
  if (!isWordSized(A->Ty) || !isSigned(A->Ty))
    return std::nullopt;
  int64_t Distance = 0;
  if (!Linear(A - B).Terms.empty() ||
      llvm::SubOverflow(Linear(A).Constant, Linear(B).Constant, Distance))
    return std::nullopt;
  return Distance;
}

static ExprRef simplifyExtremum(const ExprRef &E) {
  const ExprRef &A = E->Ops[0], &B = E->Ops[1];
  if (std::optional<int64_t> Distance = distance(A, B))
    return (*Distance < 0) == (E->Kind == Op::Min) ? A : B;
  return E;
}

static bool isChoiceOfConstants(const ExprRef &E) {
  return E->Kind == Op::Int ||
         (E->Kind == Op::Select && isChoiceOfConstants(E->Ops[1]) &&
          isChoiceOfConstants(E->Ops[2]));
}

/// An address that is a term of both \p A and \p B, or null.
static ExprRef commonAddress(const ExprRef &A, const ExprRef &B) {
  if (A->Ty != Type::I64)
    return nullptr;
  Linear Left(A), Right(B);
  for (const Linear::Term &T : Left.Terms)
    if (T.Factor == 1 && T.Atom->Kind == Op::Cast &&
        T.Atom->Ops[0]->Ty == Type::Ptr &&
        llvm::any_of(Right.Terms, [&](const Linear::Term &Other) {
          return Other.Factor == 1 && same(Other.Atom, T.Atom);
        }))
      return T.Atom;
  return nullptr;
}

static ExprRef simplifyComparison(const ExprRef &E) {
  const ExprRef &A = E->Ops[0], &B = E->Ops[1];
  if (std::optional<int64_t> Distance = distance(A, B))
    return binary(E->Kind, i64(*Distance), i64(0));
  if (ExprRef Start = commonAddress(A, B))
    return binary(E->Kind, simplified(A - Start), simplified(B - Start));
  if (B->Kind != Op::Int)
    return E;
  if (A->Kind == Op::Select && isChoiceOfConstants(A))
    return simplified(select(A->Ops[0], binary(E->Kind, A->Ops[1], B),
                             binary(E->Kind, A->Ops[2], B)));
  bool TestsZero = B->Int == 0 && (E->Kind == Op::Eq || E->Kind == Op::Ne);
  ExprRef Tested = A->Kind == Op::Cast ? A->Ops[0] : A;
  if (TestsZero && Tested->Ty == Type::Bool)
    return E->Kind == Op::Ne ? Tested : negate(Tested);
  return E;
}

/// Whether a sum stays below the top of its type, or else above the bottom.
using RangeTest = llvm::function_ref<bool(const ExprRef &Sum, bool AtTop)>;

/// `a < b ? a : b` and its kin, on integers.
static ExprRef asExtremum(const ExprRef &Test, const ExprRef &Then,
                          const ExprRef &Else, RangeTest Fits = nullptr) {
  if ((Test->Kind != Op::Lt && Test->Kind != Op::Le) || !isInteger(Then->Ty))
    return nullptr;
  const ExprRef &Low = Test->Ops[0], &High = Test->Ops[1];
  if (same(Low, Then) && same(High, Else))
    return minOf(Then, Else);
  if (same(High, Then) && same(Low, Else))
    return maxOf(Else, Then);
  if (Low->Ty != Then->Ty)
    return nullptr;
  // With arms that are shifted, as in `n <= i ? n - 1 : i`, the test must
  // still change where the arms meet.
  auto MeetsAt = [&](const ExprRef &Small, const ExprRef &Large) {
    std::optional<int64_t> Shift = distance(Small - Large, Low - High);
    return Shift == 0 || Shift == (Test->Kind == Op::Lt ? 1 : -1);
  };
  bool IsMin = MeetsAt(Then, Else);
  // The arm that loses is computed too, and the test may be there to keep it
  // from overflowing.
  auto IsSafe = [&](const ExprRef &Arm) {
    auto StaysWithin = [&](const ExprRef &Side) {
      return (IsMin ? distance(Side, Arm) : distance(Arm, Side)) >= 0;
    };
    return !llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Neg},
                               Arm->Kind) ||
           StaysWithin(Low) || StaysWithin(High) || (Fits && Fits(Arm, IsMin));
  };
  if ((!IsMin && !MeetsAt(Else, Then)) || !IsSafe(Then) || !IsSafe(Else))
    return nullptr;
  return IsMin ? minOf(Then, Else) : maxOf(Else, Then);
}

static ExprRef simplifySelect(const ExprRef &E) {
  const ExprRef &Test = E->Ops[0];
  ExprRef Then = E->Ops[1], Else = E->Ops[2];
  if (Test->Kind == Op::Not)
    return simplified(select(Test->Ops[0], Else, Then));
  if (Then->Kind == Op::Select && same(Then->Ops[0], Test))
    Then = Then->Ops[1];
  if (Else->Kind == Op::Select && same(Else->Ops[0], Test))
    Else = Else->Ops[2];
  if (E->Ty == Type::Bool) {
    if (asInt(Else) == 0 || same(Else, Test))
      return both(Test, Then);
    if (asInt(Then) == 1 || same(Then, Test))
      return either(Test, Else);
    if (asInt(Then) == 0)
      return both(negate(Test), Else);
    if (asInt(Else) == 1)
      return either(negate(Test), Then);
  }
  if (ExprRef Extremum = asExtremum(Test, Then, Else))
    return Extremum;
  return withOps(E, {Test, Then, Else});
}

static ExprRef simplifyCast(const ExprRef &E) {
  const ExprRef &Value = E->Ops[0];
  if (Value->Ty == Type::Ptr && E->Ty == Type::I64 && Value->Kind == Op::Add)
    return simplified(cast(Type::I64, Value->Ops[0])) + Value->Ops[1];
  if (E->Ty == Type::I32 && Value->Ty == Type::U32 && Value->Kind == Op::Cast &&
      Value->Ops[0]->Ty == Type::I32)
    return Value->Ops[0];
  return E;
}

/// The entry of a constant table at a known \p Offset, or null.
static ExprRef tableEntry(Type Ty, const Array *Table, int64_t Offset) {
  if (!Table || Table->Kind != Storage::Constant || Ty == Type::Ptr ||
      Offset < 0 ||
      static_cast<size_t>(Offset) + sizeOf(Ty) > Table->Contents.size())
    return nullptr;
  uint64_t Bits = 0;
  std::memcpy(&Bits, &Table->Contents[Offset], sizeOf(Ty));
  if (Ty == Type::F32)
    return floating(Ty, std::bit_cast<float>(static_cast<uint32_t>(Bits)));
  if (Ty == Type::F64)
    return floating(Ty, std::bit_cast<double>(Bits));
  return constant(Ty, static_cast<int64_t>(Bits));
}

ExprRef asChoiceOfAddresses(const ExprRef &Address) {
  if (Address->Kind == Op::Select)
    return Address;
  if (Address->Kind != Op::Add && !isSubarray(Address))
    return nullptr;
  ExprRef Choice = asChoiceOfAddresses(Address->Ops[0]);
  if (!Choice)
    return nullptr;
  auto From = [&](const ExprRef &Start) {
    std::vector<ExprRef> Ops = Address->Ops;
    Ops[0] = Start;
    return withOps(Address, std::move(Ops));
  };
  ExprRef Both =
      select(Choice->Ops[0], From(Choice->Ops[1]), From(Choice->Ops[2]));
  return Both->Kind == Op::Select ? Both : nullptr;
}

static ExprRef simplifyLoad(const ExprRef &E) {
  ExprRef Entry;
  if (E->Memory) {
    std::vector<ExprRef> Ops = E->Ops;
    Ops[0] = asOffset(Ops[0]);
    if (std::optional<int64_t> Offset = asInt(Ops[0]))
      Entry = tableEntry(E->Ty, E->Memory, *Offset);
    return Entry ? Entry : withOps(E, std::move(Ops));
  }
  if (ExprRef Choice = asChoiceOfAddresses(E->Ops[0]))
    return select(Choice->Ops[0], simplifyLoad(withOps(E, {Choice->Ops[1]})),
                  simplifyLoad(withOps(E, {Choice->Ops[2]})));
  AddressParts Parts = partsOf(E->Ops[0]);
  if (Parts.isFixed() && Parts.Start->Kind == Op::AddressOf)
    Entry = tableEntry(E->Ty, Parts.Start->Memory, Parts.Displacement);
  return Entry ? Entry : E;
}

static ExprRef simplifyNode(const ExprRef &E) {
  switch (E->Kind) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
    return simplifySum(E);
  case Op::Div:
    return simplifyQuotient(E);
  case Op::Min:
  case Op::Max:
    return simplifyExtremum(E);
  case Op::Eq:
  case Op::Ne:
  case Op::Lt:
  case Op::Le:
    return simplifyComparison(E);
  case Op::Select:
    return simplifySelect(E);
  case Op::Cast:
    return simplifyCast(E);
  case Op::Load:
    return simplifyLoad(E);
  default:
    return E;
  }
}

ExprRef simplified(const ExprRef &E) { return rewrite(E, simplifyNode); }

/// Whether `A - B >= Gap` follows from \p Facts, none of which is negative.
static bool exceeds(const ExprRef &A, const ExprRef &B, int64_t Gap,
                    llvm::ArrayRef<ExprRef> Facts) {
  ExprRef Difference = asOffset(A) - asOffset(B);
  return llvm::any_of(Facts, [&](const ExprRef &Fact) {
    return distance(Difference, Fact).value_or(Gap - 1) >= Gap;
  });
}

/// Settles the comparisons that the bounds of enclosing loops decide.
static ExprRef decide(const ExprRef &E, llvm::ArrayRef<ExprRef> Facts) {
  bool IsExtremum = E->Kind == Op::Min || E->Kind == Op::Max;
  if (Facts.empty() || (!IsExtremum && E->Kind != Op::Lt && E->Kind != Op::Le))
    return E;
  Type Ty = E->Ops[0]->Ty;
  if (!isSigned(Ty) && Ty != Type::U64)
    return E;
  bool MayWrap = !isSigned(Ty) || llvm::any_of(E->Ops, isWrapping);
  auto Exceeds = [&](const ExprRef &High, const ExprRef &Low, int64_t Gap) {
    return exceeds(High, Low, Gap, Facts) &&
           (!MayWrap || exceeds(Low, i64(0), 0, Facts));
  };
  const ExprRef &A = E->Ops[0], &B = E->Ops[1];
  if (Exceeds(B, A, E->Kind == Op::Lt))
    return IsExtremum ? E->Ops[E->Kind == Op::Max] : boolean(true);
  if (Exceeds(A, B, E->Kind == Op::Le))
    return IsExtremum ? E->Ops[E->Kind == Op::Min] : boolean(false);
  return E;
}

/// `j < n - 1 ? j + 1 : n - 1`, where the enclosing loops bound the arms.
static ExprRef asClamp(Context &C, const ExprRef &E,
                       llvm::ArrayRef<CounterRange> Enclosing,
                       const Location &Where) {
  if (E->Kind != Op::Select || Enclosing.empty())
    return E;
  auto IsCounter = [&](const Linear::Term &T) {
    return llvm::any_of(Enclosing, [&](const CounterRange &Range) {
      return same(T.Atom, cast(Type::I64, use(Range.Counter)));
    });
  };
  Requirements Needs(C, Enclosing, Where);
  auto Fits = [&](const ExprRef &Arm, bool AtTop) {
    // No loop runs 2^63 times.
    if (Linear Sum(Arm); Arm->Ty == Type::I64)
      return llvm::isInt<32>(Sum.Constant) &&
             llvm::all_of(Sum.Terms, IsCounter);
    return AtTop ? Needs.atMost(cast(Type::I64, Arm), highestOf(Arm->Ty))
                 : Needs.atLeast(cast(Type::I64, Arm), lowestOf(Arm->Ty));
  };
  ExprRef Clamp = asExtremum(E->Ops[0], E->Ops[1], E->Ops[2], Fits);
  if (!Clamp)
    return E;
  Needs.commit();
  return Clamp;
}

static bool simplify(Context &C, Body &List,
                     std::vector<CounterRange> &Enclosing,
                     std::vector<ExprRef> &Facts) {
  bool Changed = false;
  for (Stmt &S : List) {
    auto Simplified = [&](const ExprRef &E) {
      return rewrite(E, [&](const ExprRef &Node) {
        return decide(asClamp(C, simplifyNode(Node), Enclosing, S.Where),
                      Facts);
      });
    };
    auto Exprs = exprsOf(S);
    // A place stays a Load; formSelects splits one that picks.
    if (S.is<Store>() || S.is<Atomic>()) {
      ExprRef &Place = *Exprs.front();
      std::vector<ExprRef> Ops;
      for (const ExprRef &Operand : Place->Ops)
        Ops.push_back(Simplified(Operand));
      if (Place->Memory)
        Ops[0] = asOffset(Ops[0]);
      Changed |= update(Place, withOps(Place, std::move(Ops)));
      Exprs.erase(Exprs.begin());
    }
    for (ExprRef *E : Exprs)
      Changed |= update(*E, Simplified(*E));
    size_t Outer = Facts.size();
    if (const auto *Loop = S.as<For>()) {
      auto [V, First, Last] = Enclosing.emplace_back(*Loop);
      ExprRef Counter = cast(Type::I64, use(V));
      Facts.insert(Facts.end(),
                   {Counter - First, Last - Counter, Last - First});
    }
    for (Body *Inner : bodiesOf(S))
      Changed |= simplify(C, *Inner, Enclosing, Facts);
    if (S.is<For>())
      Enclosing.pop_back();
    Facts.resize(Outer);
  }
  return Changed;
}

bool simplify(Context &C) {
  std::vector<ExprRef> Facts;
  std::vector<CounterRange> Enclosing;
  return simplify(C, C.R.Stmts, Enclosing, Facts);
}

} // namespace accc::norm
