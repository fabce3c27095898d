//===- CountLoops.cpp - While becomes For ---------------------------------===//
//
//   i = n - 1;                          for trip in [0, n)
//   while (0 <= i) {        becomes       a[n - 1 - trip] = 0;
//     a[i] = 0; i = i - 1;              i = n - 1 - max(n, 0);
//   }
//
// Outer loops go first, since their bounds help to count the inner ones.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "IR/Parts.h"
#include "Normalize/ExitTests.h"
#include "Normalize/Steps.h"
#include "Normalize/TripCount.h"
#include "Normalize/Wrapping.h"

namespace accc::norm {

/// The value that \p Before leaves in \p V, in terms that the loop does not
/// change. \p V itself will do, since the loop is about to get a copy of it.
static ExprRef startingValue(const Var *V, Stmts Before,
                             const Changes &InLoop) {
  for (size_t I = Before.size(); I-- > 0;) {
    if (!Changes(Before[I]).Vars.contains(V))
      continue;
    const auto *Set = Before[I].as<Assign>();
    if (Set && InLoop.preserves(Set->Value) &&
        Changes(Before.drop_front(I + 1)).preserves(Set->Value))
      return Set->Value;
    break;
  }
  return use(V);
}

/// Whether a loop that may be left early gains by a range for \p Counter, as
/// one around the steps of an elimination does. A search stays a While.
static bool stepsThroughData(Stmts LoopBody, const Var *Counter) {
  bool Indexes = false;
  forEachNode(LoopBody, [&](const ExprRef &Node) {
    Indexes |= Node->Kind == Op::Load && mentions(Node->Ops[0], Counter);
  });
  Stmts FromStep = LoopBody.drop_until(
      [&](const Stmt &S) { return varsWritten(S).contains(Counter); });
  return Indexes && !leaves(FromStep) && anyStmt(LoopBody, [](const Stmt &S) {
           return isLoop(S) && !arraysWritten(S).empty();
         });
}

/// A loop that leaves early may have any bound, such as LONG_MAX. Footprints
/// multiply bounds, so these must fit 32 bits.
static bool hasModestRange(const TripCount &Count, Requirements &Needs) {
  if (!Count.Counter || Count.Overruns || !asInt(Count.Step))
    return false;
  ExprRef Low = cast(Type::I64, Count.First),
          High = cast(Type::I64, Count.Stop);
  bool IsDown = Count.Step->Int < 0;
  if (IsDown)
    std::swap(Low, High);
  return Needs.atLeast(Low, int64_t{INT32_MIN} + IsDown) &&
         Needs.atMost(High, int64_t{INT32_MAX} - !IsDown);
}

/// Whether the counter of \p Count is far enough from the ends of an I32 to
/// take a step.
static bool startsWithRoom(const TripCount &Count, Requirements &Needs) {
  ExprRef Next = cast(Type::I64, Count.First) + Count.Step->Int;
  return Needs.fits(Next, Next, Type::I32);
}

namespace {

class LoopCounter {
public:
  explicit LoopCounter(Context &C) : C(C) {}
  /// \p Ahead has just run when \p List starts.
  bool run(Body &List, Stmts Ahead = {});

private:
  bool convert(Stmt &S, bool TestsLast, Body &Out);
  bool convertTestedLast(const Block &Around, Body &Out);
  bool convertCapped(const Stmt &S, Body &Out);
  Body build(Stmt &S, const TripCount &Count, const Steps &Advancing,
             const Substitution &Starts);

