//===- Outline.cpp - Cutting a region into kernels ------------------------===//
//
// A loop can become one kernel, be cut into several loops, turn into a
// wavefront, run inside one work-group, or stay on the host around the kernels
// of its body. Where the best way depends on the sizes, the launch chooses.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Loops/Outline.h"

#include "IR/Build.h"
#include "Schedule/Builtins.h"
#include "Schedule/Emitter.h"
#include "Schedule/Loops/Reuse.h"
#include "Schedule/Loops/Rewrites.h"
#include "Schedule/Loops/Scan.h"
#include "Schedule/Loops/Shape.h"
#include "Schedule/Loops/Sorts.h"
#include "Schedule/Loops/TimeSteps.h"
#include "Schedule/Loops/Watch.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Ways are compared with every unknown size at each of these.
constexpr double UsualSize = 1500, HugeSize = 1e6;
/// A way must be this much faster to displace a simpler one.
constexpr double Margin = 1.1;
/// And this much at one size for the launch to be given the choice.
constexpr double VersionMargin = 2;
constexpr size_t MaxFused = 4;
/// Past so many loops weighed, the rest take the first way that is legal.
constexpr unsigned MaxWeighings = 400;

const Nest *Outline::kernelAt(const Stmt &S) const {
  const auto *Labelled = S.as<Block>();
  auto It = Labelled ? Kernels.find(Labelled->Label) : Kernels.end();
  return It == Kernels.end() ? nullptr : &It->second;
}

void Outline::append(Outline More) {
  ir::append(Stmts, More.Stmts);
  Kernels.merge(More.Kernels);
  Estimate = Estimate + More.Estimate;
  addTests(Needed, More.Needed);
  Proved |= More.Proved;
}

static double timeOf(const Outline &Way, double Size = UsualSize) {
  return evaluate(Way.Estimate.Time, Size);
}

static const Nest *fusableKernel(const Outline &Way) {
  const Nest *N = Way.Stmts.size() == 1 ? Way.kernelAt(Way.Stmts[0]) : nullptr;
  return N && N->Sorts == SortOrder::None ? N : nullptr;
}

static bool readsRows(const Stmt &S) {
  return llvm::any_of(exprsOf(S), [](const ExprRef &E) {
    return anyNode(E, [](const Expr &N) {
      return N.Memory && N.Memory->Kind == Storage::Rows;
    });
  });
}

namespace {

class Outliner {
public:
  explicit Outliner(Planner &P) : P(P) {}

  /// With \p Whole, loops are not cut: they are pieces already.
  Outline list(Stmts List, const Site &At, bool Whole = false) {
    Outline Result, Pending;
    Body Plain;
    auto Flush = [&] {
      Result.append(std::exchange(Pending, {}));
      Result.append(serial(std::exchange(Plain, {}), At));
    };
    for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
      Outline Next = contains<For>(S) || contains<While>(S)
                         ? stmt(S, Here, Whole)
                         : Outline();
      if (Next.Kernels.empty()) {
        Plain.push_back(S);
        continue;
      }
      if (Plain.empty() && fuse(Pending, Next, Here))
        continue;
      Flush();
      Pending = std::move(Next);
    }
    Flush();
    return Result;
  }

private:
  Outline serial(Body List, const Site &At) {
    Cost Estimate = costOfSerial(P, List, At.Around);
    return {.Stmts = std::move(List), .Estimate = Estimate};
  }

  Outline kernel(Nest N) {
    unsigned Label = P.R.Names.makeLabel();
    Outline Way = {.Stmts = {{Block{Label, N.Source}, N.Source.front().Where}},
                   .Estimate = costOfKernel(P, N),
                   .Needed = N.Needed,
                   .Proved = N.Proved};
    Way.Kernels.emplace(Label, std::move(N));
    return Way;
  }

