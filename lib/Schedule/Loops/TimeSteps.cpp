//===- TimeSteps.cpp - Two sweeps of a stencil in one ---------------------===//

#include "Schedule/Loops/TimeSteps.h"

#include "Analysis/Polynomial.h"
#include "Schedule/Emitter.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Beyond these, what is done twice costs more than the traffic saved.
constexpr size_t MaxDepth = 2, MaxReads = 5, MaxNodes = 200;
constexpr int64_t MaxReach = 2;

namespace {

/// A distance from a point, along each loop.
using Shift = std::array<int64_t, MaxDepth>;

/// A box of points, each of which stores one value.
struct Sweep {
  /// With empty bodies.
  Body Loops;
  ExprRef Place, Value;
  /// What it reads of the other sweep's array, and where that has stored it.
  std::vector<std::pair<ExprRef, Shift>> Reads;

  const For &loop(size_t I) const { return *Loops[I].as<For>(); }

  ExprRef shifted(const ExprRef &E, Shift By) const {
    Substitution Counters;
    for (size_t I = 0; I < Loops.size(); ++I)
      Counters[loop(I).Counter] = use(loop(I).Counter) + By[I];
    return substitute(E, Counters);
  }

  ExprRef holds(Shift At) const {
    ExprRef Inside = boolean(true);
    for (size_t I = 0; I < Loops.size(); ++I) {
      ExprRef Counter = use(loop(I).Counter) + At[I];
      if (At[I])
        Inside = both(Inside, At[I] < 0 ? le(loop(I).Begin, Counter)
                                        : lt(Counter, loop(I).End));
    }
    return Inside;
  }

  /// Its value at \p At, with \p Source for each element of the other array.
  ExprRef valueAt(Shift At, llvm::function_ref<ExprRef(Shift)> Source) const {
    ExprRef Moved = shifted(Value, At);
    llvm::SmallVector<ExprRef> Old;
    for (const auto &Read : Reads)
      Old.push_back(shifted(Read.first, At));
    return rewrite(Moved, [&](const ExprRef &E) {
      for (auto [Read, Spelling] : llvm::zip(Reads, Old))
        if (E->Memory && same(E, Spelling))
          return Source({At[0] + Read.second[0], At[1] + Read.second[1]});
      return E;
    });
  }

  /// Its loops, wider by \p Low and \p High, around \p Point.
  Stmt around(Store Point, Shift Low = {}, Shift High = {}) const {
    Stmt Inner = {std::move(Point), Loops.back().Where};
    for (size_t I = Loops.size(); I-- > 0;)
      Inner = {For{loop(I).Counter,
                   loop(I).Begin + Low[I],
                   loop(I).End + High[I],
                   {std::move(Inner)}},
               Loops[I].Where};
    return Inner;
  }
};

} // namespace

static std::optional<Sweep> asSweep(const Planner &P, const Stmt &Nest) {
  Sweep Found;
  const Stmt *S = &Nest;
  for (; S->is<For>() && S->as<For>()->Stmts.size() == 1;
       S = S->as<For>()->Stmts.data()) {
    const For &Loop = *S->as<For>();
    if (!P.Known.isFixed(Loop.Begin) || !P.Known.isFixed(Loop.End) ||
        Loop.Hints.Seq || Loop.Hints.Host || Loop.Hints.Independent ||
        Loop.Hints.Gang || Loop.Hints.Vector)
      return std::nullopt;
    Found.Loops.push_back(
        {For{Loop.Counter, Loop.Begin, Loop.End, {}}, S->Where});
  }
  const auto *Write = S->as<Store>();
  if (!Write || Found.Loops.empty() || Found.Loops.size() > MaxDepth ||
      Write->Place->Ops.size() > 1 || readsMemory(Write->Place->Ops[0]))
    return std::nullopt;
  size_t Nodes = 0;
  forEachNode(Write->Value, [&](const ExprRef &E) {
    Nodes += E->Kind == Op::Call || E->Kind == Op::Div ? MaxNodes / 2 : 1;
  });
  Found.Place = Write->Place;
  Found.Value = Write->Value;
  return Nodes <= MaxNodes ? std::optional(Found) : std::nullopt;
}

