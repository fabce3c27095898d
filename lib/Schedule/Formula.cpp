//===- Formula.cpp - Sizes as a user would write them ---------------------===//

#include "Schedule/Formula.h"

#include "IR/Print.h"
#include "Symbolic/Polynomial.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <cmath>

using namespace accc::ir;

namespace accc::schedule {

constexpr size_t MostCharacters = 48;

static std::string factorText(ExprRef E) {
  while (E->Kind == Op::Cast)
    E = E->Ops[0];
  std::string Text = toString(E);
  llvm::erase(Text, ' ');
  bool IsClosed = llvm::is_contained(
      {Op::Var, Op::Min, Op::Max, Op::Call, Op::Load}, E->Kind);
  return IsClosed ? Text : "(" + Text + ")";
}

std::optional<Formula> Formula::of(const ExprRef &E) {
  if (anyNode(E, [](const Expr &Node) { return Node.Ty == Type::Ptr; }))
    return std::nullopt;
  Formula Result;
  sym::Polynomial Sum(E);
  for (const sym::Term &T : Sum.terms()) {
    Product Factors;
    llvm::transform(T.Product, std::back_inserter(Factors), factorText);
    llvm::sort(Factors);
    Result.add(Factors, T.Coefficient);
  }
  if (Result.text().size() > MostCharacters)
    return std::nullopt;
  return Result;
}

void Formula::add(const Product &Factors, int64_t Coefficient) {
  Terms[Factors] += Coefficient;
  if (Terms[Factors] == 0)
    Terms.erase(Factors);
}

std::string Formula::text() const {
  std::vector<std::pair<Product, int64_t>> Sorted(Terms.begin(), Terms.end());
  llvm::stable_sort(Sorted, [](const auto &A, const auto &B) {
    return std::pair(A.first.size(), A.second > 0) >
           std::pair(B.first.size(), B.second > 0);
  });
  std::string Text;
  for (auto &[Factors, Coefficient] : Sorted) {
    Text += Coefficient < 0 ? "-" : Text.empty() ? "" : "+";
    if (Factors.empty() || std::abs(Coefficient) != 1)
      Factors.insert(Factors.begin(), llvm::itostr(std::abs(Coefficient)));
    Text += llvm::join(Factors, "*");
  }
  return Text.empty() ? "0" : Text;
}

std::vector<std::string> Formula::names() const {
  std::vector<std::string> Names;
  for (const Product &Factors : llvm::make_first_range(Terms))
    llvm::append_range(Names, Factors);
  return Names;
}

double Formula::at(double Size) const {
  double Value = 0;
  for (const auto &[Factors, Coefficient] : Terms)
    Value += static_cast<double>(Coefficient) * std::pow(Size, Factors.size());
  return Value;
}

Formula Formula::plus(int64_t Amount) const {
  Formula Sum = *this;
  Sum.add({}, Amount);
  return Sum;
}

Formula Formula::minus(const Formula &Other) const {
  Formula Difference = *this;
  for (const auto &[Factors, Coefficient] : Other.Terms)
    Difference.add(Factors, -Coefficient);
  return Difference;
}

Formula Formula::inRows(int64_t Scale, const Product &Length) const {
  constexpr double LargeSize = 1e6;
  Formula Rows, Left;
  for (const auto &[Factors, Coefficient] : Terms) {
    bool Divides = std::ranges::includes(Factors, Length);
    Product Quotient;
    std::ranges::set_difference(Factors, Length, std::back_inserter(Quotient));
    Rows.add(Quotient, Divides ? Coefficient / Scale : 0);
    Left.add(Factors, Divides ? Coefficient % Scale : Coefficient);
  }
  return Rows.plus(Left.at(LargeSize) > 0);
}

} // namespace accc::schedule
