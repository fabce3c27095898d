//===- Requirements.cpp - Facts that are proved, or tested at launch ------===//

#include "Normalize/Requirements.h"

#include "IR/Print.h"
#include "Symbolic/Polynomial.h"

#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

namespace accc::norm {

using Leaves = Intervals::Leaves;

/// Whether the I64 \p E may be a sentinel such as LONG_MIN. A product is
/// taken not to be.
static bool mayBeExtreme(const ExprRef &E) {
  if (E->Kind == Op::Int)
    return !llvm::isInt<63>(E->Int);
  if (E->Kind == Op::Var || E->Kind == Op::Load)
    return isInteger(E->Ty) && sizeOf(E->Ty) == 8;
  return E->Kind != Op::Mul && llvm::any_of(E->Ops, mayBeExtreme);
}

/// `Value <= Limit` or the reverse. `n + 1 <= limit` would wrap and pass for
/// the greatest n, so such a constant goes to the other side.
static ExprRef isWithin(ExprRef Value, int64_t Limit, bool IsUpper) {
  Polynomial Sum = Polynomial::linear(Value);
  int64_t Shift = Sum.constantTerm();
  if (std::optional<int64_t> Shifted = llvm::checkedSub(Limit, Shift);
      Shifted && (IsUpper ? Shift > 0 : Shift < 0) && mayBeExtreme(Value)) {
    Sum.remove({});
    Value = Sum.toExpr();
    Limit = *Shifted;
  }
  return IsUpper ? le(Value, i64(Limit)) : le(i64(Limit), Value);
}

ExprRef Requirements::bound(const ExprRef &E, bool Upper,
                            Leaves Allowed) const {
  auto IsInput = [&](const ExprRef &Leaf) { return C.isKnownAtEntry(Leaf); };
  return Intervals(Enclosing, Allowed, IsInput).bound(E, Upper);
}

bool Requirements::require(const ExprRef &Value, int64_t Limit, bool IsUpper) {
  for (Leaves Allowed :
       {Leaves::Types, Leaves::Inputs, Leaves::InputsAndTypes}) {
    ExprRef Worst = bound(Value, IsUpper, Allowed);
    if (!Worst)
      continue;
    // The range of a type may leave no room: `n + INT_MAX <= INT_MAX`. A test
    // that small sizes fail is of no use.
    if (Allowed == Leaves::InputsAndTypes) {
      ExprRef Usual = bound(Worst, IsUpper, Leaves::SmallSizes);
      if (!Usual || asInt(isWithin(Usual, Limit, IsUpper)) != 1)
        return false;
    }
    ExprRef Holds = isWithin(Worst, Limit, IsUpper);
    if (!asInt(Holds))
      Tests.push_back(Holds);
    if (asInt(Holds) != 0)
      return true;
  }
  return false;
}

bool Requirements::startsAtMost(const ExprRef &Value, int64_t Limit) {
  ExprRef Least = bound(Value, false, Leaves::InputsAndTypes);
  return Least && atMost(Least, Limit);
}

bool Requirements::fits(const ExprRef &Low, const ExprRef &High, Type Ty) {
  size_t Before = Tests.size();
  if (atMost(High, highestOf(Ty)) && atLeast(Low, lowestOf(Ty)))
    return true;
  Tests.resize(Before);
  return false;
}

bool Requirements::canSubtract(const ExprRef &A, const ExprRef &B, bool AtTop) {
  if (std::optional<int64_t> Known = asInt(B);
      Known && (AtTop ? *Known >= 0 : *Known <= 0))
    return true;
  ExprRef Difference = cast(Type::I64, A) - cast(Type::I64, B);
  if (A->Ty == Type::I32)
    return AtTop ? atMost(Difference, INT32_MAX)
                 : atLeast(Difference, INT32_MIN);
  if (!asInt(B) && Polynomial::linear(Difference).asConstant())
    return true;
  // There is no wider type to test in, so each side keeps to half the range.
  constexpr int64_t Half = INT64_MAX / 2;
  const ExprRef &High = AtTop ? A : B, &Low = AtTop ? B : A;
  return (!mayBeExtreme(High) || atMost(High, Half)) &&
         (!mayBeExtreme(Low) || atLeast(Low, -Half));
}

void Requirements::commit() {
  for (const ExprRef &Holds : Tests)
    C.assume({Holds, toString(Holds), Where});
}

} // namespace accc::norm
