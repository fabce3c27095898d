//===- Translator.h - Expressions as quasi-affine functions -----*- C++ -*-===//
//
// Every variable, and every subexpression that is not quasi-affine, is an
// unknown integer. A U64 is read as the I64 with the same bits.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_ANALYSIS_TRANSLATOR_H
#define ACCC_ANALYSIS_TRANSLATOR_H

#include "IR/Build.h"
#include "Symbolic/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace accc::analysis {

/// Larger factors are hashes, which are meant to wrap.
constexpr int64_t MaxFactor = int64_t{1} << 48, MaxUnsignedFactor = 1 << 24;
/// The same for the shift of an `int`, which may overflow without a fault.
constexpr int64_t MaxShiftFactor = 1 << 16;

/// Translates for one question, into the sets and numbers of \p Domain. That is
/// isl, or a linear::Problem.
template <typename Domain> class Translator {
public:
  using Set = typename Domain::Set;
  using Number = typename Domain::Number;

  explicit Translator(Domain &Space)
      : Space(Space), All(Space.all()), Facts(All),
        HugeDivisor(All.complement()) {}

  Number value(const ir::ExprRef &E);
  Set holds(const ir::ExprRef &Condition);
  /// What is known of the unknowns so far.
  Set facts() const { return Facts; }
  /// In the order of their indices in the domain.
  llvm::ArrayRef<ir::ExprRef> unknowns() const { return Unknowns; }

protected:
  Number number(int64_t Value) const { return Space.number(Value); }

  Domain &Space;
  Set All, Facts;
  Set HugeDivisor; ///< Where an unsigned one has its top bit set.
  std::vector<ir::ExprRef> Unknowns;

private:
  std::optional<Number> affine(const ir::ExprRef &E);
  Number unknown(const ir::ExprRef &E);
  Set factsOf(const ir::ExprRef &E, const Number &Value);
  Set less(const ir::ExprRef &A, const ir::ExprRef &B);
  Number choose(const Set &When, const ir::ExprRef &A, const ir::ExprRef &B) {
    Number Then = value(A);
    return Space.choose(When, Then, value(B));
  }

  /// Values that would bring cases or unknowns of their own each time.
  std::vector<std::pair<ir::ExprRef, Number>> Repeatable;
};

inline bool keepsValue(ir::Type From, ir::Type To) {
  return widens(From, To) || (!isFloat(From) && sizeOf(To) == 8);
}

inline std::optional<int64_t> positiveOperand(const ir::ExprRef &E) {
  std::optional<int64_t> Value = asInt(E->Ops[1]);
  return Value && *Value > 0 ? Value : std::nullopt;
}

/// Whether \p E looks as if it were meant to lose its top bits.
inline bool isMeantToWrap(const ir::ExprRef &E) {
  auto IsData = [](const ir::ExprRef &Operand) {
    return anyNode(Operand, [](const ir::Expr &Node) {
      return Node.Kind == ir::Op::Load || Node.Kind == ir::Op::Call;
    });
  };
  if (E->Kind == ir::Op::Shl)
    return sym::gainOf(E) >
           (sizeOf(E->Ty) == 8 ? MaxUnsignedFactor : MaxShiftFactor);
  if (E->Ty != ir::Type::U64)
    return false;
  // The 64 bits of a hash leave no room to grow.
  if (E->Kind == ir::Op::Mul)
    return sym::gainOf(E) > MaxUnsignedFactor || IsData(E);
  return E->Kind == ir::Op::Add && llvm::all_of(E->Ops, IsData);
}

