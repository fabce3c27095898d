//===- Search.cpp - Loops that leave early --------------------------------===//
//
//   while i < n:                first = n
//     if found(i): ..; leave    for t in [i, n), in parallel:
//     i += 1                      if found(t): first = min(first, t)
//                               i = max(i, first - 1)
//
// The loop itself then follows, with two iterations left at most. Iterations
// that the source would never reach read nothing outside their arrays' extents.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Divisors.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// How far a search looks ahead at least, and if its arrays do not tell.
constexpr int64_t LeastTrips = 1 << 20, BlindTrips = 1 << 30;

namespace {

/// The offsets between which each array may be read.
using Extents = llvm::DenseMap<const Array *, std::pair<ExprRef, ExprRef>>;

/// A While that steps a counter by one towards a bound that it never changes.
struct Walk {
  const Var *Counter;
  bool Falls;
  /// The test of the bound, which the loop's condition starts with.
  ExprRef Test;

  const ExprRef &bound() const { return Test->Ops[!Falls]; }
  /// \p E on an axis along which the counter rises. Its own inverse.
  ExprRef rising(const ExprRef &E) const {
    return Falls ? i64(0) - wide(E) : wide(E);
  }
  /// On that axis, and not much more than \p Trips ahead of the counter.
  ExprRef end(const ExprRef &Trips) const {
    Type Ty = Counter->Ty == Type::U64 ? Type::U64 : Type::I64;
    ExprRef Here = cast(Ty, use(Counter)), Bound = cast(Ty, bound());
    return rising(Falls ? maxOf(Bound, Here - Trips)
                        : minOf(Bound, Here + cast(Ty, Trips))) +
           (Test->Kind == Op::Le);
  }
};

/// Makes a loop's body one that only notes whether it would end the search.
struct Prober {
  Body Stop;
  /// What the loop's condition reads, and what its body declares.
  VarSet Flags, Declared;
  llvm::DenseSet<unsigned> Labels = {};

  bool convert(Body &List, bool AtTop);

private:
  bool setsFlag(const Stmt &S) const {
    return S.is<Assign>() && Flags.contains(varSetBy(S));
  }
  ExprRef endingOf(const Stmt &S) const;
};

} // namespace

static std::optional<Walk> walkOf(const Stmt &S) {
  const While &Loop = *S.as<While>();
  ExprRef Test = Loop.Condition;
  while (Test->Kind == Op::And)
    Test = Test->Ops[0];
  const Assign *Step =
      Loop.Stmts.empty() ? nullptr : Loop.Stmts.back().as<Assign>();
  if (!Step || (Test->Kind != Op::Lt && Test->Kind != Op::Le))
    return std::nullopt;
  ExprRef Counter = use(Step->Target);
  Walk W = {Step->Target, !same(Step->Value, Counter + 1), Test};
  if (isFloat(Counter->Ty) || sizeOf(Counter->Ty) < 4 ||
      asVar(Test->Ops[W.Falls]) != W.Counter ||
      (W.Falls && !same(Step->Value, Counter - 1)) ||
      (!isSigned(Counter->Ty) && (W.Falls || Test->Kind == Op::Le)) ||
      mentions(W.bound(), varsWritten(S)) || readsMemory(W.bound()) ||
      varsWritten(Stmts(Loop.Stmts).drop_back()).contains(W.Counter))
    return std::nullopt;
  return W;
}

/// The condition under which \p S ends the search, if it does nothing
/// otherwise.
ExprRef Prober::endingOf(const Stmt &S) const {
  if (setsFlag(S)) {
    const ExprRef &Value = S.as<Assign>()->Value;
    return Value->Kind == Op::Select && asVar(Value->Ops[2]) == varSetBy(S)
               ? Value->Ops[0]
               : nullptr;
  }
  const auto *Branch = S.as<If>();
  if (!Branch || !Branch->Else.empty() || Branch->Then.empty())
    return nullptr;
  const auto *Jump = Branch->Then.back().as<Leave>();
  bool Ends =
      (Jump && !Labels.contains(Jump->Label)) ||
      llvm::any_of(Branch->Then, [&](auto &Part) { return setsFlag(Part); });
  return Ends ? Branch->Condition : nullptr;
}

