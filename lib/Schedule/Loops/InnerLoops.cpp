//===- InnerLoops.cpp - Loops of a point that deserve a kernel ------------===//

#include "Schedule/Loops/InnerLoops.h"

#include "Analysis/Liveness.h"
#include "Schedule/Builder.h"
#include "Schedule/Loops/Contraction.h"
#include "Schedule/Loops/TeamLevels.h"

#include "llvm/ADT/SetOperations.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Each costs several kernels.
constexpr size_t MaxCuts = 4;

namespace {

class Cutter {
public:
  Cutter(Planner &P, const Nest &N) : P(P), N(N) {}

  std::vector<PointStage> aroundProducts() {
    for (auto [S, Here] : llvm::zip(N.Point, N.AtPoint.ofEach(N.Point))) {
      const auto *Loop = S.as<For>();
      bool MayTile = Loop && contains<For>(Loop->Stmts) &&
                     !isKeptSequential(*Loop) && Cuts < MaxCuts;
      if (!MayTile || (!addProduct(S, Here) && !addFeed(S, Here)))
        Pending.push_back(S);
    }
    return finish();
  }

  std::vector<PointStage> aroundTeamLoops() {
    auto IsTeams = [&](const Stmt &S) { return N.isTeamLoop(S); };
    for (auto [S, Here] : llvm::zip(N.Point, N.AtPoint.ofEach(N.Point))) {
      if (!IsTeams(S) || Cuts == MaxCuts) {
        Pending.push_back(S);
      } else if (std::optional<Nest> Wider = widened(S, Here)) {
        addWider(S, std::move(*Wider));
      } else {
        if (anyStmt(Pending, IsTeams))
          cut();
        Pending.push_back(S);
      }
    }
    if (!N.Reductions.empty() && Cuts < MaxCuts)
      cutAheadOfJoins();
    return finish();
  }

private:
  void cut() {
    Stages.push_back({std::exchange(Pending, {})});
    ++Cuts;
  }

  /// A team loop is cut into stretches only in a kernel without the band's
  /// reductions.
  void cutAheadOfJoins() {
    auto Joins = llvm::find_if(Pending, [&](const Stmt &S) {
      VarSet Used = varsUsed(S);
      return llvm::any_of(N.Reductions, [&](const Reduction &R) {
        return Used.contains(R.Variable);
      });
    });
    if (std::none_of(Pending.begin(), Joins,
                     [&](const Stmt &S) { return N.isTeamLoop(S); }))
      return;
    Body Rest(Joins, Pending.end());
    Pending.erase(Joins, Pending.end());
    cut();
    Pending = std::move(Rest);
  }

  std::vector<PointStage> finish() {
    if (!Cuts)
      return {};
    cut();
    Stages.insert(Stages.begin(), {std::move(Declarations)});
    return std::move(Stages);
  }

  std::optional<Nest> widened(const Stmt &S, const Position &At) const {
    // Only memory carries values from one stage to the next.
    if (!outputsOf(S, At.Live).empty())
      return std::nullopt;
    Nest Inner = {.Source = {S}, .At = N.At, .Band = N.Band, .Point = {S}};
    Inner.AtPoint = At;
    growBand(P, Inner, false);
    auto IsKnown = [&](const Dim &D) {
      return !mentions(D.Begin, Own) && !mentions(D.End, Own);
    };
    if (Inner.Band.size() == N.Band.size() ||
        !llvm::all_of(Inner.Band, IsKnown))
      return std::nullopt;
    Inner.AtPoint.Given.Homes.insert_range(promoteElements(
        P, Inner.Point, Inner.AtPoint.Around, Inner.Owed.Tests, true));
    return Inner;
  }

  void addWider(const Stmt &S, Nest Wider) {
    // Statements that only prepare for later ones need no kernel of their own.
    if (hasEffects(Pending) ||
        llvm::set_intersects(varsWritten(Pending), varsUsed(S)) ||
        llvm::set_intersects(varsUsed(Pending), varsWritten(S)) ||
        llvm::set_intersects(arraysUsed(Pending), arraysWritten(S)))
      Stages.push_back({std::exchange(Pending, {})});
    Stages.push_back({{S}, std::move(Wider)});
    ++Cuts;
  }

  /// \p Inner as it will be once the point's own data has a row for each point.
  Nest expandedForTest(Nest Inner) const {
    ExprRef Row = i64(0), Pitch = use(P.Known.makeCounter());
    for (const Dim &D : N.Band)
      Row = (Row + wide(use(D.Counter))) * Pitch;
    Substitution Places;
    for (const Var *V : exposedIn(Inner.Point))
      if (Own.contains(V))
        Places[V] =
            load(V->Ty, P.R.Names.makeArray(V->Name, Storage::Scratch), Row);
    substitute(Inner.Point, Places);
    for (const Array *Memory : arraysUsed(Inner.Point))
      if (OwnArrays.contains(Memory))
        redirect(Inner.Point, Memory,
                 P.R.Names.makeArray(Memory->Name, Storage::Scratch), Row);
    return Inner;
  }

