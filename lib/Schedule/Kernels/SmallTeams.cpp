//===- SmallTeams.cpp - A few work-items for each point -------------------===//
//
// For sums along rows and down columns.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Schedule/Kernels/Flat.h"
#include "Schedule/Kernels/Jam.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/SharedLoops.h"
#include "Schedule/Kernels/TeamPoint.h"
#include "Schedule/Kernels/Ways.h"
#include "Schedule/Loops/Shape.h"
#include "Schedule/Loops/TeamLevels.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The fewest iterations for a member that repay a second launch.
constexpr int64_t MinShare = 64;
constexpr int64_t MaxStretches = 4096;
constexpr int64_t MostInWindow = 64;

namespace {

class TeamsWriter {
public:
  /// \p X is the dimension that runs fastest.
  TeamsWriter(ProgramWriter &W, const Nest &N, size_t X, TeamShape Shape)
      : W(W), Shape(Shape), Out(W.P.R.Names), All(W, N, X), Points(All.Count),
        Sums(All.Sums) {}

  /// Where the points are too few to fill the device, several work-groups take
  /// a stretch of each loop of \p Trips iterations. A second kernel joins them.
  void write(const ExprRef &Trips) {
    ExprRef Stretches = i64(1);
    if (Shape.Across || Shape.Members > Warp) {
      ExprRef Most = Trips / (Shape.Members * MinShare);
      if (asInt(Most).value_or(2) >= 2)
        Stretches = W.Host.let(
            "stretches", maxOf(minOf(minOf(Most, i64(MaxStretches)),
                                     residentItems(W) * 4 /
                                         maxOf(Points * Shape.Members, i64(1))),
                               i64(1)));
    }
    ExprRef IsCut = lt(i64(1), Stretches);
    if (!asInt(IsCut))
      Sums.allocate(W, select(IsCut, Points * Stretches, i64(0)));
    ExprRef Stretch = asInt(IsCut) ? i64(0) : workItem(Intrinsic::GroupId, 1);
    kernel(
        Stretches,
        [&](const TeamPoint &Point) {
          Sums.start(Out, both(eq(Lane, i32(0)), eq(Stretch, i64(0))));
          Out.when(Point.Reached, [&] {
            emitShared(Out, All.N, Point.Loop, Sums, Lane, Shape.Members,
                       Stretch, Stretches);
          });
        },
        IsCut);
    W.Host.when(IsCut, [&] {
      kernel(
          i64(1),
          [&](const TeamPoint &) {
            Sums.start(Out, boolean(false));
            Out.loop("stretch", wide(Lane),
                     select(lt(Index, Points), Stretches, i64(0)),
                     [&](const ExprRef &Each) {
                       Sums.mergePartial(Out, Each * Points + Index);
                     })
                .Step = i64(Shape.Members);
          },
          boolean(false));
    });
  }

private:
  /// \p Sum stands in the loop's place. If \p IsCut, its result is partial.
  void kernel(const ExprRef &Stretches,
              llvm::function_ref<void(const TeamPoint &)> Sum,
              const ExprRef &IsCut) {
    ExprRef Item = Out.let("item", workItem(Intrinsic::LocalId, 0, Type::I32));
    Lane = Out.let("lane",
                   Shape.Across ? Item / Shape.Points : Item % Shape.Members);
    Index = Out.let("point", workItem(Intrinsic::GroupId) * Shape.Points +
                                 wide(Shape.Across ? Item % Shape.Points
                                                   : Item / Shape.Members));
    TeamPoint Point(Out, All, Index, lt(Index, Points));
    Sum(Point);
    Point.join(Item, Lane, Shape, [&] {
      Out.when(
          IsCut,
          [&] {
            Sums.storePartial(Out,
                              workItem(Intrinsic::GroupId, 1) * Points + Index);
          },
          [&] { Out.append(Point.After); });
    });
    Grid Groups = Grid::line(ceilDiv(Points, i64(Shape.Points)), GroupItems);
    Groups.Groups[1] = Stretches;
    W.launch(All.N.Source.front().Where, Out.take(), Groups, GroupItems);
  }

  ProgramWriter &W;
  TeamShape Shape;
  Builder Out;
  TeamPoints All;
  ExprRef Points, Lane, Index;
  Accumulators &Sums;
};

} // namespace

void writeTeamSums(ProgramWriter &W, const Nest &N, TeamShape Shape) {
  TeamsWriter(W, N, N.Band.size() - 1, Shape).write(i64(0));
}

void addSumWays(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                std::vector<Way> &Ways) {
  TeamShape Usual = teamShape(W.P, N);
  size_t X = contiguousDim(N);
  ExprRef Trips = teamTrips(W.P, N);
  auto Add = [&](const char *Name, const Nest &Each, TeamShape Shape,
                 const ExprRef &Preferred) {
    Ways.push_back(
        {Name, boolean(true), Preferred, [&W, Each, X, Shape, Trips](auto &) {
           TeamsWriter(W, Each, X, Shape).write(Trips);
         }});
  };
  auto Teams = [](unsigned Members) {
    return TeamShape{Members, GroupItems / Members};
  };
  // More members are faster while each has work, or the device has room.
  auto Suits = [&](int64_t Members) {
    return either(le(i64(8 * Members), Trips),
                  both(le(i64(Members), Trips * 2),
                       le(pointsOf(N) * Members, residentItems(W))));
  };
  // A small window does not repay finding each member's place in it.
  VarSet InnerLevels = innerLevelsOf(N);
  if (!InnerLevels.empty() && !hasLengthInData(N)) {
    Nest Flat = N;
    Flat.TeamLoops.clear();
    Ways.push_back(flatWay(W, N, "points", Flat, Grain::Point));
    Ways.back().Preferred = both(le(Trips, i64(MostInWindow)),
                                 le(residentItems(W) / 16, pointsOf(N)));
    Ways.back().Sizes.clear();
  }
  if (!Usual.Across && Usual.Members < Warp && hasLengthInData(N)) {
    addRaggedWays(W, N, Said, Ways);
  } else if (Usual.Across || Usual.Members < Warp) {
    // A warp's whole cache line pays once the stretches fill the device.
    if (Usual.Across)
      Add("lines", N, {GroupItems / Warp, Warp, true},
          both(le(i64(Warp), N.Band[X].Extent),
               le(residentItems(W) * MinShare, pointsOf(N) * Trips)));
    Add("teams", N, Usual, boolean(true));
  } else {
    if (std::optional<Nest> Joint =
            Usual.Members > Warp ? jamPoints(W, N, X) : std::nullopt) {
      Add("jammed", *Joint, Teams(2 * Warp),
          both(Suits(2 * Warp), le(W.computeUnits() * 8, pointsOf(N))));
      Said.note(N.Band[X], msg::SharedReads(JammedPoints));
    }
    if (Usual.Members > Warp)
      Add("groups", N, Teams(GroupItems), Suits(GroupItems));
    Add("warps", N, Teams(Warp), either(Suits(Warp), le(i64(64), Trips)));
    Add("teams", N, Teams(4), boolean(true));
    Said.Notes[N.TeamLoops.begin()->first].push_back(msg::ShortSums());
  }

  for (const Dim &D : N.Band)
    Said.set(D, msg::Parallel());
  if (Usual.Points > 1)
    Said.set(N.Band[X], msg::ParallelVector(Usual.Points));
  Said.Clauses[N.TeamLoops.begin()->first] = msg::Vector(Usual.Members);
  for (const Var *Counter : InnerLevels)
    Said.Clauses[Counter] = msg::Vector(Usual.Members);
}

} // namespace accc::schedule
