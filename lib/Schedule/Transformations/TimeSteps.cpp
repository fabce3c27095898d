//===- TimeSteps.cpp - Two sweeps of a stencil in one ---------------------===//
//
//   for t:                     for every other t:
//     for p: b[p] = f(a)   =>    for p: b[p] = g(f(a))
//     for p: a[p] = g(b)         for p: a[p] = g(f(b))
//
// That halves the launches and the traffic, for some arithmetic done twice. In
// between, b holds the values of a. Outside the box of p, each array keeps its
// own, so a read there goes to the array that the source names. The loop itself
// runs the last iteration or two, which puts b right. A CPU leaves it all of
// them.
//
//===----------------------------------------------------------------------===//

#include "IR/Intrinsics.h"
#include "Schedule/Builder.h"
#include "Schedule/Loops/Cost.h"
#include "Schedule/Transformations/Transformation.h"
#include "Symbolic/Polynomial.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// These bound the size of the fused kernels, which grows as a square.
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

  /// Two such sweeps are fused as plain loops.
  bool isPointwise() const {
    return llvm::all_of(Reads,
                        [](auto &Read) { return Read.second == Shift{}; });
  }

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
                           Position At) {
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
    for (const Assumption &Test : V.Owed.Tests)
      Holds = both(Holds, Test.Holds);
    At = At.into(*S);
  }
  return Holds;
}

std::optional<Candidate> fuseSteps(Planner &P, const Stmt &S,
                                   const Position &At) {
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
  if (!findReads(*F, *G) || !findReads(*G, *F) ||
      (F->isPointwise() && G->isPointwise()))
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
  Body Nests = {F->around({F->Place, Both(OfA)}),
                F->around({G->Place, Both([&](Shift By) {
                             return select(F->holds(By), OfB(By), OfA(By));
                           })})};
  renewCounters(Nests, P.R.Names);

  // In a variable, since the launcher's prologue cannot yet tell the device.
  Builder Out(P.R.Names);
  ExprRef Pairs = Out.let(
      "pairs",
      select(both(call(Type::Bool, Intrinsic::RunsGpuProgram), both(InA, InB)),
             maxOf(wide(Loop.End) - wide(Loop.Begin) - 1, i64(0)) / 2, i64(0)));
  Candidate New = {.Before = Out.take(),
                   .Form = Layout::OnHost,
                   .Resumes =
                       cast(Loop.Begin->Ty, wide(Loop.Begin) + Pairs * 2)};
  New.Proved.Parallel = varsWritten(Nests);
  for (auto [Fused, Plain] : llvm::zip(Nests, std::array{&*F, &*G}))
    New.Proved.Traffic[varSetBy(Fused)] = {{Store{Plain->Place, Plain->Value}}};
  const Var *Pair = P.R.Names.makeVar("pair", Type::I64);
  ExprRef Trips = tripsOf(P, S, At), Last = minOf(Trips, real(2));
  New.Proved.Trips[Pair] = (Trips - Last) * real(0.5);
  New.Proved.Trips[Loop.Counter] = Last;
  New.Stmts = {{For{Pair, i64(0), Pairs, std::move(Nests)}}};
  return New;
}

} // namespace accc::schedule