  bool addProduct(const Stmt &S, const Position &At) {
    std::optional<Nest> Wider = widened(S, At);
    if (!Wider || !findContraction(P, expandedForTest(*Wider)))
      return false;
    addWider(S, std::move(*Wider));
    return true;
  }

  /// Cuts \p S after its inner loop, if that feeds what keeps \p S in order.
  bool addFeed(const Stmt &S, const Position &At) {
    const For &Loop = *S.as<For>();
    Stmts All = Loop.Stmts;
    size_t Cut =
        1 + All.take_until([](const Stmt &Part) { return contains<For>(Part); })
                .size();
    For Feed = {Loop.Counter, Loop.Begin, Loop.End, All.take_front(Cut).vec()};
    Body Rest = All.drop_front(Cut).vec();
    Knowledge::Scope Early(Feed.Stmts), Whole(All);
    ExprRef Trips = passesBetween(wide(Loop.Begin), wide(Loop.End));
    for (const Dim &D : llvm::reverse(N.Band))
      if (Trips && mentions(Trips, D.Counter))
        Trips = extreme(tripsBetween(Loop.Begin, Loop.End),
                        {D.Counter, D.Begin, D.End}, true);
    if (!Trips || !P.Known.isFixed(Trips) || Rest.empty() || leaves(All) ||
        hasEffects(Feed.Stmts) || !arraysDeclared(Feed.Stmts).empty() ||
        Whole.changes(Loop.Begin) || Whole.changes(Loop.End) ||
        llvm::set_intersects(exposedIn(Feed.Stmts), Whole.Vars) ||
        llvm::set_intersects(arraysUsed(Feed.Stmts), Whole.Arrays) ||
        llvm::set_intersects(Early.Vars, At.Live))
      return false;

    Builder Arrays(P.R.Names), Reads(P.R.Names);
    VarSet Needed = exposedIn(Rest);
    for (const Var *V : Early.Vars) {
      Reads.add(Declare{V});
      if (!Needed.contains(V))
        continue;
      Array *Values = P.R.Names.makeArray(V->Name, Storage::Private);
      Values->ElementBytes = sizeOf(V->Ty);
      Values->Bytes = maxOf(Trips, i64(0)) * sizeOf(V->Ty);
      Arrays.add(Declare{nullptr, Values});
      OwnArrays.insert(Values);
      ExprRef Place =
          element(Values, V->Ty, wide(use(Loop.Counter)) - wide(Loop.Begin));
      Feed.Stmts.push_back({Store{Place, use(V)}});
      Reads.add(Assign{V, Place});
    }
    renewVars(Feed.Stmts, Early.Vars, P.R.Names);
    if (!addProduct({std::move(Feed), S.Where}, At))
      return false;
    append(Declarations, Arrays.take());
    Reads.append(Rest);
    Pending.push_back(S);
    Pending.back().as<For>()->Stmts = Reads.take();
    return true;
  }

  Planner &P;
  const Nest &N;
  VarSet Own = Knowledge::Scope(N.Point).Vars;
  ArraySet OwnArrays = arraysDeclared(N.Point);
  std::vector<PointStage> Stages;
  Body Declarations, Pending;
  size_t Cuts = 0;
};

} // namespace

static bool mayCut(const Nest &N) {
  return !N.Band.empty() && contains<For>(N.Point) && N.Scans.empty() &&
         !N.needsOrder() && !N.Band.back().Hints.Kernel &&
         !contains<Trap>(N.Point) && !contains<Effect>(N.Point) &&
         !contains<Atomic>(Stmts(N.Point).drop_back()) &&
         llvm::all_of(N.Band, [&](const Dim &D) {
           return N.isRectangular(D) && !readsMemory(D.Begin) &&
                  !readsMemory(D.End);
         });
}

std::vector<PointStage> cutAroundProducts(Planner &P, const Nest &N) {
  return mayCut(N) ? Cutter(P, N).aroundProducts() : std::vector<PointStage>();
}

std::vector<PointStage> cutAroundTeamLoops(Planner &P, const Nest &N) {
  bool IsHeavy = N.TeamLoops.size() > 1 || !innerLevelsOf(N).empty();
  return mayCut(N) && IsHeavy ? Cutter(P, N).aroundTeamLoops()
                              : std::vector<PointStage>();
}

} // namespace accc::schedule