bool Prober::convert(Body &List, bool AtTop) {
  for (Stmt &S : List) {
    if (ExprRef Ending = endingOf(S)) {
      S.Node = If{Ending, Stop, {}};
      continue;
    }
    if (const auto *Labelled = S.as<Block>())
      Labels.insert(Labelled->Label);
    const auto *Fresh = S.as<Declare>();
    if (Fresh)
      Declared.insert(Fresh->Variable);
    // The loop itself repeats one iteration, which sets only these for sure.
    bool Fits = S.is<Assign>()  ? AtTop || Declared.contains(varSetBy(S))
                : S.is<Leave>() ? Labels.contains(S.as<Leave>()->Label)
                : S.is<While>() ? walkOf(S).has_value()
                : S.is<For>()
                    ? llvm::none_of(exprsOf(std::as_const(S)), readsMemory)
                : Fresh ? Fresh->Variable != nullptr
                        : S.is<If>() || S.is<Block>();
    if (!Fits || !llvm::all_of(bodiesOf(S), [&](Body *Inner) {
          return convert(*Inner, false);
        }))
      return false;
  }
  return true;
}

/// Fills in \p Limits. Returns what must hold for them to be true, or null.
static ExprRef findExtents(Builder &Out, Stmts List, Extents &Limits) {
  ExprRef Known = boolean(true);
  for (const Array *Memory : arraysUsed(List)) {
    if (isScattered(Memory))
      return nullptr;
    auto &[Begin, End] = Limits[Memory] = {i64(0), Memory->Bytes};
    if (End)
      continue;
    Begin = Out.let(Memory->Name + "_from",
                    call(Type::I64, Intrinsic::ReadBegin, {addressOf(Memory)}));
    End = Out.let(Memory->Name + "_to",
                  call(Type::I64, Intrinsic::ReadEnd, {addressOf(Memory)}));
    Known = both(Known, lt(Begin, End));
  }
  return Known;
}

/// Enough iterations for each read that moves with \p Counter to cross its
/// array. A bound such as LONG_MAX only says that the search will find
/// something.
static ExprRef tripsWithin(const Extents &Limits, Stmts List,
                           const Var *Counter) {
  ExprRef Most;
  forEachRead(List, [&](const ExprRef &E) {
    std::optional<Polynomial> Slope = Polynomial(E->Ops[0]).slope(Counter);
    if (!Slope || Slope->terms().empty())
      return;
    auto [Begin, End] = Limits.at(E->Memory);
    ExprRef Trips =
        (End - Begin) / std::abs(Slope->asConstant().value_or(sizeOf(E->Ty))) +
        2;
    Most = maxOf(Most ? Most : i64(LeastTrips), Trips);
  });
  return Most ? Most : i64(BlindTrips);
}

static ExprRef isWithin(const Extents &Limits, const ExprRef &Load) {
  auto [Begin, End] = Limits.at(Load->Memory);
  return both(le(Begin, Load->Ops[0]),
              le(Load->Ops[0], End - sizeOf(Load->Ty)));
}

/// Holds where \p E reads beyond a range that may be only part of its array.
static ExprRef readsBeyond(const Extents &Limits, const ExprRef &E) {
  ExprRef Beyond = boolean(false);
  for (auto [Index, Operand] : llvm::enumerate(E->Ops)) {
    ExprRef Inner = readsBeyond(Limits, Operand),
            Guard = guardOfOperand(E, Index);
    if (asInt(Inner) != 0)
      Beyond = either(Beyond, Guard ? both(Guard, Inner) : Inner);
  }
  return E->Kind == Op::Load && !E->Memory->Bytes
             ? either(Beyond, negate(isWithin(Limits, E)))
             : Beyond;
}

