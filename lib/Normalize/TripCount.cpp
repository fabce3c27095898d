//===- TripCount.cpp - How often a loop runs ------------------------------===//
//
// A counter in signed arithmetic does not overflow, and no loop runs 2^63
// times. Any other counter must be shown not to wrap. A bound may be any value,
// such as INT_MIN for an empty range, so arithmetic that the user did not write
// must not overflow.
//
//===----------------------------------------------------------------------===//

#include "Normalize/TripCount.h"

#include "IR/Messages.h"
#include "IR/Parts.h"
#include "Normalize/Wrapping.h"
#include "Symbolic/Polynomial.h"
#include "Symbolic/Simplify.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace accc::norm {
namespace {

/// One comparison of a counter, plus Shift, with an invariant Bound.
struct Limit {
  const Var *Counter;
  /// The type of the comparison.
  Type Ty;
  Op Kind;
  bool IsDown;
  /// In the signed type that holds values of Ty.
  ExprRef Shift, Bound;
  /// How far the comparison is from failing, in Ty.
  ExprRef Gap;

  /// What stop() takes from Bound.
  ExprRef excess() const {
    return Kind != Op::Le ? Shift : IsDown ? Shift + 1 : Shift - 1;
  }

  /// The first value of the counter that fails the comparison.
  ExprRef stop() const {
    ExprRef Reached = Bound - Shift;
    if (Kind != Op::Le)
      return Reached;
    return IsDown ? Reached - 1 : Reached + 1;
  }
};

class Counting {
public:
  Counting(const LoopFacts &Loop, Requirements &Needs)
      : Loop(Loop), Needs(Needs) {}
  CountOrCause run();

private:
  ExprRef guard() const {
    return NeedsGuard ? substitute(Loop.Condition, Loop.Starts) : boolean(true);
  }
  /// For an `A - B` that can overflow at this end only if the loop is empty.
  void guardDifference(const ExprRef &A, const ExprRef &B, bool AtTop = false) {
    NeedsGuard = NeedsGuard || !Needs.canSubtract(A, B, AtTop);
  }
  std::optional<Limit> asLimit(const ExprRef &Test) const;
  CountOrCause countGap(const ExprRef &Test);
  std::optional<TripCount> countPastZero(const Limit &L) const;
  bool mayWrap(const Var *V) const {
    return advancesByWrapping(V, Loop.LoopBody);
  }
  bool keepsItsSign(const Limit &L, const ExprRef &Step);
  bool staysInRange(const Limit &L, const ExprRef &Step);
  void keepStopInRange(Limit &L);
  TripCount countUnsigned(const Limit &L, const ExprRef &Size);
  CountOrCause count();

  const LoopFacts &Loop;
  Requirements &Needs;
  std::vector<Limit> Limits;
  /// The loop needs its first test as a guard, which makes the bounds exact.
  bool NeedsGuard = false;
  /// Unsigned bounds may lie on both sides of 2^63.
  bool MayStraddle = false;
  ExprRef Overruns;
};

} // namespace

static ExprRef asSigned(const ExprRef &E) {
  return E->Ty == Type::I32 ? E : asOffset(E);
}

/// \p Step as a signed I64: adding 255 to a byte is a step of -1.
static ExprRef asSignedStep(const ExprRef &Step) {
  if (std::optional<int64_t> Known = asInt(Step))
    return i64(llvm::SignExtend64(*Known, 8 * sizeOf(Step->Ty)));
  if (Step->Kind == Op::Neg)
    return unary(Op::Neg, asOffset(Step->Ops[0]));
  return asOffset(Step);
}

/// `Distance / Size`, rounded up. It is positive only if \p Distance is.
static ExprRef dividedUp(const ExprRef &Distance, const ExprRef &Size,
                         Op Kind) {
  Polynomial Sum = Polynomial::linear(Distance);
  int64_t Common = std::gcd(std::gcd(Sum.stride(), Sum.constantTerm()),
                            asInt(Size).value_or(1));
  if (auto Reduced = Common > 1 ? Sum.dividedBy(Common) : std::nullopt)
    return dividedUp(Reduced->toExpr(), Size / Common, Kind);
  return simplified((Kind == Op::Ne ? Distance : Distance + (Size - 1)) / Size);
}

