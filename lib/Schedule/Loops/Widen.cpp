//===- Widen.cpp - Subscripts that cannot wrap ----------------------------===//

#include "Schedule/Loops/Prepare.h"

#include "IR/Print.h"
#include "Schedule/Emitter.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static bool isRing(const ExprRef &E) {
  return E->Kind == Op::Add || E->Kind == Op::Sub || E->Kind == Op::Mul;
}

static bool isWord(const ExprRef &E) {
  return E->Ty == Type::I32 || E->Ty == Type::U32;
}

/// An I64 that equals the 32-bit \p E modulo 2^32.
static ExprRef unwrapped(const ExprRef &E) {
  if (isRing(E))
    return binary(E->Kind, unwrapped(E->Ops[0]), unwrapped(E->Ops[1]));
  if (E->Kind == Op::Shl)
    if (std::optional<int64_t> By = asInt(E->Ops[1]);
        By && *By >= 0 && *By < 31)
      return unwrapped(E->Ops[0]) * (int64_t{1} << *By);
  if (E->Kind == Op::Cast && !isFloat(E->Ops[0]->Ty))
    return isWord(E->Ops[0]) ? unwrapped(E->Ops[0]) : wide(E->Ops[0]);
  return wide(asInt(E) ? cast(Type::I32, E) : E);
}

/// Whether \p E has unsigned arithmetic or a narrowing that hides a counter.
static bool hidesCounter(const ExprRef &E, const Knowledge &Known) {
  if (Known.isFixed(E))
    return false;
  if (E->Kind == Op::Cast)
    return !isFloat(E->Ops[0]->Ty) && sizeOf(E->Ops[0]->Ty) >= 4;
  if (E->Kind == Op::Shl)
    return E->Ty == Type::U32;
  return isRing(E) && (E->Ty == Type::U32 || hidesCounter(E->Ops[0], Known) ||
                       hidesCounter(E->Ops[1], Known));
}

namespace {

class Widener {
public:
  explicit Widener(Planner &P) : P(P) {}

  void list(Body &List, const Path &Around) {
    for (Stmt &S : List) {
      Where = S.Where;
      for (ExprRef *E : exprsOf(S))
        *E = expr(*E, Around, S.is<For>());
      for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
        list(*Inner, Around.into(S, Index));
    }
  }

private:
  /// \p Indexes: E is summed into an offset or a loop's bound.
  ExprRef expr(const ExprRef &E, const Path &Reach, bool Indexes) {
    if (Indexes && E->Kind == Op::Cast && sizeOf(E->Ty) == 8 &&
        isWord(E->Ops[0]))
      if (ExprRef Wide = widened(E->Ops[0], Reach, true))
        return cast(E->Ty, expr(Wide, Reach, false));
    bool Compares = E->Kind == Op::Lt || E->Kind == Op::Le ||
                    E->Kind == Op::Eq || E->Kind == Op::Ne;
    if (Compares && isWord(E->Ops[0])) {
      // A comparison may wrap on purpose; only sums that rise are widened.
      ExprRef A = widened(E->Ops[0], Reach, false),
              B = widened(E->Ops[1], Reach, false);
      if (A || B)
        return binary(E->Kind, A ? A : wide(E->Ops[0]),
                      B ? B : wide(E->Ops[1]));
    }
    bool Passes = E->Kind == Op::Load || (Indexes && sizeOf(E->Ty) == 8 &&
                                          (isRing(E) || E->Kind == Op::Cast));
    std::vector<ExprRef> Ops;
    for (auto [Index, Operand] : llvm::enumerate(E->Ops)) {
      bool Guarded = Index > 0 && (E->Kind == Op::And || E->Kind == Op::Select);
      Ops.push_back(
          Guarded
              ? expr(Operand, Reach.under(Index == 1 ? Ops[0] : negate(Ops[0])),
                     false)
              : expr(Operand, Reach, Passes));
    }
    return withOps(E, Ops);
  }

  ExprRef widened(const ExprRef &E, const Path &Reach, bool Indexes) {
    if (!hidesCounter(E, P.Known))
      return nullptr;
    ExprRef Wide = unwrapped(E);
    std::optional<Interval> Range = P.Known.rangeOf(Wide, Reach);
    if (!Range)
      return nullptr;
    bool Signed = isSigned(E->Ty);
    ExprRef NotUnder = atMost(i64(Signed ? INT32_MIN : 0), Range->Min);
    ExprRef Fits = both(
        NotUnder, atMost(Range->Max, i64(Signed ? INT32_MAX : UINT32_MAX)));
    Solver &Integers = P.Known.solver();
    if (!Integers.mayHold({Range->Reached, Fits}))
      return nullptr;
    auto Scales = [](const Expr &Node) { return Node.Kind == Op::Mul; };
    if (!Indexes && (anyNode(Wide, Scales) ||
                     Integers.mayHold({Range->Reached, negate(NotUnder)})))
      return nullptr;
    addTests(P.Needed, {{either(negate(Range->Reached), Fits),
                         "'" + toString(E) + "' fits in 32 bits", Where}});
    return Wide;
  }

  Planner &P;
  Location Where;
};

} // namespace

void widenSubscripts(Planner &P) { Widener(P).list(P.R.Stmts, {}); }

} // namespace accc::schedule
