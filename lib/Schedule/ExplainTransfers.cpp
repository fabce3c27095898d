//===- ExplainTransfers.cpp - What moves, in the words of a clause --------===//

#include "Schedule/Explain.h"

#include "IR/Messages.h"
#include "Schedule/Formula.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Whether \p Factor may grow faster than one size does.
static bool hidesProduct(const ExprRef &Factor) {
  return anyNode(Factor, [](const Expr &Node) {
    return Node.Kind == Op::Mul && !asInt(Node.Ops[0]) && !asInt(Node.Ops[1]);
  });
}

/// Each minimum or maximum doubles the solver's work, and a range that keeps
/// many is too long to print.
static bool isWorthAsking(const ExprRef &E) {
  constexpr unsigned MostChoices = 4;
  unsigned Choices = 0;
  forEachNode(E, [&](const ExprRef &Node) {
    Choices += Node->Kind == Op::Min || Node->Kind == Op::Max;
  });
  return Choices <= MostChoices;
}

/// \p E without the minima and maxima that large sizes decide.
static ExprRef forLargeSizes(Planner &P, const ExprRef &E,
                             const ExprRef &Given) {
  auto Leads = [&](const ExprRef &A, const ExprRef &B) {
    Polynomial Lead = Polynomial(A) - Polynomial(B);
    size_t Degree = 0;
    for (const Term &T : Lead.terms())
      Degree = std::max(Degree, T.Product.size());
    auto Adds = [&](const Term &T) {
      return T.Coefficient > 0 || (T.Product.size() < Degree &&
                                   llvm::none_of(T.Product, hidesProduct));
    };
    if (llvm::all_of(Lead.terms(), Adds))
      return true;
    ExprRef Trails = lt(Lead.toExpr(), i64(0));
    return isWorthAsking(Trails) && !P.Known.solver().mayHold({Given, Trails});
  };
  return expanded(rewrite(E, [&](const ExprRef &Node) {
    if (Node->Kind == Op::Min || Node->Kind == Op::Max)
      for (unsigned Side : {0, 1})
        if (Leads(Node->Ops[Side], Node->Ops[1 - Side]))
          return Node->Ops[Node->Kind == Op::Max ? Side : 1 - Side];
    return Node;
  }));
}

static ExprRef inElements(const ExprRef &Bytes, int64_t Size, bool RoundUp) {
  Polynomial Exact(Bytes);
  if (int64_t Odd = (Exact.coefficientOf({}) % Size + Size) % Size)
    Exact.add({RoundUp ? Size - Odd : -Odd, {}});
  std::optional<Polynomial> Count = Exact.dividedBy(Size);
  return Count ? Count->toExpr() : Bytes / Size;
}

/// The size of a variable-length array is an input of its own, named after the
/// variable that gave it. To the reader the two are one.
static Substitution namesakesIn(const Region &R) {
  llvm::StringMap<const Var *> Narrowest;
  for (const Input &In : R.Entry)
    if (In.Target->Ty != Type::Ptr && !isFloat(In.Target->Ty)) {
      const Var *&Best = Narrowest[In.Target->Name];
      if (!Best || sizeOf(In.Target->Ty) < sizeOf(Best->Ty))
        Best = In.Target;
    }
  Substitution Namesakes;
  for (const Input &In : R.Entry)
    if (const Var *Best = Narrowest.lookup(In.Target->Name);
        Best && In.Target->Ty == Type::I64)
      Namesakes[In.Target] = cast(Type::I64, use(Best));
  return Namesakes;
}

std::optional<ByteRange> elementsOf(Planner &P, const Array *Memory,
                                    const Footprint &Touched) {
  std::vector<ByteRange> All = Touched.Reads;
  llvm::append_range(All, Touched.Writes);
  // The type of a subscript may allow more than the array has.
  auto Overshoots = [&](const ByteRange &S) {
    return Memory->Bytes && asInt(S.End) &&
           (asInt(S.Begin).value_or(0) < 0 ||
            S.End->Int > asInt(Memory->Bytes).value_or(INT64_MAX));
  };
  if (!Touched.Unbounded.empty() || llvm::any_of(All, Overshoots)) {
    ExprRef Bytes = Memory->Bytes ? Memory->Bytes : Memory->LikelyBytes;
    if (!Bytes || Memory->Kind == Storage::Rows)
      return std::nullopt;
    All = {{i64(0), Bytes, boolean(true)}};
  }
  ExprRef Begin, End;
  Substitution Namesakes = namesakesIn(P.R);
  for (ByteRange &S : All) {
    for (ExprRef *Part : {&S.Begin, &S.End, &S.Reached})
      *Part = substitute(*Part, Namesakes);
    Begin =
        forLargeSizes(P, Begin ? minOf(Begin, S.Begin) : S.Begin, S.Reached);
    End = forLargeSizes(P, End ? maxOf(End, S.End) : S.End, S.Reached);
  }
  if (!Begin)
    return std::nullopt;
  return ByteRange{inElements(Begin, Memory->ElementBytes, false),
                   inElements(End, Memory->ElementBytes, true), nullptr};
}