  /// \p N with a work-item at each point, or a work-group if that is faster.
  std::optional<Outline> mapped(Nest N) {
    N.InRegisters =
        promoteElements(P, N.Point, N.AtPoint.Around, N.Needed, true);
    if (!N.Updates.empty() && llvm::any_of(N.InRegisters, [&](auto *A) {
          return N.Updates.count(A);
        }))
      return std::nullopt;
    bool Tiles = findReuse(N).has_value();
    N.Proved |= Tiles || llvm::any_of(N.InRegisters, [](auto *A) {
                  return A->Kind != Storage::Private;
                });
    Nest Team = N;
    if (!Tiles && !N.needsOrder() &&
        (N.Band.empty() || !N.Band.back().Hints.Kernel))
      findTeamLoops(P, Team);
    // No estimate sees the long rows that would hold up a lone work-item.
    TeamShape Shape = teamShape(P, Team);
    bool Balances = Shape.Points > 1 && !Shape.Across && hasLengthInData(Team);
    std::vector<Outline> Ways;
    if (!N.Band.empty() && !Balances)
      Ways.push_back(kernel(std::move(N)));
    if (!Team.TeamLoops.empty())
      Ways.push_back(kernel(std::move(Team)));
    if (Ways.empty())
      return std::nullopt;
    return std::move(Ways[best(Ways, UsualSize)]);
  }

  bool fuse(Outline &First, const Outline &Second, const Site &At) {
    const Nest *A = fusableKernel(First), *B = fusableKernel(Second);
    if (!A || !B || A->Band.empty() || A->Band.size() != B->Band.size() ||
        A->Source.size() >= MaxFused || !A->Updates.empty() ||
        !B->Updates.empty() ||
        distance(A->Band[0].Extent, B->Band[0].Extent).value_or(INT32_MAX) > 8)
      return false;
    Body Both = A->Source;
    append(Both, B->Source);
    Nest N = findBand(P, Both, At, false);
    if (N.Band.size() != A->Band.size())
      return false;
    std::optional<Outline> Fused = mapped(std::move(N));
    if (!Fused || timeOf(*Fused) > timeOf(First) + timeOf(Second))
      return false;
    addTests(Fused->Needed, First.Needed);
    addTests(Fused->Needed, Second.Needed);
    First = std::move(*Fused);
    return true;
  }