/// Fills in the reads of \p Reader. Returns whether all are close to its point.
static bool findReads(Sweep &Reader, const Sweep &Writer) {
  bool Close = true;
  forEachNode(Reader.Value, [&](const ExprRef &E) {
    Close &= E->Memory != Reader.Place->Memory;
    if (E->Memory != Writer.Place->Memory)
      return;
    int64_t Across = Reader.Loops.size() > 1 ? MaxReach : 0;
    for (int64_t Y = -MaxReach; Y <= MaxReach; ++Y)
      for (int64_t X = -Across; X <= Across; ++X)
        if (E->Ty == Writer.Place->Ty &&
            distance(E->Ops[0], Writer.shifted(Writer.Place, {Y, X})->Ops[0]) ==
                0) {
          Reader.Reads.push_back({E, {Y, X}});
          return;
        }
    Close = false;
  });
  return Close && !Reader.Reads.empty() && Reader.Reads.size() <= MaxReads;
}

/// For the host: whether each point that \p Reader reaches has an element of
/// its own in the array of \p Writer. Null if that cannot be told.
static ExprRef areDistinct(Planner &P, const Sweep &Writer, const Sweep &Reader,
                           Site At) {
  Shift Low = {}, High = {};
  for (const auto &[Read, By] : Reader.Reads)
    for (size_t I = 0; I < MaxDepth; ++I) {
      Low[I] = std::min(Low[I], By[I]);
      High[I] = std::max(High[I], By[I]);
    }
  Stmt Wider =
      Writer.around({Writer.Place, constant(Writer.Place->Ty, 0)}, Low, High);
  ExprRef Holds = boolean(true);
  for (const Stmt *S = &Wider; S->is<For>(); S = S->as<For>()->Stmts.data()) {
    Verdict V = P.judge(*S, At);
    if (!V.parallel())
      return nullptr;
    for (const Assumption &Test : V.Needed)
      Holds = both(Holds, Test.Holds);
    At = At.into(*S);
  }
  return Holds;
}

std::optional<FusedSteps> fuseSteps(Planner &P, const Stmt &S, const Site &At) {
  const For &Loop = *S.as<For>();
  if (Loop.Stmts.size() != 2 || varsRead(Loop.Stmts).contains(Loop.Counter) ||
      llvm::any_of(exprsOf(S), readsMemory))
    return std::nullopt;
  std::optional<Sweep> F = asSweep(P, Loop.Stmts[0]),
                       G = asSweep(P, Loop.Stmts[1]);
  if (!F || !G || F->Loops.size() != G->Loops.size() ||
      F->Place->Ty != G->Place->Ty || F->Place->Memory == G->Place->Memory)
    return std::nullopt;
  Substitution Counters;
  for (size_t I = 0; I < F->Loops.size(); ++I) {
    const For &First = F->loop(I), &Second = G->loop(I);
    if (!same(First.Begin, Second.Begin) || !same(First.End, Second.End))
      return std::nullopt;
    Counters[Second.Counter] = use(First.Counter);
  }
  *G = {F->Loops, substitute(G->Place, Counters),
        substitute(G->Value, Counters)};
  if (!findReads(*F, *G) || !findReads(*G, *F))
    return std::nullopt;
  ExprRef InB = areDistinct(P, *F, *G, At.into(S)),
          InA = areDistinct(P, *G, *F, At.into(S));
  if (!InA || !InB)
    return std::nullopt;

  auto OfA = [&](Shift By) { return G->shifted(G->Place, By); };
  auto OfB = [&](Shift By) { return F->shifted(F->Place, By); };
  auto Both = [&](llvm::function_ref<ExprRef(Shift)> Source) {
    return G->valueAt({}, [&](Shift By) {
      return select(F->holds(By), F->valueAt(By, Source), OfB(By));
    });
  };
  FusedSteps Result = {{}, both(InA, InB)};
  Result.Nests = {F->around({F->Place, Both(OfA)}),
                  F->around({G->Place, Both([&](Shift By) {
                               return select(F->holds(By), OfB(By), OfA(By));
                             })})};
  replaceStmts(Result.Nests, [](Stmt &Part) {
    if (auto *Inner = Part.as<For>())
      Inner->Hints.Independent = true;
    return Body{std::move(Part)};
  });
  renewCounters(Result.Nests, P.R.Names);
  return Result;
}

} // namespace accc::schedule
