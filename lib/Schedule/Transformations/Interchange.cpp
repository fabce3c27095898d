//===- Interchange.cpp - Moving the innermost loops outermost -------------===//
//
// Each statement runs at the time that its innermost counter gives. That turns
// a row-by-row factorization, whose rows are sequential, into the form that
// updates all the rest of the matrix at each step:
//
//   for i: for j < i:                  for t:
//     for k < j: U(i, j, k)     =>       for i > t: D(i, t)
//     D(i, j)                            for i: for j in (t, i): U(i, j, t)
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Reorder.h"
#include "llvm/ADT/Sequence.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

constexpr size_t MaxLeaves = 8;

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
  /// A guard that always holds, by which its accesses are known.
  ExprRef Mark;

  const For &innermost() const { return *Loops.back().as<For>(); }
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
        Leaves.size() < 2 || Leaves.size() > MaxLeaves ||
        depends([](size_t, size_t, auto &Earlier, auto &Later) {
          return lt(Later, Earlier);
        }))
      return std::nullopt;

    For Steps = {P.R.Names.makeVar("step", Leaves[0].innermost().Counter->Ty),
                 nullptr,
                 nullptr,
                 {},
                 {.Seq = true}};
    llvm::SmallVector<size_t> Left = llvm::to_vector(llvm::seq(Leaves.size()));
    while (!Left.empty()) {
      auto *Next = llvm::find_if(Left, [&](size_t Candidate) {
        return !depends([&](size_t From, size_t To, auto &Earlier,
                            auto &Later) {
          return To == Candidate && From != To && llvm::is_contained(Left, From)
                     ? eq(Earlier, Later)
                     : nullptr;
        });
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
      auto Mark = std::make_shared<Expr>(
          Expr{Op::Le, Type::Bool, {i32(0), i32(std::ssize(Leaves))}});
      Leaves.push_back({Run, Loops, Mark});
      Result.push_back({If{Mark, std::move(Run), {}}});
    }
    List = std::move(Result);
    return true;
  }

  /// Whether an access must wait for an earlier one, where their leaves and
  /// times are so related.
  bool depends(llvm::function_ref<ExprRef(size_t, size_t, const ExprRef &,
                                          const ExprRef &)>
                   Related) {
    auto LeafOf = [&](const Access &A) -> size_t {
      return llvm::find_if(Leaves,
                           [&](const Leaf &L) {
                             return llvm::is_contained(A.Reach.Guards, L.Mark);
                           }) -
             Leaves.begin();
    };
    auto Relation = [&](const Access &First, const Access &Second) -> ExprRef {
      size_t From = LeafOf(First), To = LeafOf(Second);
      ExprRef Times =
          Related(From, To, wide(use(Leaves[From].innermost().Counter)),
                  wide(use(P.Known.twinOf(Leaves[To].innermost().Counter))));
      return Times
                 ? both(Times,
                        negate(runsBefore(P.Known, Second, First, To <= From)))
                 : nullptr;
    };
    return !Dependences(P.Known, Marked, At.Around)
                .find(Relation, Needed)
                .empty();
  }

  /// Adds the iterations of \p L that fall on one step.
  bool add(const Leaf &L, For &Steps) {
    const For &Clock = L.innermost();
    ExprRef Now = use(Steps.Counter), Begin = wide(Clock.Begin),
            End = wide(Clock.End);
    if (Clock.Counter->Ty != Now->Ty)
      return false;
    Body Nest = L.Stmts;
    substitute(Nest, {{Clock.Counter, Now}});
    ExprRef Started = le(Clock.Begin, Now), Running = lt(Now, Clock.End);
    auto Guard = [&](ExprRef &Condition) {
      Nest = {{If{std::exchange(Condition, boolean(true)), Nest, {}},
               L.Loops.back().Where}};
    };
    for (Stmt Outer : llvm::reverse(Stmts(L.Loops).drop_back())) {
      For &Loop = *Outer.as<For>();
      Begin = extreme(Begin, {Loop.Counter, Loop.Begin, Loop.End}, false);
      End = extreme(End, {Loop.Counter, Loop.Begin, Loop.End}, true);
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
  return reordered(P, Loop, At, std::move(*Steps), Needed);
}

} // namespace accc::schedule