static std::string withoutSpaces(std::string Text) {
  llvm::erase(Text, ' ');
  return Text;
}

std::optional<Formula> indicesFor(const Array *Memory,
                                  const ExprRef &Elements) {
  if (!Memory->IndexBytes || Memory->IndexBytes == Memory->ElementBytes)
    return Formula::of(Elements);
  std::optional<Formula> Bytes = Formula::of(Elements * Memory->ElementBytes);
  // What is left over counts as one row. A container's bytes may be more, and
  // so may `min(80*a,80*b)`.
  if (!Bytes || llvm::any_of(Bytes->names(), [](llvm::StringRef Name) {
        return Name.contains(".bytes") || Name.contains('*');
      }))
    return std::nullopt;
  return Bytes->inRows(Memory->IndexBytes, {});
}

/// `a[first:length]`; or, with \p Past, `a[first:last + Past]`.
static std::string section(const Array *Memory, const ByteRange &Range,
                           std::optional<int64_t> Past = {}) {
  std::optional<Formula> First = indicesFor(Memory, Range.Begin + 1),
                         End = indicesFor(Memory, Range.End);
  if (!First || !End)
    return Memory->Name + "[:]";
  // The first is that of the first element's first byte.
  First = Memory->IndexBytes && Memory->IndexBytes < Memory->ElementBytes
              ? indicesFor(Memory, Range.Begin)
              : First->plus(-1);
  constexpr size_t LongestHelpful = 64;
  std::string Text = First->text() + ":" +
                     (Past ? End->plus(*Past - 1) : End->minus(*First)).text();
  return Memory->Name + "[" + (Text.size() > LongestHelpful ? ":" : Text) + "]";
}

Direction directionOf(const Footprint &Touched) {
  if (llvm::any_of(Touched.Unbounded, [](auto &A) { return A.Writes; }))
    return Direction::Both;
  auto FillsAll = [&](const Fill &F) {
    return asInt(F.Dense) == 1 &&
           llvm::all_of(Touched.Writes, [&](const ByteRange &S) {
             return distance(S.Begin, F.Range.Begin) >= 0 &&
                    distance(F.Range.End, S.End) >= 0;
           });
  };
  if (Touched.Writes.empty())
    return Direction::In;
  return Touched.WritesFirst && llvm::any_of(Touched.Fills, FillsAll)
             ? Direction::Out
             : Direction::Both;
}

/// A PGI range that is off by one was most likely written by OpenACC's rule.
static std::optional<Remark> checkRange(Planner &P, const Array *Memory,
                                        const StatedTransfer &Stated,
                                        const ByteRange &Range) {
  std::string Written = withoutSpaces(Stated.Text);
  if (Written != section(Memory, Range, 1) &&
      Written != section(Memory, Range, -1))
    return std::nullopt;
  return Remark{P.R.Where,
                msg::InclusiveRange(Stated.Text, section(Memory, Range, 0))};
}

std::optional<Remark> explainTransfer(Planner &P, const Array *Memory,
                                      const Footprint &Touched) {
  if (Memory->Kind == Storage::Constant)
    return std::nullopt;
  for (const StatedTransfer &Stated : llvm::reverse(P.R.Transfers))
    if (Stated.Name == Memory->Name) {
      std::optional<ByteRange> Used = Stated.Inclusive && Touched.Exact
                                          ? elementsOf(P, Memory, Touched)
                                          : std::nullopt;
      return Used ? checkRange(P, Memory, Stated, *Used) : std::nullopt;
    }
  std::optional<ByteRange> Range = elementsOf(P, Memory, Touched);
  std::string Item = Range ? section(Memory, *Range) : Memory->Name + "[:]";
  // An array of one element is named after that element.
  if (Memory->Name.ends_with(']') && Memory->Bytes &&
      asInt(Memory->Bytes) == Memory->ElementBytes)
    Item = Memory->Name;
  return Remark{P.R.Where,
                msg::Generating(clauseOf(directionOf(Touched)), Item)};
}

} // namespace accc::schedule
