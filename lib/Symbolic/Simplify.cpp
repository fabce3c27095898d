//===- Simplify.cpp - Algebra on expressions ------------------------------===//

#include "Symbolic/Simplify.h"

#include "IR/Build.h"
#include "Symbolic/Addresses.h"
#include "Symbolic/Integers.h"
#include "Symbolic/Polynomial.h"

#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cstring>

using namespace accc::ir;

namespace accc::sym {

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
  Polynomial Sum = Polynomial::linear(E);
  if (E->Ty == Type::I32 && !llvm::all_of(Sum.terms(), [](const Term &T) {
        return llvm::isInt<32>(T.Coefficient);
      }))
    return E;
  ExprRef Collected = Sum.toExpr();
  return cost(Collected) < cost(E) ? Collected : E;
}

static ExprRef simplifyQuotient(const ExprRef &E) {
  std::optional<int64_t> Divisor = asInt(E->Ops[1]);
  if (!Divisor || !isWordSized(E->Ty) || !isSigned(E->Ty))
    return E;
  std::optional<Polynomial> Quotient =
      Polynomial::linear(E->Ops[0]).dividedBy(*Divisor);
  return Quotient ? Quotient->toExpr() : E;
}

static ExprRef simplifyExtremum(const ExprRef &E) {
  const ExprRef &A = E->Ops[0], &B = E->Ops[1];
  if (std::optional<int64_t> Distance = signedDistance(A, B))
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
  Polynomial Left = Polynomial::linear(A), Right = Polynomial::linear(B);
  for (const Term &T : Left.variableTerms())
    if (T.Coefficient == 1 && T.atom()->Kind == Op::Cast &&
        T.atom()->Ops[0]->Ty == Type::Ptr &&
        Right.coefficientOf(T.Product) == 1)
      return T.atom();
  return nullptr;
}

static ExprRef simplifyComparison(const ExprRef &E) {
  const ExprRef &A = E->Ops[0], &B = E->Ops[1];
  if (std::optional<int64_t> Distance = signedDistance(A, B))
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

ExprRef asExtremum(const ExprRef &Test, const ExprRef &Then,
                   const ExprRef &Else, RangeTest Fits) {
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
    std::optional<int64_t> Shift = signedDistance(Small - Large, Low - High);
    return Shift == 0 || Shift == (Test->Kind == Op::Lt ? 1 : -1);
  };
  bool IsMin = MeetsAt(Then, Else);
  // The arm that loses is computed too, and the test may be there to keep it
  // from overflowing.
  auto IsSafe = [&](const ExprRef &Arm) {
    auto StaysWithin = [&](const ExprRef &Side) {
      return (IsMin ? signedDistance(Side, Arm) : signedDistance(Arm, Side)) >=
             0;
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

ExprRef tableEntry(Type Ty, const Array *Table, int64_t Offset) {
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

static ExprRef simplifyLoad(const ExprRef &E) {
  ExprRef Entry;
  if (E->Memory) {
    ExprRef Offset = asOffset(E->Ops[0]);
    if (std::optional<int64_t> Known = asInt(Offset))
      Entry = tableEntry(E->Ty, E->Memory, *Known);
    return Entry ? Entry : withOffset(E, Offset);
  }
  if (ExprRef Choice = asChoiceOfAddresses(E->Ops[0]))
    return select(Choice->Ops[0], simplifyLoad(withOps(E, {Choice->Ops[1]})),
                  simplifyLoad(withOps(E, {Choice->Ops[2]})));
  AddressParts Parts = partsOf(E->Ops[0]);
  if (Parts.isFixed() && Parts.Start->Kind == Op::AddressOf)
    Entry = tableEntry(E->Ty, Parts.Start->Memory, Parts.Displacement);
  return Entry ? Entry : E;
}

ExprRef simplifyNode(const ExprRef &E) {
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

} // namespace accc::sym
