//===- Requirements.cpp - Facts that are proved, or tested at launch ------===//

#include "Normalize/Requirements.h"

#include "IR/Print.h"
#include "Normalize/Linear.h"
#include "Normalize/Simplify.h"

#include "llvm/Support/MathExtras.h"

namespace accc::norm {

/// A launch test that a size up to this fails is of no use.
constexpr int64_t SmallSize = 100;

int64_t lowestOf(Type Ty) {
  return isSigned(Ty) ? llvm::minIntN(8 * sizeOf(Ty)) : 0;
}

int64_t highestOf(Type Ty) {
  unsigned Bits = 8 * sizeOf(Ty);
  return llvm::maxIntN(isSigned(Ty) || Bits == 64 ? Bits : Bits + 1);
}

ExprRef Requirements::extremeOfOperation(const ExprRef &E, bool Highest,
                                         Terms Allowed) const {
  auto OfOperand = [&](unsigned Index, bool High) {
    return extreme(cast(Type::I64, E->Ops[Index]), High, Allowed);
  };
  auto MayBeNegative = [&](unsigned Index) {
    ExprRef Least = extreme(cast(Type::I64, E->Ops[Index]), false,
                            hasInputs(Allowed) ? Terms::Numbers : Allowed);
    return !Least || asInt(Least).value_or(-1) < 0;
  };
  if (const Var *V = asVar(E))
    for (const CounterRange &Range : Enclosing)
      if (Range.Counter == V)
        return extreme(Highest ? Range.Last : Range.First, Highest, Allowed);
  if (E->Kind == Op::BitAnd && asInt(E->Ops[1]) > 0)
    return i64(Highest ? E->Ops[1]->Int : 0);
  if (E->Kind == Op::Rem &&
      llvm::isUInt<31>(asInt(E->Ops[1]).value_or(0) - 1)) {
    int64_t Most = E->Ops[1]->Int - 1;
    if (Highest)
      return i64(Most);
    return i64(isSigned(E->Ty) && MayBeNegative(0) ? -Most : 0);
  }
  // A U64 that fits agrees with the I64 arithmetic of its parts.
  bool IsWideProduct = E->Kind == Op::Mul && E->Ty == Type::U64;
  if (E->Ops.size() != 2 || (!isSigned(E->Ty) && !IsWideProduct) ||
      E->Kind == Op::Load)
    return nullptr;
  ExprRef A = OfOperand(0, Highest), B = OfOperand(1, Highest);
  if ((E->Kind == Op::Min || E->Kind == Op::Max) && A && B)
    return binary(E->Kind, A, B);
  if (E->Kind == (Highest ? Op::Min : Op::Max))
    return A ? A : B;
  if (E->Kind == Op::Mul && A && B && !MayBeNegative(0) && !MayBeNegative(1) &&
      llvm::isInt<32>(asInt(A).value_or(0)) &&
      llvm::isInt<32>(asInt(B).value_or(0)))
    return A * B;
  if (E->Kind == Op::Mul && hasInputs(Allowed))
    for (unsigned Side : {0, 1}) {
      ExprRef Scale = cast(Type::I64, E->Ops[Side]);
      ExprRef Low = OfOperand(1 - Side, false),
              High = OfOperand(1 - Side, true);
      // A multiple of a type's whole range would fail any test.
      auto IsKnown = [&](const ExprRef &End) {
        return End && (Allowed == Terms::Inputs ||
                       llvm::isInt<31>(Linear(End).Constant));
      };
      if (IsKnown(Low) && IsKnown(High) && C.isKnownAtEntry(Scale))
        return binary(Highest ? Op::Max : Op::Min, Low * Scale, High * Scale);
    }
  if (E->Kind == Op::Div && A && asInt(E->Ops[1]) > 0)
    return A / E->Ops[1]->Int;
  return nullptr;
}

ExprRef Requirements::extremeOfAtom(const ExprRef &Atom, bool Highest,
                                    Terms Allowed) const {
  if (hasInputs(Allowed) && C.isKnownAtEntry(Atom))
    return Atom;
  ExprRef Inner = Atom->Kind == Op::Cast ? Atom->Ops[0] : Atom;
  if (ExprRef Found = extremeOfOperation(Inner, Highest, Allowed))
    return Found;
  if (Allowed == Terms::SmallSizes)
    return i64(Highest ? SmallSize : 0);
  if (isFloat(Inner->Ty) || sizeOf(Inner->Ty) == 8)
    return nullptr;
  int64_t End = Highest ? highestOf(Inner->Ty) : lowestOf(Inner->Ty);
  return Allowed == Terms::Inputs && End != 0 ? nullptr : i64(End);
}

ExprRef Requirements::extreme(const ExprRef &E, bool Highest,
                              Terms Allowed) const {
  Linear Sum(E);
  ExprRef Total = i64(Sum.Constant);
  for (const auto &[Atom, Factor] : Sum.Terms) {
    ExprRef Part = extremeOfAtom(Atom, Highest == (Factor > 0), Allowed);
    if (!Part || !llvm::isInt<31>(Factor))
      return nullptr;
    Total = Part * Factor + Total;
  }
  return Linear(simplified(Total)).toExpr();
}

bool Requirements::require(const ExprRef &Value, int64_t Limit, bool IsUpper) {
  auto IsWithin = [&](const ExprRef &Worst) {
    return IsUpper ? le(Worst, i64(Limit)) : le(i64(Limit), Worst);
  };
  for (Terms Allowed : {Terms::Numbers, Terms::Inputs, Terms::InputsAndTypes}) {
    ExprRef Worst = extreme(Value, IsUpper, Allowed);
    if (!Worst)
      continue;
    // The range of a type may leave no room: `n + INT_MAX <= INT_MAX`.
    if (Allowed == Terms::InputsAndTypes) {
      ExprRef Usual = extreme(Worst, IsUpper, Terms::SmallSizes);
      if (!Usual || asInt(IsWithin(Usual)) != 1)
        return false;
    }
    ExprRef Holds = IsWithin(Worst);
    if (!asInt(Holds))
      Tests.push_back(Holds);
    if (asInt(Holds) != 0)
      return true;
  }
  return false;
}

bool Requirements::fits(const ExprRef &Low, const ExprRef &High, Type Ty) {
  size_t Before = Tests.size();
  if (atMost(High, highestOf(Ty)) && atLeast(Low, lowestOf(Ty)))
    return true;
  Tests.resize(Before);
  return false;
}

/// Whether the I64 \p E may be a mark such as LONG_MIN. A product is none.
static bool mayBeExtreme(const ExprRef &E) {
  if (E->Kind == Op::Int)
    return !llvm::isInt<63>(E->Int);
  if (E->Kind == Op::Var || E->Kind == Op::Load)
    return isInteger(E->Ty) && sizeOf(E->Ty) == 8;
  return E->Kind != Op::Mul && llvm::any_of(E->Ops, mayBeExtreme);
}

bool Requirements::canSubtract(const ExprRef &A, const ExprRef &B, bool AtTop) {
  if (std::optional<int64_t> Known = asInt(B);
      Known && (AtTop ? *Known >= 0 : *Known <= 0))
    return true;
  ExprRef Difference = cast(Type::I64, A) - cast(Type::I64, B);
  if (A->Ty == Type::I32)
    return AtTop ? atMost(Difference, INT32_MAX)
                 : atLeast(Difference, INT32_MIN);
  if (!asInt(B) && Linear(Difference).Terms.empty())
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
