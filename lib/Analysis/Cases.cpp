//===- Cases.cpp - Conditions that are decided case by case ---------------===//

#include "Analysis/Cases.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace accc::analysis::linear {

Set Set::intersect(const Set &Other) const {
  return Owner->make({Formula::Both, {}, Holds, Other.Holds});
}

Set Set::unite(const Set &Other) const {
  return Owner->make({Formula::Either, {}, Holds, Other.Holds});
}

Set Set::complement() const {
  if (Holds->Kind == Formula::NotNegative)
    return Owner->make({Formula::NotNegative, Holds->Value.times(-1).plus(-1)});
  Set Left = Set{Owner, Holds->Left}.complement(),
      Right = Set{Owner, Holds->Right}.complement();
  return Holds->Kind == Formula::Both ? Left.unite(Right)
                                      : Left.intersect(Right);
}

Number Set::indicator_function() const {
  return Owner->choose(*this, Owner->number(1), Owner->number(0));
}

Number Number::add(const Number &Other) const {
  return {Owner, Value.plus(Other.Value)};
}

Number Number::add_constant(int64_t Other) const {
  return {Owner, Value.plus(Other)};
}

Number Number::sub(const Number &Other) const {
  return {Owner, Value.plus(Other.Value, -1)};
}

Number Number::scale(int64_t Factor) const {
  return {Owner, Value.times(Factor)};
}

Number Number::max(const Number &Other) const {
  return Owner->choose(le_set(Other), Other, *this);
}

Number Number::tdiv_q(const Number &Other) const {
  int64_t Divisor = Other.Value.Constant;
  return Owner->quotient(
      Owner->choose(ge_set(Owner->number(0)), *this, add_constant(Divisor - 1)),
      Divisor);
}

Number Number::tdiv_r(const Number &Other) const {
  return sub(tdiv_q(Other).mul(Other));
}

Number Number::mod(int64_t Divisor) const {
  return sub(Owner->quotient(*this, Divisor).scale(Divisor));
}

Set Number::le_set(const Number &Other) const {
  return Owner->make({Formula::NotNegative, Other.sub(*this).Value});
}

Set Number::eq_set(const Number &Other) const {
  return le_set(Other).intersect(ge_set(Other));
}

Set Problem::make(Formula New) {
  Work.spend(1);
  return {this, &Formulas.emplace_back(std::move(New))};
}

Number Problem::unknown(size_t Index) {
  if (Index == Named.size())
    Named.push_back(fresh());
  return Named[Index];
}

Number Problem::choose(const Set &When, const Number &Then,
                       const Number &Else) {
  Number Chosen = fresh();
  Set First = When.intersect(Chosen.eq_set(Then));
  Definitions.push_back(First.unite(Chosen.eq_set(Else).subtract(When)).Holds);
  return Chosen;
}

Number Problem::quotient(const Number &Whole, int64_t Divisor) {
  Number Result = fresh(), Rest = Whole.sub(Result.scale(Divisor));
  Definitions.push_back(Rest.ge_set(number(0)).Holds);
  Definitions.push_back(Rest.lt_set(number(Divisor)).Holds);
  return Result;
}

namespace {

class Search {
public:
  Search(unsigned Unknowns, Effort &Work) : Unknowns(Unknowns), Work(Work) {}

  /// The last point that was tried.
  std::optional<Point> Values;

  void assume(const Formula *F) {
    if (F->Kind == Formula::NotNegative) {
      Sums.push_back(&F->Value);
    } else if (F->Kind == Formula::Either) {
      Open.push_back(F);
    } else {
      assume(F->Left);
      assume(F->Right);
    }
  }

  bool succeeds() {
    Values = findPoint(Sums, Unknowns, Work);
    if (!Values)
      return false;
    // What has failed before is tried first. Or else it would fail again under
    // each case of what has no bearing on it.
    std::optional<size_t> Next;
    for (auto [Index, F] : llvm::enumerate(Open))
      if (F && (!Next || Failures.lookup(F) > Failures.lookup(Open[*Next])) &&
          !holds(F))
        Next = Index;
    if (!Next)
      return true;
    const Formula *Taken = std::exchange(Open[*Next], nullptr);
    if (succeedsWith(Taken))
      return true;
    ++Failures[Open[*Next] = Taken];
    return false;
  }

private:
  bool holds(const Formula *F) {
    Work.spend(1);
    if (F->Kind == Formula::NotNegative)
      return F->Value.at(*Values) >= 0;
    return F->Kind == Formula::Both ? holds(F->Left) && holds(F->Right)
                                    : holds(F->Left) || holds(F->Right);
  }

  bool succeedsWith(const Formula *F) {
    if (F->Kind == Formula::Either)
      return succeedsWith(F->Left) || succeedsWith(F->Right);
    size_t OldSums = Sums.size(), OldOpen = Open.size();
    assume(F);
    bool Succeeds = succeeds();
    Sums.resize(OldSums);
    Open.resize(OldOpen);
    return Succeeds;
  }

  unsigned Unknowns;
  Effort &Work;
  std::vector<const Sum *> Sums;
  /// The alternatives that must hold too; null once a side is assumed.
  std::vector<const Formula *> Open;
  llvm::DenseMap<const Formula *, unsigned> Failures;
};

} // namespace

std::optional<Point> Problem::pointOf(const Set &Points) {
  Search Cases(Count, Work);
  Cases.assume(Points.Holds);
  for (const Formula *Definition : Definitions)
    Cases.assume(Definition);
  return Cases.succeeds() ? std::move(Cases.Values) : std::nullopt;
}

} // namespace accc::analysis::linear