  Context &C;
  std::vector<LoopRange> Enclosing;
  Stmts AheadOfList;
};

} // namespace

Body LoopCounter::build(Stmt &S, const TripCount &Count, const Steps &Advancing,
                        const Substitution &Starts) {
  While &Loop = *S.as<While>();
  Type Ty = Count.Trips->Ty;
  ExprRef Zero = constant(Ty, 0), Taken = maxOf(Count.Trips, Zero);
  bool IsPlain = Count.Counter && asInt(Count.Step) == 1;
  bool IsUsers = IsPlain && !Count.Counter->Name.starts_with('_');
  const Var *Index = C.makeVar(IsUsers ? Count.Counter->Name : "trip", Ty);
  // The bounds are fixed before the variables in them move on.
  Substitution Frozen;
  Body Code, After;
  for (const Var *V : llvm::make_first_range(Advancing))
    if (asVar(Starts.at(V)) == V) {
      const Var *Start = C.cloneVar(V);
      Code.push_back({Assign{Start, use(V)}, S.Where});
      Frozen[V] = use(Start);
    }
  auto Fixed = [&](const ExprRef &E) { return substitute(E, Frozen); };
  if (const Var *V = Count.Counter) {
    auto ValueAfter = [&](const ExprRef &Trips) {
      bool IsDown = asInt(Count.Step).value_or(0) < 0;
      return IsDown ? Count.First - Trips * -Count.Step->Int
                    : Count.First + Trips * Count.Step;
    };
    ExprRef Now = IsPlain ? use(Index) : Fixed(ValueAfter(use(Index)));
    restartEachIteration(C, Loop.Stmts, V, Now);
    if (leaves(Loop.Stmts))
      Loop.Stmts.insert(Loop.Stmts.begin(),
                        {Assign{V, cast(V->Ty, Now)}, S.Where});
    ExprRef Last = IsPlain ? maxOf(Count.First, Count.Stop) : ValueAfter(Taken);
    After.push_back({Assign{V, cast(V->Ty, Fixed(Last))}, S.Where});
  }
  Code.push_back({For{Index, IsPlain ? Fixed(Count.First) : Zero,
                      Fixed(IsPlain ? Count.Stop : Count.Trips),
                      std::move(Loop.Stmts), std::move(Loop.Hints)},
                  S.Where});
  append(Code, After);
  return Code;
}

bool LoopCounter::convert(Stmt &S, bool TestsLast, Body &Out) {
  While &Loop = *S.as<While>();
  Changes InBody(Loop.Stmts);
  Steps Advancing = stepsIn(Loop.Stmts);
  Advancing.remove_if([&](const auto &Entry) {
    return !mentions(Loop.Condition, Entry.first);
  });
  bool Leaves = leaves(Loop.Stmts);
  if (Leaves) {
    Loop.Uncounted =
        asInt(Loop.Condition) ? msg::EndsInBody() : msg::MayLeaveEarly();
    if (TestsLast || Advancing.size() != 1 ||
        !stepsThroughData(Loop.Stmts, Advancing.front().first))
      return false;
  }
  Stmts Before = Out.empty() ? AheadOfList : Stmts(Out);
  Substitution Starts;
  for (const Var *V : llvm::make_first_range(Advancing))
    Starts[V] = startingValue(V, Before, InBody);
  Requirements Needs(C, Enclosing, S.Where);
  CountOrCause Counted = countTrips(
      {Loop.Condition, Loop.Stmts, InBody, Advancing, Starts,
       Leaves || contains<Trap>(Loop.Stmts), !Leaves && Loop.Hints.Independent},
      Needs);
  auto *Count = std::get_if<TripCount>(&Counted);
  if (!Count) {
    Loop.Uncounted = std::get<Message>(Counted);
    return false;
  }
  if (Leaves && !hasModestRange(*Count, Needs))
    return false;
  if (TestsLast) {
    // A counter that starts past its bound could wrap back into range.
    if (asInt(Count->Guard) != 1 || !Count->Counter ||
        !isSigned(Count->Counter->Ty) || sizeOf(Count->Counter->Ty) < 4 ||
        !asInt(Count->Step) ||
        (advancesByWrapping(Count->Counter, Loop.Stmts) &&
         !startsWithRoom(*Count, Needs))) {
      Loop.Uncounted = msg::CounterMayWrap();
      return false;
    }
    Count->Trips = maxOf(Count->Trips, constant(Count->Trips->Ty, 1));
    Count->Stop = maxOf(Count->Stop, Count->First + 1);
  }
  Needs.commit();
  InBody.relyOnPreserving(Loop.Condition, C.R);
  for (const auto &[V, Step] : Advancing) {
    InBody.relyOnPreserving(Step, C.R);
    if (readsMemory(Starts[V]))
      Changes(Before).relyOnPreserving(Starts[V], C.R);
    InBody.relyOnPreserving(Starts[V], C.R);
  }
  Body Code = build(S, *Count, Advancing, Starts);
  if (Count->Overruns)
    Code.insert(Code.begin(),
                {If{Count->Overruns, {{Trap{}, S.Where}}, {}}, S.Where});
  if (asInt(Count->Guard) == 1)
    std::move(Code.begin(), Code.end(), std::back_inserter(Out));
  else
    Out.push_back({If{Count->Guard, std::move(Code), {}}, S.Where});
  return true;
}

/// `do { ... } while (i < n)`.
bool LoopCounter::convertTestedLast(const Block &Around, Body &Out) {
  const While *Loop =
      Around.Stmts.size() == 1 ? Around.Stmts.front().as<While>() : nullptr;
  if (!Loop || asInt(Loop->Condition) != 1 || Loop->Stmts.empty())
    return false;
  ExprRef Exits = exitCondition(Loop->Stmts.back(), Around.Label);
  if (!Exits)
    return false;
  Stmt Trial = Around.Stmts.front();
  Trial.as<While>()->Condition = opposite(Exits);
  Trial.as<While>()->Stmts.pop_back();
  return convert(Trial, true, Out);
}

/// `while (error > limit && step < most)`, as a loop to `most` that may leave.
bool LoopCounter::convertCapped(const Stmt &S, Body &Out) {
  Steps Advancing = stepsIn(S.as<While>()->Stmts);
  ExprRef Cap, Others = boolean(true);
  for (const ExprRef &Test : conjunctsOf(S.as<While>()->Condition))
    if (!Cap && isSpeculatable(Test) &&
        llvm::any_of(Advancing,
                     [&](auto &Step) { return mentions(Test, Step.first); }))
      Cap = Test;
    else
      Others = both(Others, Test);
  if (!Cap || asInt(Others))
    return false;
  Block Around = {C.R.Names.makeLabel()};
  Stmt Trial = S;
  While &Loop = *Trial.as<While>();
  Loop.Condition = Cap;
  Loop.Stmts.insert(
      Loop.Stmts.begin(),
      {If{opposite(Others), {{Leave{Around.Label}, S.Where}}, {}}, S.Where});
  size_t Before = Out.size();
  if (!convert(Trial, false, Out))
    return false;
  append(Around.Stmts, Stmts(Out).drop_front(Before));
  Out.resize(Before);
  Out.push_back({std::move(Around), S.Where});
  return true;
}

static Message whyUncounted(const Stmt &S) {
  return S.is<While>() ? S.as<While>()->Uncounted : Message();
}

bool LoopCounter::run(Body &List, Stmts Ahead) {
  bool Changed = false;
  AheadOfList = Ahead;
  Body Out;
  for (Stmt &S : List) {
    Message Reason = whyUncounted(S);
    bool IsCounted =
        S.is<While>() && !Reason.is(msg::RunsRecursion)
            ? convert(S, false, Out) || convertCapped(S, Out)
            : S.is<Block>() && convertTestedLast(*S.as<Block>(), Out);
    Changed |= IsCounted || whyUncounted(S) != Reason;
    if (!IsCounted)
      Out.push_back(std::move(S));
  }
  List = std::move(Out);
  for (Stmt &S : List) {
    if (const auto *Loop = S.as<For>())
      Enclosing.push_back(LoopRange::of(*Loop));
    // A loop with a `break` is inside a block, and its counter is set before
    // that.
    Stmts Before = &S == List.data() ? Ahead : Stmts(List.data(), &S);
    for (Body *Inner : bodiesOf(S))
      Changed |= run(*Inner, S.is<Block>() ? Before : Stmts());
    if (S.is<For>())
      Enclosing.pop_back();
  }
  return Changed;
}

bool countLoops(Context &C) { return LoopCounter(C).run(C.R.Stmts); }

} // namespace accc::norm
