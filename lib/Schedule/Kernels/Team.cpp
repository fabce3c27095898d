//===- Team.cpp - A work-group for each point -----------------------------===//
//
// All members run the point's control flow, on equal copies of its variables.
// They share the iterations of the team's loops. Other writes to memory are
// left to the first member, between barriers.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "IR/Messages.h"
#include "Schedule/Kernels/Accumulators.h"
#include "Schedule/Kernels/Flat.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/SharedLoops.h"
#include "Schedule/Loops/Shape.h"
#include "Schedule/Loops/TeamLevels.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

namespace {

class TeamWriter {
public:
  TeamWriter(ProgramWriter &W, const Nest &N, unsigned Members)
      : W(W), N(N), Out(W.P.R.Names), Items(std::min(Members, W.Limits.Items)),
        Lane(Out.let("lane", workItem(Intrinsic::LocalId, 0, Type::I32))),
        Group(workItem(Intrinsic::GroupId)) {}

  void write(NestRemarks &Said) {
    Body Point = N.Point;
    placeArrays(Point);
    std::vector<ExprRef> Extents = extentsOf(W, N);
    Accumulators Sums(Out.Names, N.Reductions, N.Repair);
    ExprRef Points = productOf(Extents);
    ExprRef Groups = minOf(Points, i64(MostStridingGroups));
    if (!Sums.empty())
      Groups = minOf(Groups,
                     W.computeUnits() * (GroupsPerUnit * GroupItems / Items));
    if (ExprRef Owners = OfTeams.maxOwners())
      Groups = minOf(Groups, Owners);
    if (ExprRef Owners = OfMembers.maxOwners())
      Groups = minOf(Groups, maxOf(Owners / Items, i64(1)));
    Groups = W.Host.let("groups", Groups);
    OfTeams.allocate(W, Groups);
    OfMembers.allocate(W, Groups * Items);
    Sums.allocate(W, Groups);

    Sums.start(Out, eq(Group, i64(0)));
    Body Shared = Out.nested([&] { list(Point, N.AtPoint.Live); });
    if (N.Band.empty()) {
      Out.append(Shared);
      // No member may still be reading a cell's old value.
      barrier();
      asLeader([&] {
        W.storeCells(Out, outputsOf(N.Source, N.At.Live).getArrayRef());
      });
    } else {
      Out.loop("point", Group, Points,
               [&](const ExprRef &Index) {
                 emitPoint(Out, N.Band, splitIndex(Index, Extents), Shared);
               })
          .Step = workItem(Intrinsic::Groups);
      if (!Sums.empty())
        asLeader([&] { Sums.storePartial(Out, Group); });
    }
    const Location &Where = N.Source.front().Where;
    W.launch(Where, Out.take(), Grid::line(Groups, Items), Items);
    Sums.finish(W, Where, Groups, W.Limits.Items);

    for (const Dim &D : N.Band)
      Said.set(D, msg::Parallel());
    for (const auto &Entry : N.TeamLoops)
      Said.Clauses[Entry.first] = msg::Vector(Items);
    for (const Var *Counter : innerLevelsOf(N))
      Said.Clauses[Counter] = msg::Vector(Items);
  }

private:
  /// Arrays of a shared loop's body are each member's; others are the team's.
  void placeArrays(Body &Point) {
    ArraySet Members;
    replaceStmts(Point, [&](Stmt &S) {
      if (N.isTeamLoop(S)) {
        OfMembers.take(W, S.as<For>()->Stmts, GpuPrivateBytes,
                       Group * Items + wide(Lane));
        Members.set_union(arraysDeclared(S));
      }
      return Body{std::move(S)};
    });
    int64_t Room = W.Limits.LocalBytes / 3;
    for (const Array *Memory : arraysDeclared(Point)) {
      if (Members.contains(Memory))
        continue;
      int64_t Bytes = asInt(Memory->Bytes).value_or(INT64_MAX);
      if (Bytes > Room) {
        OfTeams.move(W, Point, Memory, Group);
        continue;
      }
      Room -= Bytes;
      undeclare(Point, Memory);
      redirect(Point, Memory,
               Out.array(Memory->Name, Storage::Group, Type::U8, Bytes),
               i64(0));
    }
  }

  void barrier() {
    if (!Out.endsWith(Intrinsic::GlobalBarrier))
      Out.add(Effect{Intrinsic::GlobalBarrier});
  }

  void asLeader(llvm::function_ref<void()> Inside) {
    Out.when(eq(Lane, i32(0)), Inside);
  }