static bool isSmallConstant(const ExprRef &E) {
  return asInt(E) && llvm::isInt<32>(E->Int);
}

/// Whether \p E is `end - begin` for two addresses, in bytes or in elements.
static bool isContainerSize(const ExprRef &E) {
  if (E->Kind == Op::Div)
    return isContainerSize(E->Ops[0]);
  Polynomial Sum = Polynomial::linear(E);
  return Sum.constantTerm() == 0 && Sum.terms().size() == 2 &&
         llvm::all_of(Sum.terms(), [](const Term &T) {
           return T.atom()->Kind == Op::Cast &&
                  T.atom()->Ops[0]->Ty == Type::Ptr;
         });
}

/// Whether \p V indexes what \p List is sure to touch, and so is far below
/// 2^63.
static bool isIndex(const Var *V, Stmts List) {
  auto Indexes = [&](const ExprRef &Place) {
    return isTermOf(Place->Ops[0], V) &&
           !anyNode(Place->Ops[0], [&](const Expr &Node) {
             bool Rebases =
                 Node.Kind == Op::Sub && !isSmallConstant(Node.Ops[1]);
             bool Narrows = Node.Kind == Op::Cast && sizeOf(Node.Ty) < 8;
             return (Rebases || Narrows) &&
                    llvm::any_of(Node.Ops,
                                 [&](auto &Part) { return isTermOf(Part, V); });
           });
  };
  return llvm::any_of(unguardedLoads(List), Indexes);
}

/// The `V + 4` that \p E is, if that wraps as an I32; or else \p E.
static ExprRef unwrappedShift(const ExprRef &E, const Var *V) {
  if (E->Ty != Type::I32 || !isWrapping(E))
    return E;
  Polynomial Sum = Polynomial::linear(E->Ops[0]);
  if (Sum.extract(V) != 1 || !Sum.asConstant())
    return E;
  return use(V) + Sum.constantTerm();
}

std::optional<Limit> Counting::asLimit(const ExprRef &Test) const {
  if ((Test->Kind != Op::Lt && Test->Kind != Op::Le && Test->Kind != Op::Ne) ||
      !isInteger(Test->Ops[0]->Ty))
    return std::nullopt;
  bool IsRight = Loop.InBody.preserves(Test->Ops[0]);
  const ExprRef &Moving = Test->Ops[IsRight], &Bound = Test->Ops[!IsRight];
  if (!Loop.InBody.preserves(Bound))
    return std::nullopt;
  for (const auto &[V, Step] : Loop.Advancing) {
    ExprRef Shifted = mayWrap(V) ? unwrappedShift(Moving, V) : Moving;
    Polynomial Sum = Polynomial::linear(
        Moving->Ty == Type::U32 ? Moving : asSigned(Shifted));
    if (Sum.extract(V) != 1)
      continue;
    ExprRef Shift = asSigned(Sum.toExpr());
    if (!Loop.InBody.preserves(Shift) ||
        (Moving->Ty == Type::U32 && asInt(Shift) != 0))
      continue;
    bool IsDown =
        Test->Kind == Op::Ne ? asInt(asSignedStep(Step)) < 0 : IsRight;
    return Limit{V,
                 Moving->Ty,
                 Test->Kind,
                 IsDown,
                 Shift,
                 asSigned(Bound),
                 IsDown ? Moving - Bound : Bound - Moving};
  }
  return std::nullopt;
}

/// `2 * i < n`, or `i < j` where both move.
CountOrCause Counting::countGap(const ExprRef &Test) {
  if ((Test->Kind != Op::Lt && Test->Kind != Op::Le) ||
      !isSigned(Test->Ops[0]->Ty))
    return msg::NoFixedBound();
  ExprRef Gap = cast(Type::I64, Test->Ops[1]) - cast(Type::I64, Test->Ops[0]);
  Polynomial Rest = Polynomial::linear(Gap);
  ExprRef Closing = i64(0);
  for (const auto &[V, Step] : Loop.Advancing)
    if (isSigned(V->Ty) && sizeOf(V->Ty) >= 4 && !mayWrap(V))
      Closing = Closing - asSignedStep(Step) * Rest.extract(V);
  if (asInt(Closing).value_or(0) <= 0 || !Loop.InBody.preserves(Rest.toExpr()))
    return msg::NoFixedBound();
  if (Test->Ops[0]->Ty == Type::I64)
    guardDifference(substitute(Test->Ops[1], Loop.Starts),
                    substitute(Test->Ops[0], Loop.Starts));
  Gap = substitute(Gap, Loop.Starts) + (Test->Kind == Op::Le ? 1 : 0);
  return TripCount{guard(), dividedUp(Gap, Closing, Op::Lt)};
}

