//===- Interchange.cpp - Moving inner loops outermost ---------------------===//
//
// Each statement takes the counter of one of its loops for a clock, and runs at
// the step that this gives. That turns a factorization by rows or by columns
// into the form that updates all the rest of the matrix at each step:
//
//   for i: for j < i:                  for t:
//     for k < j: U(i, j, k)     =>       for i > t: D(i, t)
//     D(i, j)                            for i: for j in (t, i): U(i, j, t)
//
// As in Feautrier's scheduler, the clocks that are sought first carry all the
// dependences of each statement on itself, so that its other loops are
// parallel.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Marks.h"
#include "Schedule/Transformations/Reorder.h"

#include "llvm/ADT/Sequence.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

constexpr size_t MaxLeaves = 8;
/// Each clock that is tried costs an analysis of part of the nest.
constexpr unsigned MaxTrials = 32;

/// Undoes `w = a[i]; loop that updates w; a[i] = f(w)`, since a variable would
/// tie those statements to one time.
static void keepInMemory(Planner &P, Body &List, const Position &At,
                         Tests &Needed) {
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List)))
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      keepInMemory(P, *Inner, Here.into(S, Index), Needed);
  const auto *First = llvm::find_if(
      Stmts(List), [](const Stmt &S) { return !S.is<Declare>(); });
  const Assign *Start =
      First == Stmts(List).end() ? nullptr : First->as<Assign>();
  const Store *End = Start ? List.back().as<Store>() : nullptr;
  if (!End || leaves(List) || !same(Start->Value, End->Place) ||
      At.Live.contains(Start->Target) ||
      mentions(End->Place, varsWritten(List)) ||
      readsMemory(End->Place->Ops[0]))
    return;
  ExprRef Place = End->Place;
  Body Rest(First + 1, Stmts(List).end());
  unsigned Uses = 0;
  forEachNode(Rest, [&](const ExprRef &E) { Uses += same(E, Place); });
  if (Uses != 1 ||
      !Dependences(P.Known, Rest, At.Around).isAlone(Place, Needed))
    return;
  moveToMemory(Rest, {{Start->Target, Place}});
  if (same(Rest.back().as<Store>()->Value, Place))
    Rest.pop_back();
  List = std::move(Rest);
}

namespace {

/// Statements with no loop among them.
struct Leaf {
  Body Stmts;
  /// From the outside in, without their bodies.
  Body Loops;
  /// The one of Loops whose counter gives its steps.
  size_t Clock = 0;
  /// The clocks under which no step has two of its iterations that meet.
  llvm::SmallVector<size_t, 3> Carriers = {};

  const For &clock() const { return *Loops[Clock].as<For>(); }
};

class Interchanger {
public:
  Interchanger(Planner &P, const Position &At, Tests &Needed)
      : P(P), At(At), Needed(Needed) {}

  std::optional<Stmt> run(const Stmt &S) {
    Marked = {S};
    keepInMemory(P, Marked, At, Needed);
    Changing = Knowledge::Scope(Marked).Vars;
    if (!outputsOf(Marked, At.Live).empty() || !findLeaves(Marked, {}) ||
        Leaves.size() < 2 || Leaves.size() > MaxLeaves)
      return std::nullopt;
    Among.emplace(P.Known, Marked, At.Around);
    if (!findCarriers() || !chooseClocks(0))
      for (Leaf &L : Leaves)
        L.Clock = L.Loops.size() - 1;
    if (depends(Op::Lt, [](size_t, size_t) { return true; }, Needed))
      return std::nullopt;

    For Steps = {P.R.Names.makeVar("step", Leaves[0].clock().Counter->Ty)};
    llvm::SmallVector<size_t> Left = llvm::to_vector(llvm::seq(Leaves.size()));
    while (!Left.empty()) {
      auto *Next = llvm::find_if(Left, [&](size_t Waiting) {
        auto Awaits = [&](size_t From, size_t To) {
          return To == Waiting && From != To && llvm::is_contained(Left, From);
        };
        return !depends(Op::Eq, Awaits, Needed);
      });
      if (Next == Left.end() || !add(Leaves[*Next], Steps))
        return std::nullopt;
      Left.erase(Next);
    }
    return Stmt{std::move(Steps), S.Where};
  }

private:
  bool findLeaves(Body &List, const Body &Loops) {
    Body Result;
    for (size_t I = 0; I < List.size();) {
      if (auto *Loop = List[I].as<For>()) {
        Body Deeper = Loops;
        Deeper.push_back(
            {For{Loop->Counter, Loop->Begin, Loop->End, {}}, List[I].Where});
        if (isKeptSequential(*Loop) ||
            At.Given.InOrder.contains(Loop->Counter) ||
            llvm::any_of(exprsOf(Deeper.back()),
                         [&](auto *E) {
                           return readsMemory(*E) || mentions(*E, Changing);
                         }) ||
            !findLeaves(Loop->Stmts, Deeper))
          return false;
        Result.push_back(List[I++]);
        continue;
      }
      Body Run = Stmts(List)
                     .drop_front(I)
                     .take_until([](auto &S) { return S.template is<For>(); })
                     .vec();
      I += Run.size();
      if (contains<For>(Run) || llvm::any_of(exposedIn(Run), [&](auto *V) {
            return Changing.contains(V);
          }))
        return false;
      if (!contains<Store>(Run))
        continue;
      Leaves.push_back({Run, Loops});
      Result.push_back(Numbers.around(std::move(Run)));
    }
    List = std::move(Result);
    return true;
  }