  void alone(Stmts Run, const VarSet &Live) {
    Body Inner;
    for (const Stmt &S : Run)
      S.is<Declare>() ? Out.append(S) : Inner.push_back(S);
    VarSet Results = outputsOf(Inner, Live);
    std::vector<ExprRef> Notices;
    for (const Var *V : Results)
      Notices.push_back(
          element(Out.array(V->Name + "_shared", Storage::Group, V->Ty, 1),
                  V->Ty, i32(0)));
    barrier();
    asLeader([&] {
      Out.append(Inner);
      for (auto [V, Notice] : llvm::zip(Results, Notices))
        Out.add(Store{Notice, use(V)});
    });
    barrier();
    for (auto [V, Notice] : llvm::zip(Results, Notices))
      Out.add(Assign{V, Notice});
  }

  void share(const Stmt &S) {
    For Loop = *S.as<For>();
    Accumulators Sums(Out.Names, N.TeamLoops.at(Loop.Counter));
    bool Writes = hasEffects(Loop.Stmts);
    // The members must agree on bounds that the loop goes on to overwrite.
    for (ExprRef *Bound : {&Loop.Begin, &Loop.End})
      if (Writes && readsMemory(*Bound))
        *Bound = Out.let("bound", *Bound);
    if (Writes)
      barrier();
    Sums.start(Out, eq(Lane, i32(0)));
    emitShared(Out, N, Loop, Sums, Lane, Items);
    if (Writes)
      barrier();
    Sums.joinGroup(Out, Lane, Items);
  }

  void control(const Stmt &S, const VarSet &Live) {
    Stmt Copy = S;
    // The members must agree on bounds that the body goes on to overwrite.
    if (auto *Loop = Copy.as<For>(); Loop && readsMemory(Loop->End))
      Loop->End = Out.let("last", Loop->End);
    for (Body *Inner : bodiesOf(Copy))
      *Inner = Out.nested([&] { list(*Inner, liveInside(S, Live)); });
    Out.append(Copy);
  }

  void list(Stmts List, const VarSet &Live) {
    std::vector<VarSet> After = liveAfterEach(List, Live);
    auto IsPlain = [&](const Stmt &S) {
      return !leaves(S) &&
             !anyStmt(S, [&](const Stmt &Part) { return N.isTeamLoop(Part); });
    };
    for (size_t I = 0; I < List.size(); ++I) {
      const Stmt &S = List[I];
      if (N.isTeamLoop(S)) {
        share(S);
      } else if (!IsPlain(S)) {
        control(S, After[I]);
      } else if (!hasEffects(S)) {
        Out.append(S);
      } else {
        size_t First = I;
        for (size_t Next = I + 1; Next < List.size() && IsPlain(List[Next]);
             ++Next)
          if (hasEffects(List[Next]))
            I = Next;
        alone(List.slice(First, I - First + 1), After[I]);
      }
    }
  }

  ProgramWriter &W;
  const Nest &N;
  Builder Out;
  unsigned Items;
  ExprRef Lane, Group;
  Slices OfTeams, OfMembers;
};

} // namespace

/// A team with more members than its loops have work for is slow. With enough
/// points, one work-item does better on short loops, and on columns.
static void addNarrowerWays(ProgramWriter &W, const Nest &N, unsigned Usual,
                            std::vector<Way> &Ways) {
  constexpr int64_t ShortTrips = 48, WarpTrips = 1024;
  ExprRef Trips = teamTrips(W.P, N), Points = pointsOf(N);
  ExprRef IsMany = le(residentItems(W) / 16, Points);
  ExprRef Alone = both(IsMany, le(Trips, i64(ShortTrips)));
  if (walksColumns(N))
    Alone = either(Alone, le(residentItems(W) / 4, Points));
  if (asInt(Alone) != 0 && !N.needsOrder()) {
    NestRemarks Unreported;
    Nest Flat = N;
    Flat.TeamLoops.clear();
    addWalkWays(W, Flat, Unreported, Ways);
    llvm::erase_if(Ways,
                   [](const Way &Each) { return Each.Name == "long-walks"; });
    Ways.push_back(flatWay(W, N, "points", Flat, Grain::Point));
    for (Way &Each : Ways) {
      Each.Preferred = both(Each.Preferred, Alone);
      Each.Sizes.clear();
    }
  }
  ExprRef IsShort =
      both(le(Trips, i64(WarpTrips)),
           either(le(Trips, i64(2 * Warp)), le(W.computeUnits() * 16, Points)));
  if (Usual > 2 * Warp && asInt(IsShort) != 0)
    Ways.push_back({"warp", boolean(true), IsShort, [&W, &N](const ExprRef &) {
                      NestRemarks Unreported;
                      TeamWriter(W, N, Warp).write(Unreported);
                    }});
}

void addTeamWay(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                std::vector<Way> &Ways) {
  unsigned Usual = teamShape(W.P, N).Members;
  if (!N.Band.empty() && !W.writesSpare() && !hasLengthInData(N))
    addNarrowerWays(W, N, Usual, Ways);
  Ways.push_back(
      plainWay("team", [&, Usual] { TeamWriter(W, N, Usual).write(Said); }));
}

} // namespace accc::schedule