/// `for (size_t i = n - 1; i < n; i--)`, which ends by wrapping.
std::optional<TripCount> Counting::countPastZero(const Limit &L) const {
  const Var *V = L.Counter;
  if (L.Kind != Op::Lt || L.IsDown || isSigned(L.Ty) || V->Ty != L.Ty ||
      asInt(L.Shift) != 0 ||
      asInt(asSignedStep(Loop.Advancing.lookup(V))) != -1)
    return std::nullopt;
  ExprRef First = asOffset(Loop.Starts.at(V));
  return TripCount{substitute(Loop.Condition, Loop.Starts),
                   First + 1,
                   V,
                   First,
                   i64(-1),
                   i64(-1)};
}

/// What a signed counter that may wrap needs, besides what a narrow one does.
bool Counting::keepsItsSign(const Limit &L, const ExprRef &Step) {
  ExprRef First = asOffset(Loop.Starts.at(L.Counter));
  ExprRef Stop = cast(Type::I64, L.stop()), Shift = cast(Type::I64, L.Shift);
  if (L.Counter->Ty == Type::I32) {
    ExprRef Last = Stop + Step + (L.IsDown ? 1 : -1);
    return asInt(Shift) == 0 ||
           (Needs.fits(First + Shift, First + Shift, Type::I32) &&
            Needs.fits(Last + Shift, Last + Shift, Type::I32));
  }
  if (L.Kind == Op::Lt && asInt(Step) == (L.IsDown ? -1 : 1) &&
      asInt(Shift) == 0)
    return true;
  constexpr int64_t Most = INT64_MAX / 8;
  for (const ExprRef &Part : {First, cast(Type::I64, L.Bound), Shift, Step})
    if (!Needs.atLeast(Part, -Most) || !Needs.atMost(Part, Most))
      return false;
  return L.Kind != Op::Ne ||
         Needs.atLeast(L.IsDown ? First - Stop : Stop - First, 0);
}

