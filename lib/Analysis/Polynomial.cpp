//===- Polynomial.cpp - Integer expressions as sums of products -----------===//

#include "Analysis/Polynomial.h"

#include "IR/Build.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <cmath>

using namespace accc::ir;

namespace accc::analysis {

/// Products that would open into more terms stay whole.
constexpr size_t MaxTerms = 64;
/// Larger constants are hashes, which are meant to wrap.
constexpr int64_t MaxCoefficient = int64_t{1} << 48;

std::optional<Factors> divideFactors(Factors A, const Factors &B) {
  for (const ExprRef &Factor : B) {
    auto *It = llvm::find_if(A, [&](auto &F) { return same(F, Factor); });
    if (It == A.end())
      return std::nullopt;
    A.erase(It);
  }
  return A;
}

bool sameFactors(const Factors &A, const Factors &B) {
  return A.size() == B.size() && divideFactors(A, B);
}

ExprRef Term::toExpr() const {
  ExprRef Value = i64(1);
  for (const ExprRef &Factor : Product)
    Value = Value * Factor;
  return Value * Coefficient;
}

static bool isModest(int64_t Value) {
  return Value > -MaxCoefficient && Value < MaxCoefficient;
}

static std::optional<Polynomial> multiply(const Polynomial &A,
                                          const Polynomial &B) {
  if (A.terms().size() * B.terms().size() > MaxTerms)
    return std::nullopt;
  Polynomial Sum;
  for (const Term &Right : B.terms()) {
    for (const Term &Left : A.terms()) {
      auto Product = llvm::checkedMul(Left.Coefficient, Right.Coefficient);
      if (!Product || !isModest(*Product))
        return std::nullopt;
    }
    Sum = Sum + A * Right;
  }
  return Sum;
}

static std::optional<Polynomial> open(const ExprRef &E,
                                      llvm::ArrayRef<ExprRef> Whole) {
  auto Operand = [&](unsigned I) { return Polynomial(E->Ops[I], Whole); };
  if (E->Ty != Type::I32 && sizeOf(E->Ty) != 8)
    return std::nullopt;
  switch (E->Kind) {
  case Op::Add:
    return Operand(0) + Operand(1);
  case Op::Sub:
    return Operand(0) - Operand(1);
  case Op::Neg:
    return Polynomial() - Operand(0);
  case Op::Mul:
    return multiply(Operand(0), Operand(1));
  case Op::Shl:
    if (auto Shift = asInt(E->Ops[1]);
        Shift && *Shift >= 0 && *Shift < 31 && sizeOf(E->Ty) == 8)
      return multiply(Operand(0), Polynomial(i64(int64_t{1} << *Shift)));
    return std::nullopt;
  case Op::Cast:
    if (sizeOf(E->Ty) == 8 && !isFloat(E->Ops[0]->Ty))
      return Operand(0);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

Polynomial::Polynomial(const ExprRef &E, llvm::ArrayRef<ExprRef> Whole) {
  ExprRef Wide = cast(Type::I64, E);
  if (auto Value = asInt(Wide); Value && isModest(*Value)) {
    add({*Value, {}});
    return;
  }
  bool Keep = llvm::any_of(Whole, [&](auto &W) { return same(W, Wide); });
  if (auto Opened = Keep ? std::nullopt : open(E, Whole))
    *this = std::move(*Opened);
  else
    add({1, {Wide}});
}

void Polynomial::add(const Term &T) {
  auto It = llvm::find_if(Terms, [&](const Term &Old) {
    return sameFactors(Old.Product, T.Product);
  });
  if (It == Terms.end()) {
    if (T.Coefficient)
      Terms.push_back(T);
    return;
  }
  It->Coefficient += T.Coefficient;
  if (!It->Coefficient)
    Terms.erase(It);
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const Term &T : Other.Terms)
    Sum.add(T);
  return Sum;
}

Polynomial Polynomial::operator-(const Polynomial &Other) const {
  return *this + Other * Term{-1, {}};
}

Polynomial Polynomial::operator*(const Term &By) const {
  Polynomial Product;
  for (Term T : Terms) {
    T.Coefficient *= By.Coefficient;
    T.Product.append(By.Product);
    Product.add(T);
  }
  return Product;
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (llvm::all_of(Terms, [](const Term &T) { return T.Product.empty(); }))
    return coefficientOf({});
  return std::nullopt;
}

int64_t Polynomial::coefficientOf(const Factors &Product) const {
  for (const Term &T : Terms)
    if (sameFactors(T.Product, Product))
      return T.Coefficient;
  return 0;
}

std::optional<Polynomial> Polynomial::slope(const Var *V) const {
  Polynomial Slope;
  for (const Term &T : Terms) {
    auto Rest = divideFactors(T.Product, {cast(Type::I64, use(V))});
    if (llvm::any_of(Rest ? *Rest : T.Product,
                     [&](const ExprRef &F) { return mentions(F, V); }))
      return std::nullopt;
    if (Rest)
      Slope.add({T.Coefficient, *Rest});
  }
  return Slope;
}

std::optional<Polynomial> Polynomial::dividedBy(int64_t Divisor) const {
  Polynomial Quotient = *this;
  for (Term &T : Quotient.Terms) {
    if (T.Coefficient % Divisor)
      return std::nullopt;
    T.Coefficient /= Divisor;
  }
  return Quotient;
}

ExprRef Polynomial::toExpr() const {
  ExprRef Sum = i64(0);
  for (const Term &T : Terms)
    if (T.Coefficient > 0 && !T.Product.empty())
      Sum = Sum + T.toExpr();
  int64_t Constant = coefficientOf({});
  if (asInt(Sum))
    Sum = Sum + std::exchange(Constant, 0);
  for (const Term &T : Terms)
    if (T.Coefficient < 0 && !T.Product.empty())
      Sum = Sum - Term{-T.Coefficient, T.Product}.toExpr();
  return Constant < 0 ? Sum - -Constant : Sum + Constant;
}

ExprRef simplified(const ExprRef &E) { return Polynomial(E).toExpr(); }

std::optional<int64_t> distance(const ExprRef &A, const ExprRef &B) {
  return (Polynomial(A) - Polynomial(B)).asConstant();
}

std::optional<int64_t> constantSlope(const ExprRef &E, const Var *V) {
  std::optional<Polynomial> Slope = Polynomial(E).slope(V);
  return Slope ? Slope->asConstant() : std::nullopt;
}

double gainOf(const ExprRef &E) {
  double Gain = 1;
  if (E->Kind == Op::Mul)
    for (const ExprRef &Factor : E->Ops)
      Gain *= asInt(Factor) ? std::abs(static_cast<double>(Factor->Int))
                            : gainOf(Factor);
  else if (E->Kind == Op::Shl)
    Gain = gainOf(E->Ops[0]) * std::exp2(asInt(E->Ops[1]).value_or(0));
  else if (llvm::is_contained({Op::Add, Op::Sub, Op::Neg, Op::Cast}, E->Kind))
    for (const ExprRef &Operand : E->Ops)
      Gain = std::max(Gain, gainOf(Operand));
  return Gain;
}

} // namespace accc::analysis
