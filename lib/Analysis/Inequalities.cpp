//===- Inequalities.cpp - Integer points under linear constraints ---------===//
//
// Unknowns are eliminated one by one, and then given values in reverse. That
// none is possible follows from the real shadow, which loses no point. That one
// is possible is shown by finding it.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Inequalities.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace accc::analysis::linear {

/// The least integer is left out, so that all others can be negated.
static int64_t multiplyAdd(int64_t A, int64_t B, int64_t C) {
  int64_t Result;
  if (__builtin_mul_overflow(A, B, &Result) ||
      __builtin_add_overflow(Result, C, &Result) || Result == INT64_MIN)
    throw TooHard();
  return Result;
}

Sum Sum::times(int64_t Factor) const { return Sum().plus(*this, Factor); }

Sum Sum::plus(int64_t Value) const {
  return {Terms, multiplyAdd(Value, 1, Constant)};
}

Sum Sum::plus(const Sum &Other, int64_t Factor) const {
  Sum Result = {{}, multiplyAdd(Other.Constant, Factor, Constant)};
  const Term *Own = Terms.begin();
  for (const Term &T : Other.Terms) {
    while (Own != Terms.end() && Own->Unknown < T.Unknown)
      Result.Terms.push_back(*Own++);
    bool InBoth = Own != Terms.end() && Own->Unknown == T.Unknown;
    if (int64_t Total =
            multiplyAdd(T.Factor, Factor, InBoth ? Own++->Factor : 0))
      Result.Terms.push_back({T.Unknown, Total});
  }
  Result.Terms.append(Own, Terms.end());
  return Result;
}

int64_t Sum::factorOf(unsigned Unknown) const {
  for (const Term &T : Terms)
    if (T.Unknown == Unknown)
      return T.Factor;
  return 0;
}

int64_t Sum::at(const Point &Values) const {
  int64_t Total = Constant;
  for (const Term &T : Terms)
    Total = multiplyAdd(T.Factor, Values[T.Unknown], Total);
  return Total;
}

namespace {

/// What is kept when an unknown goes: all that has a real value for it, or only
/// what surely has an integer.
enum class Shadow { Real, Dark };

class Elimination {
public:
  Elimination(llvm::ArrayRef<const Sum *> Sums, unsigned Unknowns, Shadow Kept,
              Effort &Work)
      : Unknowns(Unknowns), Kept(Kept), Work(Work) {
    for (const Sum *Row : Sums)
      add(*Row);
  }

  /// Returns false if the shadow is empty.
  bool run() {
    while (!IsEmpty && !(Rows.empty() && Equations.empty())) {
      Work.spend(Rows.size());
      if (Equations.empty())
        eliminate(easiestUnknown());
      else
        solve(Equations.pop_back_val());
    }
    return !IsEmpty;
  }

  /// Fails if an unknown's bounds hold no integer.
  std::optional<Point> point() const {
    Point Values(Unknowns);
    for (const Step &Done : llvm::reverse(Steps)) {
      if (Done.Bounds.empty()) {
        Values[Done.Unknown] = Done.Value.at(Values);
        continue;
      }
      int64_t Low = INT64_MIN, High = INT64_MAX;
      for (const Sum &Bound : Done.Bounds) {
        int64_t Factor = Bound.factorOf(Done.Unknown), Rest = Bound.at(Values);
        if (Factor > 0)
          Low = std::max(Low, llvm::divideCeilSigned(-Rest, Factor));
        else
          High = std::min(High, llvm::divideFloorSigned(Rest, -Factor));
      }
      if (Low > High)
        return std::nullopt;
      Values[Done.Unknown] = std::clamp<int64_t>(0, Low, High);
    }
    return Values;
  }

private:
  /// An unknown went with its Bounds, or Value was put in its place.
  struct Step {
    unsigned Unknown;
    std::vector<Sum> Bounds;
    Sum Value = {};
  };

  /// Divides \p Row by what its factors share. Returns whether that is exact.
  static bool reduce(Sum &Row) {
    int64_t Common = 0;
    for (const Sum::Term &T : Row.Terms) {
      Common = std::gcd(Common, T.Factor);
      if (Common == 1)
        return true;
    }
    for (Sum::Term &T : Row.Terms)
      T.Factor /= Common;
    bool IsExact = Row.Constant % Common == 0;
    Row.Constant = llvm::divideFloorSigned(Row.Constant, Common);
    return IsExact;
  }

  static bool areOpposite(const Sum &A, const Sum &B) {
    return std::ranges::equal(A.Terms, B.Terms, [](auto &X, auto &Y) {
      return X.Unknown == Y.Unknown && X.Factor == -Y.Factor;
    });
  }

