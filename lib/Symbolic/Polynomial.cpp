//===- Polynomial.cpp - Integer expressions as sums of products -----------===//

#include "Symbolic/Polynomial.h"

#include "IR/Build.h"

#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace accc::ir;

namespace accc::sym {

/// Products that would open into more terms stay whole.
constexpr size_t MaxTerms = 64;
/// Larger constants are hashes, which are meant to wrap.
constexpr int64_t MaxCoefficient = int64_t{1} << 48;

static int64_t wrappingProduct(int64_t A, int64_t B) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) *
                              static_cast<uint64_t>(B));
}

static int64_t negated(int64_t Value) { return wrappingProduct(Value, -1); }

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
  return std::ranges::is_permutation(A, B, same);
}

ExprRef Term::toExpr(Type Ty) const {
  ExprRef Value = constant(Ty, 1);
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

Polynomial Polynomial::linear(const ExprRef &E) {
  Polynomial Sum;
  Sum.Ty = E->Ty;
  Sum.addLinear(E, 1);
  return Sum;
}

void Polynomial::addLinear(const ExprRef &E, int64_t Scale) {
  switch (E->Kind) {
  case Op::Int:
    return add({wrappingProduct(E->Int, Scale), {}});
  case Op::Add:
  case Op::Sub:
    addLinear(E->Ops[0], Scale);
    return addLinear(E->Ops[1], E->Kind == Op::Add ? Scale : negated(Scale));
  case Op::Neg:
    return addLinear(E->Ops[0], negated(Scale));
  case Op::Mul:
    for (unsigned Side : {0U, 1U})
      if (std::optional<int64_t> By = asInt(E->Ops[Side]))
        return addLinear(E->Ops[1 - Side], wrappingProduct(*By, Scale));
    break;
  case Op::Cast:
    if (E->Ty == Type::I64 && E->Ops[0]->Ty == Type::I32)
      return addLinear(E->Ops[0], Scale);
    break;
  default:
    break;
  }
  add({Scale, {cast(Ty, E)}});
}

void Polynomial::add(const Term &T) {
  auto It = llvm::find_if(Terms, [&](const Term &Old) {
    return sameFactors(Old.Product, T.Product);
  });
  if (It == Terms.end())
    It = Terms.insert(It, {0, T.Product});
  // Unsigned types wrap. A signed one keeps all 64 bits, so that callers can
  // tell whether a coefficient fits.
  It->Coefficient = llvm::SignExtend64(static_cast<uint64_t>(It->Coefficient) +
                                           static_cast<uint64_t>(T.Coefficient),
                                       isSigned(Ty) ? 64 : 8 * sizeOf(Ty));
  if (!It->Coefficient)
    Terms.erase(It);
}

void Polynomial::remove(const Factors &Product) {
  add({negated(coefficientOf(Product)), Product});
}

int64_t Polynomial::extract(const Var *V) {
  auto Mentions = [&](const Term &T) {
    return llvm::any_of(T.Product, [&](auto &F) { return mentions(F, V); });
  };
  if (llvm::count_if(Terms, Mentions) != 1)
    return 0;
  auto Found = llvm::find_if(Terms, Mentions);
  ExprRef Atom = Found->atom();
  if (Atom->Kind == Op::Cast && sizeOf(Ty) >= sizeOf(V->Ty))
    Atom = Atom->Ops[0];
  if (Found->Product.size() != 1 || asVar(Atom) != V)
    return 0;
  int64_t Coefficient = Found->Coefficient;
  Terms.erase(Found);
  return Coefficient;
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
  Product.Ty = Ty;
  for (Term T : Terms) {
    T.Coefficient = wrappingProduct(T.Coefficient, By.Coefficient);
    T.Product.append(By.Product);
    Product.add(T);
  }
  return Product;
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (variableTerms().empty())
    return constantTerm();
  return std::nullopt;
}

int64_t Polynomial::coefficientOf(const Factors &Product) const {
  for (const Term &T : Terms)
    if (sameFactors(T.Product, Product))
      return T.Coefficient;
  return 0;
}

int64_t Polynomial::stride() const {
  uint64_t Stride = 0;
  for (const Term &T : variableTerms())
    Stride = std::gcd(Stride, llvm::AbsoluteValue(T.Coefficient));
  return static_cast<int64_t>(Stride);
}

std::optional<Polynomial> Polynomial::slope(const Var *V) const {
  Polynomial Slope;
  Slope.Ty = Ty;
  for (const Term &T : Terms) {
    auto Rest = divideFactors(T.Product, {cast(Ty, use(V))});
    if (llvm::any_of(Rest ? *Rest : T.Product,
                     [&](const ExprRef &F) { return mentions(F, V); }))
      return std::nullopt;
    if (Rest)
      Slope.add({T.Coefficient, *Rest});
  }
  return Slope;
}

std::optional<Polynomial> Polynomial::dividedBy(int64_t Divisor) const {
  if (Divisor <= 0)
    return std::nullopt;
  Polynomial Quotient = *this;
  for (Term &T : Quotient.Terms) {
    if (T.Coefficient % Divisor)
      return std::nullopt;
    T.Coefficient /= Divisor;
  }
  return Quotient;
}

ExprRef Polynomial::toExpr() const {
  ExprRef Sum = constant(Ty, 0);
  for (const Term &T : variableTerms())
    if (T.Coefficient > 0)
      Sum = Sum + T.toExpr(Ty);
  int64_t Constant = constantTerm();
  if (asInt(Sum))
    Sum = Sum + std::exchange(Constant, 0);
  for (const Term &T : variableTerms())
    if (T.Coefficient < 0)
      Sum = Sum - Term{negated(T.Coefficient), T.Product}.toExpr(Ty);
  return Constant < 0 ? Sum - negated(Constant) : Sum + Constant;
}

ExprRef expanded(const ExprRef &E) { return Polynomial(E).toExpr(); }

std::optional<int64_t> distance(const ExprRef &A, const ExprRef &B) {
  return (Polynomial(A) - Polynomial(B)).asConstant();
}

std::optional<int64_t> signedDistance(const ExprRef &A, const ExprRef &B) {
  if (!isSigned(A->Ty) || sizeOf(A->Ty) < 4 ||
      !Polynomial::linear(A - B).asConstant())
    return std::nullopt;
  return llvm::checkedSub(Polynomial::linear(A).constantTerm(),
                          Polynomial::linear(B).constantTerm());
}

std::optional<int64_t> constantSlope(const ExprRef &E, const Var *V) {
  std::optional<Polynomial> Slope = Polynomial(E).slope(V);
  return Slope ? Slope->asConstant() : std::nullopt;
}

ExprRef atMost(const ExprRef &A, const ExprRef &B) {
  if (std::optional<int64_t> Gap = distance(B, A))
    return boolean(*Gap >= 0);
  return le(expanded(A), expanded(B));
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

} // namespace accc::sym