  /// Whether an access of the leaf To must wait for an earlier one of the leaf
  /// From, where \p Asked of those two, and the step of the later access stands
  /// in \p Order to that of the earlier. \p Owed gets what a no rests on.
  bool depends(Op Order, llvm::function_ref<bool(size_t From, size_t To)> Asked,
               Tests &Owed) {
    auto Relation = [&](const Access &First, const Access &Second) -> ExprRef {
      size_t From = *Numbers.numberOf(First), To = *Numbers.numberOf(Second);
      if (!Asked(From, To))
        return nullptr;
      ExprRef Earlier = wide(use(Leaves[From].clock().Counter)),
              Later = wide(use(P.Known.twinOf(Leaves[To].clock().Counter)));
      return both(binary(Order, Later, Earlier),
                  negate(runsBefore(P.Known, Second, First, To <= From)));
    };
    return !Among->find(Relation, Owed).empty();
  }

  /// Notes the loop at \p Depth if it is a carrier for the leaf \p Index.
  bool tryAsCarrier(size_t Index, size_t Depth) {
    Leaves[Index].Clock = Depth;
    Tests Unused;
    auto Itself = [&](size_t From, size_t To) {
      return From == Index && To == Index;
    };
    if (depends(Op::Le, Itself, Unused))
      return false;
    Leaves[Index].Carriers.push_back(Depth);
    return true;
  }

  /// Returns whether each leaf has one, and some leaf an inner one.
  bool findCarriers() {
    bool AnyInner = false;
    for (auto [Index, L] : llvm::enumerate(Leaves))
      for (size_t Depth = L.Loops.size(); --Depth > 0;)
        AnyInner |= tryAsCarrier(Index, Depth);
    return AnyInner &&
           llvm::all_of(llvm::seq(Leaves.size()), [&](size_t Index) {
             return tryAsCarrier(Index, 0) || !Leaves[Index].Carriers.empty();
           });
  }

  /// Gives each leaf from \p Next on one of its carriers, so that no dependence
  /// leads to an earlier step, and some inner loop moves.
  bool chooseClocks(size_t Next) {
    if (Next == Leaves.size())
      return llvm::any_of(Leaves, [](const Leaf &L) { return L.Clock > 0; });
    // Two leaves that keep the outermost loop also keep their order.
    auto IsNew = [&](size_t From, size_t To) {
      return From != To && std::max(From, To) == Next &&
             (Leaves[From].Clock || Leaves[To].Clock);
    };
    Tests Unused;
    return llvm::any_of(Leaves[Next].Carriers, [&](size_t Depth) {
      Leaves[Next].Clock = Depth;
      return ++Trials <= MaxTrials && !depends(Op::Lt, IsNew, Unused) &&
             chooseClocks(Next + 1);
    });
  }

  /// Adds the iterations of \p L that fall on one step.
  bool add(const Leaf &L, For &Steps) {
    const For &Clock = L.clock();
    ExprRef Now = use(Steps.Counter), Begin = wide(Clock.Begin),
            End = wide(Clock.End);
    if (Clock.Counter->Ty != Now->Ty)
      return false;
    Body Nest = L.Stmts;
    for (Stmt Inner : llvm::reverse(Stmts(L.Loops).drop_front(L.Clock + 1))) {
      Inner.as<For>()->Stmts = std::move(Nest);
      Nest = {std::move(Inner)};
    }
    substitute(Nest, {{Clock.Counter, Now}});
    ExprRef Started = le(Clock.Begin, Now), Running = lt(Now, Clock.End);
    auto Guard = [&](ExprRef &Condition) {
      Nest = {{If{std::exchange(Condition, boolean(true)), Nest, {}},
               L.Loops[L.Clock].Where}};
    };
    for (Stmt Outer : llvm::reverse(Stmts(L.Loops).take_front(L.Clock))) {
      For &Loop = *Outer.as<For>();
      Begin = extreme(Begin, LoopRange::of(Loop), false);
      End = extreme(End, LoopRange::of(Loop), true);
      if (!Begin || !End)
        return false;
      if (std::optional<int64_t> Ahead =
              distance(Clock.End, use(Loop.Counter))) {
        Loop.Begin =
            maxOf(Loop.Begin, cast(Loop.Counter->Ty, Now + (1 - *Ahead)));
        Running = boolean(true);
      }
      for (ExprRef *Condition : {&Started, &Running})
        if (mentions(*Condition, Loop.Counter))
          Guard(*Condition);
      Loop.Stmts = std::move(Nest);
      Nest = {std::move(Outer)};
    }
    Begin = saturated(Now->Ty, Begin), End = saturated(Now->Ty, End);
    Steps.Begin = Steps.Begin ? minOf(Steps.Begin, Begin) : Begin;
    Steps.End = Steps.End ? maxOf(Steps.End, End) : End;
    if (ExprRef Rest = both(Started, Running); !asInt(Rest))
      Guard(Rest);
    renewCounters(Nest, P.R.Names);
    append(Steps.Stmts, Nest);
    return true;
  }

  Planner &P;
  const Position &At;
  Tests &Needed;
  Body Marked;
  VarSet Changing;
  std::vector<Leaf> Leaves;
  /// Around the leaves of Marked.
  Marks Numbers;
  std::optional<Dependences> Among;
  unsigned Trials = 0;
};

} // namespace

std::optional<Candidate> interchange(Planner &P, const Stmt &Loop,
                                     const Position &At) {
  if (P.judge(Loop, At).Forbidden || !contains<For>(Loop.as<For>()->Stmts) ||
      contains<Trap>(Loop) || contains<Atomic>(Loop) ||
      contains<Effect>(Loop) || !arraysDeclared(Loop).empty())
    return std::nullopt;
  Tests Needed;
  std::optional<Stmt> Steps = Interchanger(P, At, Needed).run(Loop);
  if (!Steps)
    return std::nullopt;
  return inNewOrder(P, Loop, At, std::move(*Steps), Needed);
}

} // namespace accc::schedule