template <typename Domain>
auto Translator<Domain>::affine(const ir::ExprRef &E) -> std::optional<Number> {
  const std::vector<ir::ExprRef> &Ops = E->Ops;
  switch (E->Kind) {
  case ir::Op::Int:
    return number(E->Int);
  case ir::Op::Cast:
    return keepsValue(Ops[0]->Ty, E->Ty) ? std::optional(value(Ops[0]))
                                         : std::nullopt;
  case ir::Op::Select:
    return choose(holds(Ops[0]), Ops[1], Ops[2]);
  case ir::Op::Min:
    return choose(less(Ops[0], Ops[1]), Ops[0], Ops[1]);
  case ir::Op::Max:
    return choose(less(Ops[0], Ops[1]), Ops[1], Ops[0]);
  default:
    break;
  }
  // `x << 24 >> 24` is meant to lose bits.
  bool Divides =
      llvm::is_contained({ir::Op::Shr, ir::Op::Div, ir::Op::Rem}, E->Kind);
  if ((E->Ty != ir::Type::I32 && sizeOf(E->Ty) != 8) ||
      (Divides && Ops[0]->Kind == ir::Op::Shl) || isMeantToWrap(E))
    return std::nullopt;
  switch (E->Kind) {
  case ir::Op::Add:
    return value(Ops[0]).add(value(Ops[1]));
  case ir::Op::Sub:
    return value(Ops[0]).sub(value(Ops[1]));
  case ir::Op::Neg:
    return value(Ops[0]).neg();
  case ir::Op::Mul:
    for (unsigned Side : {0, 1})
      if (auto By = asInt(Ops[Side]); By && *By > -MaxFactor && *By < MaxFactor)
        return value(Ops[1 - Side]).mul(number(*By));
    return std::nullopt;
  case ir::Op::Div:
  case ir::Op::Rem:
    if (auto By = positiveOperand(E); By && isSigned(E->Ty))
      return E->Kind == ir::Op::Div ? value(Ops[0]).tdiv_q(number(*By))
                                    : value(Ops[0]).tdiv_r(number(*By));
    return std::nullopt;
  case ir::Op::Shl:
  case ir::Op::Shr:
    if (auto By = positiveOperand(E); By && *By < 31 && isSigned(E->Ty))
      return E->Kind == ir::Op::Shl ? value(Ops[0]).scale(1L << *By)
                                    : Space.quotient(value(Ops[0]), 1L << *By);
    return std::nullopt;
  case ir::Op::BitAnd:
    if (auto Mask = positiveOperand(E);
        Mask && *Mask < MaxFactor && (*Mask & (*Mask + 1)) == 0)
      return value(Ops[0]).mod(*Mask + 1);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

template <typename Domain>
auto Translator<Domain>::value(const ir::ExprRef &E) -> Number {
  if (E->Ty == ir::Type::Bool && E->Kind != ir::Op::Int)
    return holds(E).indicator_function();
  bool HasCases =
      llvm::is_contained({ir::Op::Select, ir::Op::Min, ir::Op::Max, ir::Op::Div,
                          ir::Op::Rem, ir::Op::Shr, ir::Op::BitAnd},
                         E->Kind);
  if (HasCases)
    for (const auto &[Old, Value] : Repeatable)
      if (same(Old, E))
        return Value;
  std::optional<Number> Value = affine(E);
  if (Value && HasCases)
    Repeatable.emplace_back(E, *Value);
  return Value ? *Value : unknown(E);
}

template <typename Domain>
auto Translator<Domain>::factsOf(const ir::ExprRef &E, const Number &Value)
    -> Set {
  auto Between = [&](const Number &Low, const Number &High) {
    return Low.le_set(Value).intersect(Value.le_set(High));
  };
  Number Zero = number(0);
  if (E->Ty == ir::Type::Bool)
    return Between(Zero, number(1));
  if (sizeOf(E->Ty) <= 2) {
    int64_t Count = int64_t{1} << 8 * sizeOf(E->Ty);
    int64_t Low = isSigned(E->Ty) ? -Count / 2 : 0;
    return Between(number(Low), number(Low + Count - 1));
  }
  if (E->Kind == ir::Op::BitAnd && positiveOperand(E))
    return Between(Zero, value(E->Ops[1]));
  if (E->Kind == ir::Op::Rem) {
    // A zero divisor may be guarded, and must not be ruled out.
    Number By = value(E->Ops[1]);
    Number Limit = By.max(By.neg()).add_constant(-1).max(Zero);
    if (E->Ty == ir::Type::U32)
      return Between(Zero, Limit);
    Number Whole = value(E->Ops[0]);
    Set Negative = Whole.lt_set(Zero);
    if (!isSigned(E->Ty)) {
      Set Huge = By.lt_set(Zero);
      HugeDivisor = HugeDivisor.unite(Huge);
      return Between(Zero, Limit)
          .subtract(Huge)
          .unite(Huge.intersect(Negative.unite(Value.eq_set(Whole))));
    }
    return Between(Zero, Limit)
        .unite(Negative.intersect(Between(Limit.neg(), Zero)));
  }
  if ((E->Kind == ir::Op::Div || E->Kind == ir::Op::Shr) && !isSigned(E->Ty))
    if (auto By = positiveOperand(E);
        By && (E->Kind == ir::Op::Div || *By < 62)) {
      Number Whole = value(E->Ops[0]);
      int64_t Divisor = E->Kind == ir::Op::Div ? *By : int64_t{1} << *By;
      return Whole.lt_set(Zero).unite(
          Value.eq_set(Space.quotient(Whole, Divisor)));
    }
  return E->Ty == ir::Type::U32 ? Zero.le_set(Value) : All;
}

template <typename Domain>
auto Translator<Domain>::unknown(const ir::ExprRef &E) -> Number {
  auto It = llvm::find_if(Unknowns, [&](auto &Old) { return same(Old, E); });
  Number Value = Space.unknown(It - Unknowns.begin());
  if (It == Unknowns.end()) {
    Unknowns.push_back(E);
    Set Known = factsOf(E, Value);
    Facts = Facts.intersect(Known).coalesce();
  }
  return Value;
}

template <typename Domain>
auto Translator<Domain>::less(const ir::ExprRef &A, const ir::ExprRef &B)
    -> Set {
  Number Left = value(A), Right = value(B);
  Set Signed = Left.lt_set(Right);
  if (isSigned(A->Ty) || sizeOf(A->Ty) < 8)
    return Signed;
  Set LeftLow = Left.ge_set(number(0)), RightHigh = Right.lt_set(number(0));
  return Signed.intersect(LeftLow.unite(RightHigh))
      .unite(LeftLow.intersect(RightHigh));
}

template <typename Domain>
auto Translator<Domain>::holds(const ir::ExprRef &Condition) -> Set {
  const std::vector<ir::ExprRef> &Ops = Condition->Ops;
  bool OnIntegers = !Ops.empty() && !isFloat(Ops[0]->Ty);
  switch (OnIntegers || Ops.empty() ? Condition->Kind : ir::Op::Var) {
  case ir::Op::Int:
    return Condition->Int ? All : All.complement();
  case ir::Op::Not:
    return holds(Ops[0]).complement();
  case ir::Op::And:
    return holds(Ops[0]).intersect(holds(Ops[1]));
  case ir::Op::Or:
    return holds(Ops[0]).unite(holds(Ops[1]));
  case ir::Op::Eq:
    return value(Ops[0]).eq_set(value(Ops[1]));
  case ir::Op::Ne:
    return value(Ops[0]).ne_set(value(Ops[1]));
  case ir::Op::Lt:
    return less(Ops[0], Ops[1]);
  case ir::Op::Le:
    return less(Ops[1], Ops[0]).complement();
  case ir::Op::Cast:
    return value(Ops[0]).ne_set(number(0));
  default:
    return unknown(Condition).ge_set(number(1));
  }
}

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_TRANSLATOR_H