  void add(Sum Row) {
    if (Row.Terms.empty()) {
      IsEmpty |= Row.Constant < 0;
      return;
    }
    reduce(Row);
    Work.spend(1 + Rows.size() / 16);
    Sum *Parallel = nullptr;
    for (Sum &Old : Rows) {
      if (Old.Terms.size() != Row.Terms.size() ||
          Old.Terms[0].Unknown != Row.Terms[0].Unknown)
        continue;
      if (Old.Terms == Row.Terms) {
        Parallel = &Old;
      } else if (areOpposite(Old, Row)) {
        IsEmpty |= Row.Constant < -Old.Constant;
        if (Row.Constant == -Old.Constant)
          Equations.push_back(Row);
      }
    }
    if (Parallel)
      Parallel->Constant = std::min(Parallel->Constant, Row.Constant);
    else
      Rows.push_back(std::move(Row));
  }

  std::vector<Sum> takeRowsWith(unsigned Unknown) {
    std::vector<Sum> Taken;
    for (size_t I = Rows.size(); I-- > 0;) {
      if (!Rows[I].factorOf(Unknown))
        continue;
      Taken.push_back(std::move(Rows[I]));
      if (I + 1 < Rows.size())
        Rows[I] = std::move(Rows.back());
      Rows.pop_back();
    }
    return Taken;
  }

  /// Adds \p Change to \p Unknown, wherever that stands.
  void shift(unsigned Unknown, const Sum &Change) {
    for (Sum &Other : Equations)
      Other = Other.plus(Change, Other.factorOf(Unknown));
    for (const Sum &Row : takeRowsWith(Unknown))
      add(Row.plus(Change, Row.factorOf(Unknown)));
    Steps.push_back({Unknown, {}, Change.plus({{{Unknown, 1}}})});
  }

  /// Removes an unknown of \p Zero. Until one has the factor 1, the factors
  /// shrink as in Euclid's algorithm.
  void solve(Sum Zero) {
    IsEmpty |= Zero.Terms.empty() ? Zero.Constant != 0 : !reduce(Zero);
    while (!IsEmpty && !Zero.Terms.empty()) {
      auto [Unknown, Factor] =
          *std::ranges::min_element(Zero.Terms, {}, [](const Sum::Term &T) {
            return std::abs(T.Factor);
          });
      if (std::abs(Factor) == 1)
        return shift(Unknown, Zero.times(-Factor));
      Sum Change;
      for (const Sum::Term &T : Zero.Terms)
        if (T.Unknown != Unknown)
          Change.Terms.push_back({T.Unknown, -(T.Factor / Factor)});
      shift(Unknown, Change);
      Zero = Zero.plus(Change, Factor);
    }
  }

  /// One whose two shadows are alike if there is any, with the fewest new rows.
  unsigned easiestUnknown() const {
    struct Side {
      int64_t Count = 0;
      bool IsScaled = false;
    };
    llvm::SmallVector<std::array<Side, 2>, 32> Sides(Unknowns);
    for (const Sum &Row : Rows)
      for (const Sum::Term &T : Row.Terms) {
        Side &Bounds = Sides[T.Unknown][T.Factor < 0];
        ++Bounds.Count;
        Bounds.IsScaled |= std::abs(T.Factor) > 1;
      }
    auto *Best = std::ranges::min_element(Sides, {}, [](const auto &Both) {
      const auto &[Low, High] = Both;
      return std::tuple(Low.Count + High.Count == 0,
                        Low.IsScaled && High.IsScaled,
                        Low.Count * High.Count - Low.Count - High.Count);
    });
    return Best - Sides.begin();
  }

  void eliminate(unsigned Unknown) {
    std::vector<Sum> Bounds = takeRowsWith(Unknown);
    for (const Sum &Low : Bounds)
      if (int64_t A = Low.factorOf(Unknown); A > 0)
        for (const Sum &High : Bounds)
          if (int64_t B = -High.factorOf(Unknown); B > 0) {
            Sum Gap = Low.times(B).plus(High, A);
            if (Kept == Shadow::Dark)
              Gap.Constant = multiplyAdd(1 - A, B - 1, Gap.Constant);
            add(std::move(Gap));
          }
    Steps.push_back({Unknown, std::move(Bounds)});
  }

  unsigned Unknowns;
  Shadow Kept;
  Effort &Work;
  /// None is negative.
  std::vector<Sum> Rows;
  /// Each is 0, as follows from Rows.
  llvm::SmallVector<Sum, 4> Equations;
  std::vector<Step> Steps;
  bool IsEmpty = false;
};

} // namespace

std::optional<Point> findPoint(llvm::ArrayRef<const Sum *> Sums,
                               unsigned Unknowns, Effort &Work) {
  Elimination Real(Sums, Unknowns, Shadow::Real, Work);
  if (!Real.run())
    return std::nullopt;
  if (std::optional<Point> Found = Real.point())
    return Found;
  Elimination Dark(Sums, Unknowns, Shadow::Dark, Work);
  if (std::optional<Point> Found = Dark.run() ? Dark.point() : std::nullopt)
    return Found;
  throw TooHard();
}

} // namespace accc::analysis::linear