  /// \p S on the host, around the kernels of its bodies.
  Outline around(const Stmt &S, const Site &At) {
    Outline Way;
    if (readsRows(S))
      return Way;
    Stmt Copy = S;
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(Copy))) {
      Outline Part = list(*Inner, At.into(S, Index));
      *Inner = std::exchange(Part.Stmts, {});
      Way.append(std::move(Part));
    }
    Way.Stmts = {std::move(Copy)};
    Way.Estimate = Way.Estimate * tripsOf(P, S, At.Around);
    return Way;
  }

  /// Lets a GPU run all but the last iterations of \p Way, the host's loop \p
  /// S, two at a time. No estimate sees the loads that their points share.
  void fuseTimeSteps(Outline &Way, const Stmt &S, const Site &At) {
    std::optional<FusedSteps> Steps = fuseSteps(P, S, At);
    if (!Steps)
      return;
    Outline Fused;
    for (const Stmt &Sweep : Steps->Nests)
      Fused.append(kernel(findBand(P, Sweep, At.into(S), false)));
    For &Rest = *Way.Stmts[0].as<For>();
    ExprRef Pairs = select(
        both(call(Type::Bool, builtin::RunsGpuProgram), Steps->Possible),
        maxOf(wide(Rest.End) - wide(Rest.Begin) - 1, i64(0)) / 2, i64(0));
    Rest.Begin = cast(Rest.Begin->Ty, wide(Rest.Begin) + Pairs * 2);
    Fused.Stmts = {{For{P.R.Names.makeVar("pair", Type::I64), i64(0), Pairs,
                        std::move(Fused.Stmts)}}};
    Fused.Estimate = {};
    Remark Note = {RemarkKind::Schedule, S.Where,
                   "On a GPU, two sweeps of the time loop run as one"};
    Fused = resting(std::move(Fused), {}, &Note);
    Fused.append(std::move(Way));
    Way = std::move(Fused);
  }

  static size_t best(const std::vector<Outline> &Ways, double Size) {
    size_t Best = 0;
    for (size_t I = 1; I < Ways.size(); ++I)
      if (timeOf(Ways[I], Size) * Margin < timeOf(Ways[Best], Size))
        Best = I;
    return Best;
  }

  Outline choose(std::vector<Outline> Ways, const Location &Where) {
    llvm::erase_if(Ways,
                   [](const Outline &Way) { return Way.Kernels.empty(); });
    if (Ways.empty())
      return {};
    Outline &Small = Ways[best(Ways, UsualSize)],
            &Large = Ways[best(Ways, HugeSize)];
    if (&Small == &Large ||
        timeOf(Small, HugeSize) <= VersionMargin * timeOf(Large, HugeSize))
      return std::move(Small);
    if (timeOf(Large) < VersionMargin * timeOf(Small))
      return std::move(Large);
    ExprRef IsSmall = lt(Small.Estimate.Time, Large.Estimate.Time);
    Cost Estimate = Cost::choose(IsSmall, Small.Estimate, Large.Estimate);
    for (auto &Entry : Small.Kernels)
      Entry.second.Notes.push_back(
          {RemarkKind::Schedule, Where, "Chosen at launch, for small sizes"});
    Outline Both = {.Stmts = {{If{IsSmall, std::exchange(Small.Stmts, {}),
                                  std::exchange(Large.Stmts, {})},
                               Where}}};
    Both.append(std::move(Small));
    Both.append(std::move(Large));
    Both.Estimate = Estimate;
    return Both;
  }

  static Outline resting(Outline Way, const Tests &Needed,
                         const Remark *Note = nullptr) {
    addTests(Way.Needed, Needed);
    Way.Proved = true;
    if (Note)
      for (auto &Entry : Way.Kernels)
        Entry.second.Notes.push_back(*Note);
    return Way;
  }

  void addPieces(std::vector<Outline> &Ways, const Stmt &S, const Site &At) {
    size_t Count = 1;
    for (bool Deep : {false, true}) {
      Tests Needed;
      Body Pieces = distribute(P, S, At, Deep, Needed);
      if (Pieces.size() > Count)
        Ways.push_back(resting(list(Pieces, At, true), Needed));
      Count = Pieces.size();
    }
  }

  void addRewrites(std::vector<Outline> &Ways, const Stmt &S, const Site &At) {
    Tests Needed;
    Body Promoted = {S};
    if (!promoteElements(P, Promoted, At.Around, Needed, false).empty())
      Ways.push_back(
          resting(list(Promoted, At, true), std::exchange(Needed, {})));
    if (std::optional<Nest> Scan = findScan(P, S, At))
      Ways.push_back(kernel(std::move(*Scan)));
    if (Nest N = findBand(P, S, At, true); !N.Updates.empty())
      if (std::optional<Outline> Way = mapped(std::move(N)))
        Ways.push_back(std::move(*Way));
    for (auto [Rewrite, What] :
         {std::pair(&electWriters,
                    "The last iteration to store to an element is found first"),
          {&findFlagsFirst, "Whether an element will change is found first"},
          {&deferStore, "A store was moved to a nest of its own"},
          {&readFromCopy,
           "Values that are overwritten are read from a copy"}}) {
      Tests Own;
      Remark Note = {RemarkKind::Schedule, S.Where, What};
      if (std::optional<Body> Passes = Rewrite(P, S, At, Own))
        Ways.push_back(resting(list(*Passes, At, true), Own, &Note));
    }
  }

  /// \p List, whose last statement takes no time to speak of.
  Outline ignoringLast(Stmts List, const Site &At) {
    Outline Way =
        list(List.drop_back(),
             List.size() > 1 ? At.ofEach(List)[List.size() - 2] : At, true);
    Way.Stmts.push_back(List.back());
    return Way;
  }

  void addIdioms(std::vector<Outline> &Ways, const Stmt &S, const Site &At) {
    Tests Needed;
    if (std::optional<Body> Scan = carryTotals(P, S, At, Needed))
      Ways.push_back(resting(list(*Scan, At, true), Needed));
    if (std::optional<Body> Levels = splitComplexProduct(P, S, At)) {
      Remark Note = {RemarkKind::Schedule, S.Where,
                     "Complex product made in stretches"};
      Ways.push_back(resting(ignoringLast(*Levels, At), {}, &Note));
    }
    for (auto [Rewrite, What] :
         {std::pair(&testRowStarts,
                    "Rows run in parallel after a test that their starts rise"),
          {&testShifts,
           "Columns run in parallel after a test that no shift is negative"},
          {&expandScalars,
           "Loop cut in two, with its temporaries kept in arrays"}}) {
      Tests Own;
      Remark Note = {RemarkKind::Schedule, S.Where, What};
      if (std::optional<TestedLoop> New = Rewrite(P, S, At, Own))
        Ways.push_back(tested(
            resting(list(New->Parallel, At, true), Own, &Note), *New, S, At));
    }
  }

  /// \p Fast where the test of \p New passes, and else \p S.
  Outline tested(Outline Fast, const TestedLoop &New, const Stmt &S,
                 const Site &At) {
    if (asInt(New.Holds) == 1)
      return Fast;
    Body All = New.Test;
    All.push_back(
        {If{New.Holds, std::exchange(Fast.Stmts, {}), withoutLines({S})}});
    Outline Way = ignoringLast(All, At);
    Way.append(std::move(Fast));
    return Way;
  }

  void addSearch(std::vector<Outline> &Ways, const Stmt &S, const Site &At) {
    std::optional<Body> Ahead = skipAhead(P, S);
    if (!Ahead)
      return;
    Remark Note = {
        RemarkKind::Schedule, S.Where,
        "The first iteration that leaves is searched for in parallel"};
    Outline Way = resting(list(*Ahead, At.into(S), true), {}, &Note);
    append(Way.Stmts, withoutLines({S}));
    // Where no extent is known, the host searches to find it, and gains
    // nothing.
    for (const Array *Memory : arraysUsed(*Ahead))
      if (!Memory->Bytes && !Memory->LikelyBytes)
        Way.Estimate =
            Cost::choose(call(Type::Bool, builtin::IsBounded, {Memory->Base}),
                         Way.Estimate, {});
    Ways.push_back(std::move(Way));
  }

  /// A new sequential loop around parallel ones: on the host, or with \p
  /// AlsoAsTeam in one work-group too.
  void addReordered(std::vector<Outline> &Ways, const Stmt &S, const Site &At,
                    decltype(skew) &Reorder, const char *What,
                    bool AlsoAsTeam) {
    Tests Needed;
    std::optional<Stmt> Steps = Reorder(P, S, At, Needed);
    if (!Steps)
      return;
    // Its reductions meet their operands in the new order.
    Watch Watched(P, S, P.judge(S, At).Scalars.Reductions);
    std::optional<Guard> Around;
    Body Watching = {*Steps};
    Site Here = At;
    if (Watched.hasOperandsToWatch()) {
      Around = trapDoubts(P, Watched, S.Where);
      Watched.instrument(Watching, false);
      Here.Live.set_union(varsRead(Around->After));
    }
    Remark Note = {RemarkKind::Schedule, S.Where, What};
    auto Add = [&](Outline Way) {
      if (Around) {
        Way = resting(std::move(Way), {}, &Around->Note);
        Way.Stmts.insert(Way.Stmts.begin(), Around->Before.begin(),
                         Around->Before.end());
        append(Way.Stmts, Around->After);
      }
      Ways.push_back(resting(std::move(Way), Needed, &Note));
    };
    Add(around(Watching[0], Here));
    if (std::optional<Outline> Team =
            AlsoAsTeam ? mapped(lone(Watching[0], Here)) : std::nullopt)
      Add(std::move(*Team));
  }

  static Nest lone(const Stmt &S, const Site &At) {
    return {.Source = {S}, .At = At, .Point = {S}, .AtPoint = At};
  }

  Outline stmt(const Stmt &S, const Site &At, bool Whole) {
    if (std::optional<Nest> Sort = findSort(P, S, At))
      return kernel(std::move(*Sort));
    std::vector<Outline> Ways;
    // A loop that may be left early is only ever kept around its body.
    const For *Loop = leaves(S) ? nullptr : S.as<For>();
    bool OnHost = Loop && Loop->Hints.Host && isKeptSequential(*Loop);
    bool Thorough = ++Weighings <= MaxWeighings && !OnHost;
    if (Loop && !OnHost) {
      Nest N = findBand(P, S, At, false);
      size_t Depth = N.Band.size();
      bool IsOutermost = Depth && N.Band[0].Counter == Loop->Counter;
      bool Settled =
          IsOutermost && (!contains<For>(N.Point) || findsAllLoops(N));
      if (Depth)
        Ways.push_back(*mapped(std::move(N)));
      if (Settled || (Depth && !Thorough))
        return std::move(Ways[0]);
      if (Thorough && !Whole)
        addPieces(Ways, S, At);
      // A loop that the user has mapped is not left to the host.
      if (IsOutermost &&
          (Loop->Hints.Independent || Loop->Hints.Gang || Depth > 1))
        return choose(std::move(Ways), S.Where);
      if (Thorough && !IsOutermost) {
        addRewrites(Ways, S, At);
        addIdioms(Ways, S, At);
      }
    }
    if (Thorough && S.is<While>() && P.R.Kind != ConstructKind::Serial)
      addSearch(Ways, S, At);
    Ways.push_back(around(S, At));
    if (Loop && Ways.back().Kernels.size() == 2)
      fuseTimeSteps(Ways.back(), S, At);
    bool IsLoop = Loop || S.is<While>() ||
                  (S.is<Block>() && S.as<Block>()->Stmts.size() == 1);
    if (Thorough && IsLoop && !leaves(S)) {
      if (std::optional<Outline> Team = mapped(lone(S, At)))
        Ways.push_back(std::move(*Team));
      if (Loop && !P.judge(S, At).parallel()) {
        addReordered(Ways, S, At, skew, "Loops skewed into a wavefront", true);
        addReordered(Ways, S, At, retime, "Innermost loops moved outermost",
                     false);
      }
    }
    return choose(std::move(Ways), S.Where);
  }

  /// Whether nothing could be gained by cutting the nest.
  static bool findsAllLoops(const Nest &N) {
    return N.Band.size() > 1 && llvm::count_if(N.Point, [](const Stmt &S) {
                                  return contains<For>(S);
                                }) == 1;
  }

  Planner &P;
  unsigned Weighings = 0;
};

} // namespace

Outline outline(Planner &P) {
  Outline Cut = Outliner(P).list(P.R.Stmts, P.top());
  for (const Nest &N : llvm::make_second_range(Cut.Kernels)) {
    P.noteReordered(N.Reductions);
    P.noteReordered(N.Scans);
    for (const auto &Sums : llvm::make_second_range(N.TeamLoops))
      P.noteReordered(Sums);
    for (const Access &A : accessesOf(N.Point))
      if (N.Updates.count(A.memory()) &&
          N.Updates.lookup(A.memory()).rounds(A.Place->Ty))
        P.ReorderedArrays.insert(A.memory());
  }
  return Cut;
}

} // namespace accc::schedule
