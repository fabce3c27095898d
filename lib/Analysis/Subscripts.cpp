//===- Subscripts.cpp - Delinearizing offsets into subscripts -------------===//

#include "Analysis/Subscripts.h"

#include "Analysis/Boxes.h"
#include "IR/Build.h"
#include "Symbolic/Integers.h"
#include "Symbolic/Simplify.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace accc::ir;

namespace accc::analysis {

/// A stride this many times the next is taken for a row's, wherever it stands.
constexpr int64_t RowRatio = 16;
constexpr int64_t MaxLooseColumns = 4096;

OffsetPair::OffsetPair(Knowledge &Known, const ExprRef &First,
                       const ExprRef &Second)
    : Known(Known), A(Known.expand(First->Ops[0], Second->Ops[0])),
      B(Known.expand(Second->Ops[0], First->Ops[0])),
      BytesOfA(sizeOf(First->Ty)), BytesOfB(sizeOf(Second->Ty)),
      RowBytes(First->Memory->RowBytes) {
  findStrides();
}

bool OffsetPair::isDeclared(const Term &Row) const {
  return Row.Product.empty() && llvm::is_contained(RowBytes, Row.Coefficient);
}

void OffsetPair::findStrides() {
  auto StridesIn = [&](const Polynomial &P) {
    std::vector<Term> Found;
    for (const Term &T : P.terms())
      if (std::optional<Factors> Product = Known.strideOf(T))
        Found.push_back({std::abs(T.Coefficient), *Product});
    return Found;
  };
  std::vector<Term> All = StridesIn(A - B);
  std::vector<Term> Sides[] = {StridesIn(A), StridesIn(B)};
  auto Add = [&](const Term &T, bool Required) {
    if (llvm::none_of(Strides, [&](const Stride &Old) {
          return Old.Bytes.Coefficient == T.Coefficient &&
                 sameFactors(Old.Bytes.Product, T.Product);
        }))
      Strides.push_back({T, Required});
  };
  auto Step = [](const Term &T, const std::vector<Term> &Among) {
    int64_t Divisor = 0;
    for (const Term &Other : Among)
      if (sameFactors(Other.Product, T.Product))
        Divisor = std::gcd(Divisor, Other.Coefficient);
    return Divisor;
  };
  for (const Term &T : All)
    if (!T.Product.empty())
      Add({Step(T, All), T.Product}, true);
  // The `n` of `a[i * 1000 + n]` is a column too.
  Polynomial Difference = A - B;
  for (const Term &T : Difference.terms())
    if (!T.Product.empty() && !Known.strideOf(T))
      All.push_back({std::abs(T.Coefficient), {}});
  // No counter shows the rows of `a[0][i]` and `a[1][i]`.
  for (int64_t Row : RowBytes)
    if (llvm::any_of(Difference.terms(), [&](const Term &T) {
          return T.Product.empty() ? 2 * std::abs(T.Coefficient) >= Row
                                   : std::abs(T.Coefficient) == Row;
        }))
      Add({Row, {}}, false);
  // The 1000 of `a[i * 1000 + j]`, with a smaller stride in the same offset, is
  // surely that of a row. The 1001 of `a[i * 1001]` may be a diagonal's, so it
  // counts only if it is a multiple or a divisor of the others.
  std::vector<Term> Alone;
  for (const std::vector<Term> &Side : Sides)
    for (const Term &T : Side) {
      int64_t Least = Step(T, All);
      // Under an outer loop's counter, two rows differ by a fixed term alone.
      int64_t Gap = T.Product.empty() ? 0 : Difference.coefficientOf(T.Product);
      if (Least ? T.Coefficient > std::max(Least, Step(T, Side))
                : Gap && Gap % T.Coefficient == 0)
        Add(T, false);
      else if (Least && T.Coefficient >= RowRatio * Least)
        Alone.push_back(T);
    }
  std::ranges::stable_sort(Alone, {}, &Term::Coefficient);
  for (const Term &T : Alone)
    if (llvm::all_of(Strides, [&](const Stride &Old) {
          auto [Low, High] = std::minmax(Old.Bytes.Coefficient, T.Coefficient);
          return !sameFactors(Old.Bytes.Product, T.Product) || High % Low == 0;
        }))
      Add(T, false);
  llvm::stable_sort(Strides, [](const Stride &X, const Stride &Y) {
    if (X.Bytes.Product.size() != Y.Bytes.Product.size())
      return X.Bytes.Product.size() > Y.Bytes.Product.size();
    return X.Bytes.Coefficient > Y.Bytes.Coefficient;
  });
}

/// The terms of \p P, apart from whole strides, that have the most factors of
/// \p Stride, without those factors. They outweigh the others.
static std::vector<Term> coarsest(const Polynomial &P, const Factors &Stride) {
  std::vector<Term> Found;
  size_t Most = 0;
  for (Term T : P.terms()) {
    if (sameFactors(T.Product, Stride))
      continue;
    size_t Shared = 0;
    for (const ExprRef &Factor : Stride)
      if (std::optional<Factors> Others = divideFactors(T.Product, {Factor})) {
        T.Product = *Others;
        ++Shared;
      }
    if (Shared > Most)
      Found.clear();
    Most = std::max(Most, Shared);
    if (Shared == Most)
      Found.push_back(T);
  }
  return Found;
}

/// How many strides the fixed part of \p Column makes. What is left is meant to
/// be a column, so `i * n + n - 1` stays in row i.
static int64_t guessRow(const Polynomial &Column, const Term &Stride) {
  int64_t Whole = Column.coefficientOf(Stride.Product);
  bool Rises = false, Falls = false;
  for (const Term &T : coarsest(Column, Stride.Product)) {
    Rises |= T.Coefficient > 0 && !T.Product.empty();
    Falls |= T.Coefficient < 0;
  }
  int64_t Count = llvm::divideFloorSigned(
      Rises ? Whole + Stride.Coefficient / 2 : Whole, Stride.Coefficient);
  return Count - (!Rises && Falls && Count * Stride.Coefficient == Whole);
}

/// The same for a \p Row among the declared \p RowBytes. Only the outermost
/// subscript that varies can make up for a constant outside its bounds.
static int64_t declaredRow(const Polynomial &Column, int64_t Row,
                           llvm::ArrayRef<int64_t> RowBytes) {
  int64_t Step = 0;
  for (const Term &T : Column.terms())
    if (!T.Product.empty() &&
        std::pair(std::abs(T.Coefficient), T.Coefficient) >
            std::pair(std::abs(Step), Step))
      Step = T.Coefficient;
  int64_t Length = Step < Row ? *llvm::upper_bound(RowBytes, Step) : Row;
  return llvm::divideFloorSigned(
      Column.constantTerm() + (Step > 0 ? Length : Step) / 2, Row);
}

/// Takes the terms that are multiples of \p Stride out of \p P, and returns
/// how many.
static Polynomial takeRows(Polynomial &P, const Term &Stride, int64_t Element) {
  int64_t Slant = std::max(Stride.Coefficient / RowRatio,
                           Stride.Coefficient >= 4 * Element ? Element : 0);
  Polynomial Rows, Rest;
  for (const Term &T : P.terms()) {
    std::optional<Factors> Others = divideFactors(T.Product, Stride.Product);
    Rest.add(T);
    if (!Others || Others->empty())
      continue;
    // `i * 1001` is `i * 1000 + i`.
    int64_t Count =
        llvm::divideFloorSigned(T.Coefficient + Slant, Stride.Coefficient);
    int64_t Left = T.Coefficient - Count * Stride.Coefficient;
    if (std::abs(Left) > Slant)
      continue;
    Rows.add({Count, *Others});
    Rest.add({Left - T.Coefficient, T.Product});
  }
  P = Rest;
  return Rows;
}

std::vector<OffsetPair::Cut> OffsetPair::cuts() const {
  std::vector<Cut> Cuts;
  Polynomial Left = A, Right = B;
  for (const Stride &S : Strides) {
    auto RowOf = [&](Polynomial &Side, int64_t Element) {
      Polynomial Rows = takeRows(Side, S.Bytes, Element);
      int64_t Count = isDeclared(S.Bytes)
                          ? declaredRow(Side, S.Bytes.Coefficient, RowBytes)
                          : guessRow(Side, S.Bytes);
      Rows.add({Count, {}});
      Side.add({-Count * S.Bytes.Coefficient, S.Bytes.Product});
      return Rows;
    };
    Polynomial Rows = RowOf(Left, BytesOfA) - RowOf(Right, BytesOfB);
    Cuts.push_back({Rows, Left - Right});
  }
  return Cuts;
}

bool OffsetPair::interleave() const {
  Polynomial Gap = A - B;
  return Gap.stride() > 0 &&
         !mayOverlap(BytesOfB, BytesOfA, Gap.constantTerm(), Gap.stride());
}

Conditions OffsetPair::overlap() const {
  Conditions Meet;
  Polynomial Gap = A - B;
  for (const Cut &C : cuts()) {
    Meet.push_back(eq(C.Quotient.toExpr(), i64(0)));
    Gap = C.Remainder;
  }
  Meet.push_back(lt(i64(-BytesOfA), Gap.toExpr()));
  Meet.push_back(lt(Gap.toExpr(), i64(BytesOfB)));
  return Meet;
}

void OffsetPair::settleByRows() {
  for (auto [Index, C] : llvm::enumerate(cuts()))
    if (isDeclared(Strides[Index].Bytes) &&
        C.Quotient.asConstant().value_or(0)) {
      Strides[Index].Required = true;
      Strides.resize(Index + 1);
      return;
    }
}

ExprRef OffsetPair::inOtherRows() const {
  for (auto [S, C] : llvm::zip(Strides, cuts()))
    if (isDeclared(S.Bytes) && !C.Quotient.asConstant() &&
        Known.isFixed(C.Quotient.toExpr()))
      return ne(C.Quotient.toExpr(), i64(0));
  return nullptr;
}

ExprRef OffsetPair::fieldGap() const {
  Polynomial Column = Strides.empty() ? A - B : cuts().back().Remainder, Gap;
  for (const Term &T : Column.variableTerms())
    if (!Known.strideOf(T))
      Gap.add(T);
  return Gap.terms().empty() ? nullptr : Gap.toExpr();
}

bool OffsetPair::walkRowsAlike() const {
  auto StepOf = [&](const Polynomial &Side) {
    int64_t Least = INT64_MAX;
    unsigned Varying = 0;
    for (const Term &T : Side.terms())
      if (std::optional<Factors> Stride = Known.strideOf(T)) {
        ++Varying;
        if (Stride->empty())
          Least = std::min(Least, std::abs(T.Coefficient));
      }
    return Varying > 1 ? Least : INT64_MAX;
  };
  return StepOf(A) != INT64_MAX && StepOf(A) == StepOf(B);
}

ExprRef OffsetPair::inOtherFields(const Conditions &Given) const {
  if (!fieldGap())
    return nullptr;
  std::optional<Interval> Gap = Known.rangeOf(A - B, Given);
  auto IsApart = [&] {
    return either(atMost(Gap->Max + BytesOfA, i64(0)),
                  atMost(i64(BytesOfB), Gap->Min));
  };
  ExprRef Reached = Gap ? Gap->Reached : nullptr;
  ExprRef Apart = Gap ? IsApart() : boolean(false), Fits = boolean(true);
  // While what is left fits a row, the two can meet only in the same one.
  for (auto [S, C] : llvm::zip(Strides, cuts())) {
    if (C.Quotient.asConstant() == 0)
      continue;
    Gap = Known.rangeOf(C.Remainder, Given);
    if (!Gap)
      break;
    Reached = Gap->Reached;
    ExprRef Row = S.Bytes.toExpr();
    Fits = both(Fits, both(atMost(Gap->Max + BytesOfA, Row),
                           atMost(i64(BytesOfB) - Gap->Min, Row)));
    Apart = either(Apart, both(Fits, IsApart()));
  }
  return Reached && Known.solver().mayHold({Reached, Apart})
             ? either(negate(Reached), Apart)
             : nullptr;
}

/// \p Given, and the bounds of what \p P reads from constant tables.
static Conditions withTableBounds(Conditions Given, const Polynomial &P) {
  forEachNode(P.toExpr(), [&](const ExprRef &Read) {
    if (Read->Kind != Op::Load || !Read->Memory ||
        Read->Memory->Kind != Storage::Constant || !isInteger(Read->Ty))
      return;
    const std::vector<uint8_t> &Table = Read->Memory->Contents;
    unsigned Size = sizeOf(Read->Ty);
    if (Table.size() < Size || !Polynomial(Read->Ops[0]).dividedBy(Size))
      return;
    int64_t Low = INT64_MAX, High = INT64_MIN;
    for (size_t At = 0; At + Size <= Table.size(); At += Size) {
      int64_t Value =
          tableEntry(Read->Ty, Read->Memory, static_cast<int64_t>(At))->Int;
      Low = std::min(Low, Value);
      High = std::max(High, Value);
    }
    ExprRef Wide = cast(Type::I64, Read);
    Given.append({le(i64(Low), Wide), le(Wide, i64(High))});
  });
  return Given;
}

/// Whether \p Reach exceeds \p Row for all but tiny values of the sizes in Row.
static bool outgrows(const ExprRef &Reach, const ExprRef &Row) {
  Polynomial Excess = Polynomial(Reach) - Polynomial(Row), Sizes(Row);
  auto IsSize = [&](const ExprRef &Factor) {
    return llvm::any_of(Sizes.terms(), [&](const Term &T) {
      return T.Coefficient > 0 && divideFactors(T.Product, {Factor});
    });
  };
  return !Excess.asConstant() && llvm::all_of(Excess.terms(), [&](auto &T) {
    return T.Product.empty() ||
           (T.Coefficient > 0 && llvm::all_of(T.Product, IsSize));
  });
}

bool OffsetPair::leapsOver(const Polynomial &Column, const Term &Row) const {
  return llvm::any_of(Column.terms(), [&](const Term &T) {
    std::optional<Factors> Product = Known.strideOf(T);
    return Product && sameFactors(*Product, Row.Product) &&
           2 * std::abs(T.Coefficient) > Row.Coefficient;
  });
}

/// A test needs no exact bounds.
static std::optional<Interval>
roughRangeOf(Knowledge &Known, const Polynomial &P, const Conditions &Given) {
  auto Fixed = [&](const ExprRef &E) { return Known.isFixed(E); };
  if (hasManyPieces(Given, Fixed))
    if (std::optional<Interval> Range = Box(Given, Fixed).rangeOf(P))
      return Range;
  return Known.rangeOf(P, Given);
}

ExprRef OffsetPair::test(const Conditions &Given) const {
  ExprRef Holds = boolean(true);
  for (auto [S, C] : llvm::zip(Strides, cuts())) {
    if (C.Quotient.asConstant() == 0)
      continue;
    std::optional<Interval> Gap =
        roughRangeOf(Known, C.Remainder, withTableBounds(Given, C.Remainder));
    if (!Gap)
      return nullptr;
    ExprRef Row = S.Bytes.toExpr();
    for (const ExprRef &Reach :
         {Gap->Max + BytesOfA, i64(BytesOfB) - Gap->Min}) {
      ExprRef Fits = atMost(Reach, Row);
      if (!asInt(Row))
        Fits = either(Fits, atMost(Reach, i64(0) - Row));
      Conditions Fails = {Gap->Reached, negate(Fits)};
      if (!Known.solver().mayHold(Fails))
        continue;
      // A test that only tiny sizes pass would send the others to the host.
      // Nor would rows be as long as the type of a `short` subscript allows.
      bool IsLoose = !Gap->Exact && asInt(Reach) > MaxLooseColumns * BytesOfA;
      if (IsLoose || outgrows(Reach, Row) || leapsOver(C.Remainder, S.Bytes) ||
          !Known.solver().mayHold({Gap->Reached, Fits}))
        return nullptr;
      Holds = both(Holds, either(negate(Gap->Reached), Fits));
    }
  }
  return Holds;
}

} // namespace accc::analysis
