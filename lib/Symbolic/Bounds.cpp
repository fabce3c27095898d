//===- Bounds.cpp - The range of an expression over loops -----------------===//

#include "Symbolic/Bounds.h"

#include "IR/Build.h"
#include "Symbolic/Integers.h"
#include "Symbolic/Polynomial.h"
#include "Symbolic/Simplify.h"

#include "llvm/Support/MathExtras.h"

using namespace accc::ir;

namespace accc::sym {

constexpr int64_t SmallSize = 100;

static ExprRef wide(const ExprRef &E) { return cast(Type::I64, E); }

ExprRef LoopRange::counter() const { return wide(use(Counter)); }
ExprRef LoopRange::first() const { return wide(Begin); }
ExprRef LoopRange::last() const { return wide(End) - 1; }

using EditInLoops = llvm::function_ref<bool(Stmt &, llvm::ArrayRef<LoopRange>)>;

static bool editInLoops(Body &List, std::vector<LoopRange> &Around,
                        EditInLoops Edit) {
  bool Changed = false;
  for (Stmt &S : List) {
    Changed |= Edit(S, Around);
    if (const auto *Loop = S.as<For>())
      Around.push_back(LoopRange::of(*Loop));
    for (Body *Inner : bodiesOf(S))
      Changed |= editInLoops(*Inner, Around, Edit);
    if (S.is<For>())
      Around.pop_back();
  }
  return Changed;
}

bool editInLoops(Body &List, EditInLoops Edit) {
  std::vector<LoopRange> Around;
  return editInLoops(List, Around, Edit);
}

ExprRef tripsBetween(const ExprRef &Begin, const ExprRef &End) {
  return (Polynomial(End) - Polynomial(Begin)).toExpr();
}

ExprRef halfway(ExprRef E, llvm::ArrayRef<LoopRange> Around) {
  for (const LoopRange &Loop : llvm::reverse(Around))
    E = substitute(E, {{Loop.Counter, (Loop.Begin + Loop.End) / 2}});
  return expanded(E);
}

ExprRef extreme(const ExprRef &E, const LoopRange &Loop, bool Greatest) {
  Polynomial Value(E);
  if (std::optional<int64_t> Slope = constantSlope(E, Loop.Counter)) {
    ExprRef At = (*Slope > 0) == Greatest ? Loop.last() : Loop.first();
    return (Value + Polynomial(At - Loop.counter()) * Term{*Slope, {}})
        .toExpr();
  }
  // `min(a, b) + c` is `min(a + c, b + c)`.
  for (const Term &T : Value.terms()) {
    if (T.Product.size() != 1 || !mentions(T.Product[0], Loop.Counter))
      continue;
    ExprRef Choice = T.Product[0];
    while (Choice->Kind == Op::Cast && sizeOf(Choice->Ty) == 8 &&
           !isFloat(Choice->Ty))
      Choice = Choice->Ops[0];
    if ((Choice->Kind != Op::Min && Choice->Kind != Op::Max) ||
        isFloat(Choice->Ty))
      continue;
    Polynomial Rest = Value;
    Rest.remove(T.Product);
    auto Side = [&](unsigned I) {
      return extreme(
          (Rest + Polynomial(Choice->Ops[I]) * Term{T.Coefficient, {}})
              .toExpr(),
          Loop, Greatest);
    };
    ExprRef A = Side(0), B = Side(1);
    bool Least = (Choice->Kind == Op::Min) == (T.Coefficient > 0);
    ExprRef Loose = A && B ? (Greatest ? maxOf(A, B) : minOf(A, B)) : nullptr;
    if (Least != Greatest && Loose)
      return Loose;
    if (Least != Greatest)
      continue;
    ExprRef Tight = A && B ? (Least ? minOf(A, B) : maxOf(A, B)) : A ? A : B;
    if (Choice->Ty != Type::U64 || !Tight)
      return Tight;
    // Unsigned operands compare as signed ones only if neither is negative.
    ExprRef Alike = boolean(true);
    for (const ExprRef &Operand : Choice->Ops) {
      ExprRef Lowest = extreme(Operand, Loop, false);
      Alike = both(Alike, Lowest ? le(i64(0), Lowest) : boolean(false));
    }
    return Loose ? select(Alike, Tight, Loose) : nullptr;
  }
  return nullptr;
}

ExprRef extremeAtEitherEnd(const ExprRef &E, const LoopRange &Loop,
                           bool Greatest) {
  if (ExprRef Bound = extreme(E, Loop, Greatest))
    return Bound;
  Polynomial Line(E);
  if (!Line.slope(Loop.Counter))
    return nullptr;
  auto At = [&](const ExprRef &Count) {
    return substitute(Line.toExpr(), {{Loop.Counter, Count}});
  };
  return binary(Greatest ? Op::Max : Op::Min, At(Loop.Begin), At(Loop.End - 1));
}

bool exceeds(const ExprRef &A, const ExprRef &B, int64_t Gap,
             llvm::ArrayRef<LoopRange> Loops) {
  ExprRef Difference = asOffset(A) - asOffset(B);
  auto FollowsFrom = [&](const ExprRef &NotNegative) {
    std::optional<int64_t> Slack = signedDistance(Difference, NotNegative);
    // With a huge constant, A may have wrapped.
    return Slack >= Gap && llvm::isInt<62>(*Slack);
  };
  return llvm::any_of(Loops, [&](const LoopRange &Loop) {
    ExprRef Counter = Loop.counter(), First = Loop.first(), Last = Loop.last();
    return FollowsFrom(Counter - First) || FollowsFrom(Last - Counter) ||
           FollowsFrom(Last - First);
  });
}

bool Intervals::mayBeNegative(const ExprRef &E) const {
  Intervals InNumbers(Loops, hasInputs() ? Leaves::Types : Allowed, Input);
  ExprRef Least = InNumbers.bound(wide(E), false);
  return !Least || asInt(Least).value_or(-1) < 0;
}

ExprRef Intervals::boundOfProduct(const ExprRef &E, bool Upper) const {
  ExprRef A = bound(wide(E->Ops[0]), Upper), B = bound(wide(E->Ops[1]), Upper);
  if (A && B && !mayBeNegative(E->Ops[0]) && !mayBeNegative(E->Ops[1]) &&
      llvm::isInt<32>(asInt(A).value_or(0)) &&
      llvm::isInt<32>(asInt(B).value_or(0)))
    return A * B;
  if (!hasInputs())
    return nullptr;
  // A multiple of a type's whole range would fail any test.
  auto IsKnown = [&](const ExprRef &End) {
    return End && (Allowed == Leaves::Inputs ||
                   llvm::isInt<31>(Polynomial::linear(End).constantTerm()));
  };
  for (unsigned Side : {0, 1}) {
    ExprRef Scale = wide(E->Ops[Side]), Scaled = wide(E->Ops[1 - Side]);
    if (!Input(Scale))
      continue;
    ExprRef Low = bound(Scaled, false), High = bound(Scaled, true);
    if (IsKnown(Low) && IsKnown(High))
      return binary(Upper ? Op::Max : Op::Min, Low * Scale, High * Scale);
  }
  return nullptr;
}

ExprRef Intervals::boundOfOperation(const ExprRef &E, bool Upper) const {
  if (const Var *V = asVar(E))
    for (const LoopRange &Loop : Loops)
      if (Loop.Counter == V)
        return bound(Upper ? Loop.last() : Loop.first(), Upper);
  if (E->Kind == Op::BitAnd && asInt(E->Ops[1]) > 0)
    return i64(Upper ? E->Ops[1]->Int : 0);
  if (E->Kind == Op::Rem && asInt(E->Ops[1]) > 0 &&
      llvm::isUInt<31>(E->Ops[1]->Int - 1)) {
    int64_t Most = E->Ops[1]->Int - 1;
    if (Upper)
      return i64(Most);
    return i64(isSigned(E->Ty) && mayBeNegative(E->Ops[0]) ? -Most : 0);
  }
  // A U64 that fits agrees with the I64 arithmetic of its parts.
  if (E->Kind == Op::Mul && (isSigned(E->Ty) || E->Ty == Type::U64))
    return boundOfProduct(E, Upper);
  if (!isSigned(E->Ty))
    return nullptr;
  auto OfOperand = [&](unsigned I) { return bound(wide(E->Ops[I]), Upper); };
  if (E->Kind == Op::Min || E->Kind == Op::Max) {
    ExprRef A = OfOperand(0), B = OfOperand(1);
    if (A && B)
      return binary(E->Kind, A, B);
    // Either operand of a minimum bounds it from above.
    return E->Kind != (Upper ? Op::Min : Op::Max) ? nullptr : A ? A : B;
  }
  if (E->Kind == Op::Div && asInt(E->Ops[1]) > 0)
    if (ExprRef Whole = OfOperand(0))
      return Whole / E->Ops[1]->Int;
  return nullptr;
}

ExprRef Intervals::boundOfAtom(const ExprRef &Atom, bool Upper) const {
  if (hasInputs() && Input(Atom))
    return Atom;
  ExprRef Inner = Atom->Kind == Op::Cast ? Atom->Ops[0] : Atom;
  if (ExprRef Found = boundOfOperation(Inner, Upper))
    return Found;
  if (Allowed == Leaves::SmallSizes)
    return i64(Upper ? SmallSize : 0);
  if (isFloat(Inner->Ty) || sizeOf(Inner->Ty) == 8)
    return nullptr;
  int64_t End = Upper ? highestOf(Inner->Ty) : lowestOf(Inner->Ty);
  return Allowed == Leaves::Inputs && End != 0 ? nullptr : i64(End);
}

ExprRef Intervals::bound(const ExprRef &E, bool Upper) const {
  Polynomial Sum = Polynomial::linear(E);
  ExprRef Total = i64(Sum.constantTerm());
  for (const Term &T : Sum.variableTerms()) {
    ExprRef Part = boundOfAtom(T.atom(), Upper == (T.Coefficient > 0));
    if (!Part || !llvm::isInt<31>(T.Coefficient))
      return nullptr;
    Total = Part * T.Coefficient + Total;
  }
  return Polynomial::linear(simplified(Total)).toExpr();
}

} // namespace accc::sym