bool Counting::staysInRange(const Limit &L, const ExprRef &Step) {
  Type Own = L.Counter->Ty;
  if (mayWrap(L.Counter) && !keepsItsSign(L, Step))
    return false;
  ExprRef First = asOffset(Loop.Starts.at(L.Counter));
  ExprRef Stop = cast(Type::I64, L.stop()), Bound = cast(Type::I64, L.Bound);
  bool Wraps = sizeOf(Own) < 4 || Own == Type::U32 ||
               (Own == Type::I32 && mayWrap(L.Counter));
  int64_t Lowest = std::max(lowestOf(Own), lowestOf(L.Ty));
  int64_t Highest = std::min(highestOf(Own), highestOf(L.Ty));
  if (Wraps && !Needs.atMost(First, Highest))
    return false;
  if (L.Kind == Op::Ne) {
    ExprRef Distance = L.IsDown ? First - Stop : Stop - First;
    if (!Wraps && L.Ty != Type::U32) {
      // A counter that misses its bound may yet run into the trap.
      ExprRef Rest = Distance % std::abs(Step->Int);
      if (Loop.MayEndEarly && Needs.atLeast(Distance, 0))
        Needs.atMost(Rest, 0);
      else if (Loop.MayEndEarly && !isContainerSize(Distance))
        Overruns = either(L.IsDown ? lt(First, Stop) : lt(Stop, First),
                          ne(Rest, i64(0)));
      MayStraddle = L.Ty == Type::U64 && !isSmallConstant(First) &&
                    !isSmallConstant(Stop) &&
                    !isIndex(L.Counter, Loop.LoopBody) &&
                    !(Needs.atLeast(First, 0) && Needs.atLeast(Stop, 0));
      return true;
    }
    return std::abs(Step->Int) == 1 && Needs.atLeast(Distance, 0) &&
           Needs.atLeast(L.IsDown ? Stop : First, Lowest) &&
           Needs.atMost(L.IsDown ? First : Stop, Highest);
  }
  ExprRef Shift = cast(Type::I64, L.Shift);
  if (!isSigned(L.Ty)) {
    // An unsigned value from 2^63 up looks negative here. If the lower end
    // does, the loop is really empty.
    ExprRef Near = L.IsDown ? Bound : First + Shift;
    NeedsGuard |= !Needs.atLeast(Near, 0);
    // If the upper end does, the loop is as good as endless. That matters only
    // if something else can end it, or the lower end or the step may be huge
    // too.
    ExprRef Far = L.IsDown ? First + Shift : Bound;
    bool CanEnd = Limits.size() > 1 || (Wraps && L.IsDown);
    bool MayBeHuge =
        L.Ty == Type::U64 && (NeedsGuard || Needs.hasTests() ||
                              !llvm::isInt<32>(asInt(Near).value_or(0)) ||
                              !llvm::isInt<32>(asInt(Step).value_or(0)));
    if ((CanEnd || Loop.MayEndEarly || MayBeHuge) && !Needs.atLeast(Far, 0)) {
      if (CanEnd || asInt(Far))
        return false;
      MayStraddle = MayBeHuge && !isIndex(L.Counter, Loop.LoopBody);
      if (Loop.MayEndEarly && !isContainerSize(Far))
        Overruns = both(le(i64(0), Near), lt(Far, i64(0)));
    }
  }
  if (!L.IsDown)
    return !Wraps || Needs.atMost(Stop + Step - 1, Highest);
  if (!isSigned(L.Ty))
    return Needs.atLeast(Stop + Shift + Step + 1, 0);
  return !Wraps || Needs.atLeast(Stop + Step + 1, Lowest);
}

/// Limit::stop() may overflow where the user's comparison does not. If it does
/// so behind the counter, the loop is empty and needs a guard. If ahead of it,
/// something else must end the loop, and the bound is clamped.
void Counting::keepStopInRange(Limit &L) {
  if (L.Kind == Op::Ne || (!isSigned(L.Ty) && L.IsDown))
    return;
  ExprRef Excess = L.excess();
  if (isSigned(L.Ty))
    guardDifference(L.Bound, Excess, L.IsDown);
  if ((Limits.size() == 1 && !Loop.MayEndEarly) ||
      Needs.canSubtract(L.Bound, Excess, !L.IsDown))
    return;
  Type Ty = Excess->Ty;
  ExprRef Zero = constant(Ty, 0);
  L.Bound = L.IsDown ? maxOf(L.Bound, maxOf(Excess, Zero) + lowestOf(Ty))
                     : minOf(L.Bound, minOf(Excess, Zero) + highestOf(Ty));
}

/// Counts from 0, and leaves the counter to be closed as an induction.
TripCount Counting::countUnsigned(const Limit &L, const ExprRef &Size) {
  NeedsGuard = true;
  ExprRef Reach = substitute(L.Gap, Loop.Starts) - (L.Kind == Op::Le ? 0 : 1);
  return {guard(), cast(Type::I64, Reach / cast(L.Ty, Size) + 1)};
}

