//===- Interior.cpp - A point far from the edges of its box ---------------===//

#include "Schedule/Kernels/Interior.h"

#include "Schedule/Loops/Lanes.h"
#include "Symbolic/Polynomial.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The statements that a loop may unroll into.
constexpr int64_t MaxUnrolled = 256;
constexpr int64_t MaxMargin = 8;

Body unrollIfShort(Stmt &S) {
  const auto *Loop = S.as<For>();
  std::optional<int64_t> Trips =
      Loop && !readsMemory(Loop->Begin) && !Loop->Hints.Unroll
          ? distance(Loop->End, Loop->Begin)
          : std::nullopt;
  int64_t Size = 0;
  forEachStmt(S, [&](const Stmt &) { ++Size; });
  if (!Trips || *Trips * std::max<int64_t>(Size - 1, 1) > MaxUnrolled)
    return {std::move(S)};
  Body Unrolled;
  for (int64_t Trip = 0; Trip < *Trips; ++Trip) {
    Body Copy = Loop->Stmts;
    substitute(Copy, {{Loop->Counter, Loop->Begin + Trip}});
    append(Unrolled, Copy);
  }
  return Unrolled;
}

Body unrollIfTooShortForLanes(Stmt &S) {
  const auto *Loop = S.as<For>();
  if (!Loop || !isShortForLanes(*Loop) || contains<For>(Loop->Stmts) ||
      !arraysDeclared(Loop->Stmts).empty())
    return {std::move(S)};
  return unrollIfShort(S);
}

/// The bounds of \p D as the user's tests know them; its own may be a chunk's.
static LoopRange wholeRange(const Nest &N, const Dim &D) {
  for (const LoopRange &Loop : N.AtPoint.Around.Loops)
    if (Loop.Counter == D.Counter)
      return Loop;
  return {D.Counter, D.Begin, D.End};
}

namespace {

class EdgeRemover {
public:
  EdgeRemover(const Nest &N, Stmts Point)
      : Margins(N.Band.size()), N(N), Assigned(varsWritten(Point)) {}

  /// For each dimension: what it loses at its begin and at its end.
  std::vector<std::array<int64_t, 2>> Margins;

  ExprRef fold(const ExprRef &E) {
    if (E->Ops.size() != 2 || E->Kind == Op::Load ||
        (E->Ops[0]->Ty != Type::I32 && E->Ops[0]->Ty != Type::I64) ||
        E->Ops[1]->Ty != E->Ops[0]->Ty || readsMemory(E) ||
        mentions(E, Assigned))
      return E;
    ExprRef A = wide(E->Ops[0]), B = wide(E->Ops[1]);
    switch (E->Kind) {
    case Op::Lt:
      return assume({B - A - 1}) ? boolean(true)
             : assume({A - B})   ? boolean(false)
                                 : E;
    case Op::Le:
      return assume({B - A})       ? boolean(true)
             : assume({A - B - 1}) ? boolean(false)
                                   : E;
    case Op::Eq:
    case Op::Ne:
      return assume({B - A - 1}) || assume({A - B - 1})
                 ? boolean(E->Kind == Op::Ne)
                 : E;
    case Op::Min:
    case Op::Max:
      return assume({B - A})   ? E->Ops[E->Kind == Op::Max]
             : assume({A - B}) ? E->Ops[E->Kind == Op::Min]
                               : E;
    case Op::Rem:
      return assume({A, B - A - 1})           ? E->Ops[0]
             : assume({A - B, B * 2 - A - 1}) ? E->Ops[0] - E->Ops[1]
                                              : E;
    default:
      return E;
    }
  }

private:
  /// Widens the margins until none of \p Values is negative, if that can be.
  bool assume(std::initializer_list<ExprRef> Values) {
    auto Wider = Margins;
    for (const ExprRef &Value : Values) {
      auto D = llvm::find_if(
          N.Band, [&](auto &Each) { return mentions(Value, Each.Counter); });
      int64_t Slope =
          D == N.Band.end() ? 0 : constantSlope(Value, D->Counter).value_or(0);
      if (std::abs(Slope) != 1)
        return false;
      std::optional<int64_t> Least =
          Polynomial(extreme(Value, wholeRange(N, *D), false)).asConstant();
      if (!Least || *Least < -MaxMargin)
        return false;
      int64_t &Margin = Wider[D - N.Band.begin()][Slope < 0];
      Margin = std::max(Margin, -*Least);
    }
    Margins = std::move(Wider);
    return true;
  }

  const Nest &N;
  VarSet Assigned;
};

} // namespace

Interior interiorOf(const Nest &N) {
  Interior Result = {N.Point};
  replaceStmts(Result.Point, unrollIfShort);
  EdgeRemover Edges(N, Result.Point);
  rewrite(Result.Point, [&](const ExprRef &E) { return Edges.fold(E); });
  replaceStmts(Result.Point, [](Stmt &S) -> Body {
    const auto *Branch = S.as<If>();
    if (!Branch || !asInt(Branch->Condition))
      return {std::move(S)};
    return *asInt(Branch->Condition) ? Branch->Then : Branch->Else;
  });
  for (auto [D, Margin] : llvm::zip(N.Band, Edges.Margins)) {
    LoopRange Whole = wholeRange(N, D);
    ExprRef Begin = wide(D.Begin), End = wide(D.End);
    if (Margin[0])
      Begin = maxOf(Begin, expanded(wide(Whole.Begin) + Margin[0]));
    if (Margin[1])
      End = minOf(End, expanded(wide(Whole.End) - Margin[1]));
    Result.Bounds.emplace_back(Begin, End);
    Result.HasMargins.push_back(Margin[0] || Margin[1]);
  }
  return Result;
}

} // namespace accc::schedule