/// Without the extent of one of \p Arrays, the host would search to find it,
/// and the device would gain nothing from its own search.
static ExprRef areBounded(const ArraySet &Arrays) {
  ExprRef All = boolean(true);
  for (const Array *Memory : Arrays)
    if (!Memory->Bytes && !Memory->LikelyBytes)
      All = both(All, call(Type::Bool, Intrinsic::IsBounded, {Memory->Base}));
  return All;
}

/// Makes \p List safe for iterations that the source would never reach. One
/// that cannot be judged does \p Stop, and so is left to the loop itself.
static void confine(Body &List, const Extents &Limits, const Body &Stop) {
  expandStmts(List, [&](Stmt &S, Body &Out) {
    for (const ExprRef &E : exprsOf(std::as_const(S)))
      if (ExprRef Beyond = readsBeyond(Limits, E); asInt(Beyond) != 0) {
        Out.push_back({If{Beyond, Stop, {}}});
        if (auto *Loop = S.as<While>())
          Loop->Stmts.push_back(Out.back());
      }
    Out.push_back(std::move(S));
  });
  rewrite(List, [&](const ExprRef &E) {
    return E->Kind == Op::Load
               ? select(isWithin(Limits, E), E, constant(E->Ty, 0))
               : guardDivisor(E);
  });
}

std::optional<Candidate> skipAhead(Planner &P, const Stmt &S,
                                   const Position &) {
  const While &Loop = *S.as<While>();
  std::optional<Walk> W = walkOf(S);
  if (!W || Loop.Hints.Seq || P.R.Kind == ConstructKind::Serial)
    return std::nullopt;
  const Var *First = P.R.Names.makeVar("first", Type::I64),
            *At = P.R.Names.makeVar(W->Counter->Name, Type::I64);
  unsigned Next = P.R.Names.makeLabel();
  Prober Ending = {{{Assign{First, minOf(use(First), use(At))}}, {Leave{Next}}},
                   varsRead(Stmt{If{Loop.Condition}})};
  Body Probe = Stmts(Loop.Stmts).drop_back().vec();
  if (!Ending.convert(Probe, true))
    return std::nullopt;
  if (Loop.Condition != W->Test)
    Probe.insert(Probe.begin(), {If{negate(Loop.Condition), Ending.Stop, {}}});
  VarSet Own = varsWritten(Probe), Assigned = Knowledge::Scope(Probe).Vars;
  Assigned.remove(First);
  if (!Own.remove(First) || arraysUsed(Probe).empty() ||
      llvm::any_of(exposedIn(Probe), [&](auto *V) { return Own.contains(V); }))
    return std::nullopt;

  Builder Out(P.R.Names);
  Extents Limits;
  ExprRef Known = findExtents(Out, Probe, Limits);
  if (!Known)
    return std::nullopt;
  const Var *Cap =
      Out.variable("reach", tripsWithin(Limits, Probe, W->Counter));
  confine(Probe, Limits, Ending.Stop);
  // The loop itself must find its variables as they were.
  Substitution Fresh = renewVars(Probe, Own, P.R.Names);
  for (const Var *V : Assigned)
    if (!Ending.Declared.contains(V))
      Probe.insert(Probe.begin(), {Declare{asVar(Fresh[V])}});
  auto CounterAt = [&](const ExprRef &Place) {
    return cast(W->Counter->Ty, W->rising(Place));
  };
  substitute(Probe, {{W->Counter, CounterAt(use(At))}});
  // An unsigned counter may lie past every signed one; the loop itself sees to
  // that.
  ExprRef Begin = W->rising(use(W->Counter)), End = W->end(use(Cap));
  Out.when(both(Known, W->Test), [&] {
    Out.define(First, End);
    Out.append(Stmt{For{At, Begin, End, {{Block{Next, Probe}}}}, S.Where});
    Out.when(lt(Begin, use(First)),
             [&] { Out.add(Assign{W->Counter, CounterAt(use(First) - 1)}); });
  });
  Candidate New = {.Stmts = Out.take(), .After = withoutLines({S})};
  New.Proved.Caps.insert(Cap);
  New.Gains = areBounded(arraysUsed(New.Stmts));
  return New;
}

} // namespace accc::schedule