CountOrCause Counting::count() {
  const Limit &Main = Limits.front();
  const Var *Counter = Main.Counter;
  ExprRef Step = asSignedStep(Loop.Advancing.lookup(Counter));
  ExprRef Size = Main.IsDown ? unary(Op::Neg, Step) : Step;
  if (asInt(Size).value_or(1) <= 0 || (Main.Kind == Op::Ne && !asInt(Size)))
    return msg::MayMissBound(Counter->Name);
  // With any other step the loop is empty or endless.
  if (!Needs.atLeast(Size, 1)) {
    if (!Loop.IsVouchedFor &&
        (!isSigned(Counter->Ty) || sizeOf(Counter->Ty) < 4 ||
         mayWrap(Counter) || Loop.MayEndEarly))
      return msg::StepMayNotBePositive(Counter->Name);
    NeedsGuard = true;
  }
  bool IsNarrow = Counter->Ty != Type::U32;
  for (Limit &L : Limits) {
    if (L.Counter != Counter || L.IsDown != Main.IsDown ||
        (L.Kind == Op::Ne && Limits.size() > 1))
      return msg::UnrelatedConditions();
    bool IsCanonical = Loop.IsVouchedFor && Limits.size() == 1 &&
                       L.Kind != Op::Ne && !asInt(L.Bound);
    if (!staysInRange(L, Step) && !IsCanonical)
      return msg::MayWrap(Counter->Name);
    keepStopInRange(L);
    IsNarrow &= L.Ty == Type::I32;
  }
  if (MayStraddle && !Loop.MayEndEarly && sizeOf(Counter->Ty) == 8)
    return countUnsigned(Main, Size);
  ExprRef First = asSigned(Loop.Starts.at(Counter));
  auto StopAs = [&](Type Ty) {
    ExprRef Stop = cast(Ty, Main.stop());
    for (const Limit &L : llvm::drop_begin(Limits))
      Stop = binary(L.IsDown ? Op::Max : Op::Min, Stop, cast(Ty, L.stop()));
    return simplified(Stop);
  };
  auto DistanceAs = [&](Type Ty) {
    return Main.IsDown ? cast(Ty, First) - StopAs(Ty)
                       : StopAs(Ty) - cast(Ty, First);
  };
  // Other steps than 1 subtract the bounds, which may be far apart in either
  // order: an empty range is often INT_MAX to INT_MIN.
  int64_t FixedStop = asInt(StopAs(Type::I64)).value_or(-2);
  bool CountsDown = asInt(Step) == -1 && FixedStop >= -1;
  if (IsNarrow && asInt(Step) != 1 && !(CountsDown && FixedStop <= 0)) {
    ExprRef Distance = DistanceAs(Type::I64);
    IsNarrow =
        Needs.fits(Distance + (asInt(Size).value_or(1) - 1),
                   CountsDown ? i64(0) : Distance + (Size - 1), Type::I32);
  }
  if (asInt(Step) != 1 && Main.Kind != Op::Ne && isSigned(Main.Ty)) {
    auto IsAnyLong = [](const ExprRef &E) {
      return E->Ty == Type::I64 && (asVar(E) || E->Kind == Op::Load);
    };
    // A guard keeps LONG_MAX to LONG_MIN on the device, as a test would not.
    NeedsGuard |= IsAnyLong(First) && IsAnyLong(Main.Bound);
    ExprRef From = cast(Type::I64, First), To = StopAs(Type::I64);
    guardDifference(Main.IsDown ? From : To, Main.IsDown ? To : From);
  } else if (Main.Ty == Type::I64 && Main.Kind != Op::Ne) {
    // Footprints and schedules subtract these too, and have no wider type.
    Needs.canSubtract(StopAs(Type::I64), cast(Type::I64, First), false);
  }
  Type Ty = IsNarrow ? Type::I32 : Type::I64;
  return TripCount{
      guard(),        dividedUp(DistanceAs(Ty), cast(Ty, Size), Main.Kind),
      Counter,        cast(Ty, First),
      cast(Ty, Step), StopAs(Ty),
      Overruns};
}

CountOrCause Counting::run() {
  auto Tests = conjunctsOf(Loop.Condition);
  for (auto [Index, Test] : llvm::enumerate(Tests)) {
    bool IsFixed = Loop.InBody.preserves(Test);
    NeedsGuard |= IsFixed || (Index > 0 && !isSpeculatable(Test));
    if (IsFixed)
      continue;
    std::optional<Limit> Found = asLimit(Test);
    if (!Found && Tests.size() == 1)
      return countGap(Test);
    if (!Found)
      return msg::ComputedCondition();
    Limits.push_back(*Found);
  }
  if (Limits.empty())
    return msg::NoCounter();
  if (auto Count =
          Limits.size() == 1 ? countPastZero(Limits.front()) : std::nullopt)
    return *Count;
  return count();
}

CountOrCause countTrips(const LoopFacts &Loop, Requirements &Needs) {
  return Counting(Loop, Needs).run();
}

} // namespace accc::norm
