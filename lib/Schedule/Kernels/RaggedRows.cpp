//===- RaggedRows.cpp - Sums whose lengths are in the data ----------------===//
//
// A work-group first reads the lengths of its rows, and from their mean gives
// each row 1, 4 or 32 work-items. A few rows may be thousands of times longer
// than the rest. The teams pass those over, and the whole group then takes them
// one by one. One group is still too slow for the hubs of a large graph. So the
// `spread` way lists the longest rows, and two more kernels give stretches of
// them to the whole device, and join those.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/SharedLoops.h"
#include "Schedule/Kernels/TeamPoint.h"
#include "Schedule/Kernels/Unrolling.h"
#include "Schedule/Kernels/Ways.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A row is long if it has this many iterations for each member of its team.
constexpr int64_t LongShare = 64;
/// Rows of this length are spread, where so many rows repay the launches.
constexpr int64_t HubLength = 4096, LeastSpreadRows = 1 << 20;
/// The most iterations in a mean row for teams of 1, and of 4.
constexpr int64_t MostAlone = 8, MostInFours = 48;

namespace {

class RaggedWriter {
public:
  RaggedWriter(ProgramWriter &W, const Nest &N)
      : W(W), Out(W.P.R.Names), All(W, N, contiguousDim(N)),
        Resident(W.Host.let("resident", W.computeUnits() * GroupsPerUnit)) {}

  void write(bool Spreads) {
    if (Spreads) {
      Hubs = W.scratch("hubs", (All.Count + 1) * sizeOf(Type::I32));
      W.Host.add(Store{hubCount(), i32(0)});
    }
    takeRows();
    if (Spreads) {
      All.Sums.allocate(W, Resident);
      takeStretches();
      joinStretches();
    }
  }

private:
  void launch(const ExprRef &Groups) {
    W.launch(All.N.Source.front().Where, Out.take(),
             Grid::line(Groups, GroupItems), GroupItems);
  }

  void takeRows() {
    // Fewer rows for each group, until the groups fill the device thrice.
    constexpr int64_t Warps = GroupItems / Warp;
    ExprRef Fewest = minOf(All.Count / Resident + 1, i64(Warps));
    Rows = W.Host.let(
        "rows",
        cast(Type::I32,
             minOf(maxOf(All.Count / (Resident * (3 * Warps)) * Warps, Fewest),
                   i64(GroupItems))));
    Item = Out.let("item", workItem(Intrinsic::LocalId, 0, Type::I32));
    First = Out.let("first", workItem(Intrinsic::GroupId) * wide(Rows));
    survey();
    Out.when(
        eq(Members, i32(1)), [&] { takeShortRows(1); },
        [&] {
          Out.when(
              eq(Members, i32(4)), [&] { takeShortRows(4); },
              [&] { takeShortRows(Warp); });
        });
    Out.loop("row", i32(0), select(isLong(Longest), Rows, i32(0)),
             [&](const ExprRef &Row) {
               Out.when(
                   both(isLong(lengthOf(Row)), negate(isHub(lengthOf(Row)))),
                   [&] { take(Row, exists(Row), GroupItems); });
               endTurn();
             })
        .Hints.Unroll = 1;
    launch(ceilDiv(All.Count, wide(Rows)));
  }

  /// PoCL would send every work-item the first one's way through a branch that
  /// ends a loop with barriers.
  void endTurn() {
    Out.when(negate(call(Type::Bool, Intrinsic::HasShuffles)),
             [&] { Out.add(Effect{Intrinsic::Barrier}); });
  }

  ExprRef lengthOf(const ExprRef &Row) const {
    return element(Lengths, Type::I32, Row);
  }

  ExprRef exists(const ExprRef &Row) const {
    return both(lt(Row, Rows), lt(First + wide(Row), All.Count));
  }

  ExprRef isLong(const ExprRef &Length) const {
    return le(Members * LongShare, Length);
  }

  ExprRef isHub(const ExprRef &Length) const {
    return Hubs ? le(i32(HubLength), Length) : boolean(false);
  }

  ExprRef hubCount() const { return element(Hubs, Type::I32, i32(0)); }
  ExprRef hub(const ExprRef &Number) const {
    return element(Hubs, Type::I32, Number + 1);
  }

  void survey() {
    Lengths = Out.array("lengths", Storage::Group, Type::I32, GroupItems);
    const Var *Most = Out.variable("longest", i32(0));
    TeamPoint Own(Out, All, First + wide(Item), exists(Item));
    Out.when(Own.Reached, [&] {
      ExprRef Trips = passesBetween(wide(Own.Loop.Begin), wide(Own.Loop.End));
      Out.add(Assign{
          Most, cast(Type::I32, minOf(maxOf(Trips, i64(0)), i64(HubLength)))});
    });
    Out.add(Store{lengthOf(Item), use(Most)});
    Out.when(isHub(use(Most)), [&] {
      ExprRef Number = takeNumber(Out, "hub", hubCount());
      Out.add(Store{hub(Number), cast(Type::I32, First) + Item});
      Out.add(Assign{Most, i32(0)});
    });
    // One long row is not to decide for all the others.
    const Var *Total = Out.variable("total", minOf(use(Most), i32(GroupItems)));
    Accumulators(Out.Names,
                 {{Total, {ReductionOp::Add}}, {Most, {ReductionOp::Max}}})
        .joinGroup(Out, Item, GroupItems);
    Out.add(Effect{Intrinsic::GlobalBarrier});
    // Where the rows are too few for all the teams, larger ones cost nothing.
    auto Suits = [&](int64_t Teams, int64_t Mean) {
      return le(use(Total) * Teams, Rows * minOf(Rows, i32(Teams)) * Mean);
    };
    Members = Out.let(
        "members",
        select(Suits(GroupItems, MostAlone), i32(1),
               select(Suits(GroupItems / 4, MostInFours), i32(4), i32(Warp))));
    Longest = use(Most);
  }

  void takeShortRows(unsigned Each) {
    int64_t Teams = GroupItems / Each;
    Out.loop("turn", i32(0), Each == 1 ? i32(1) : ceilDiv(Rows, i32(Teams)),
             [&](const ExprRef &Turn) {
               ExprRef Row = Out.let("row", Turn * Teams + Item / Each);
               take(Row,
                    Out.let("is_short",
                            both(exists(Row), negate(isLong(lengthOf(Row))))),
                    Each);
               if (Each > 1)
                 endTurn();
             })
        .Hints.Unroll = 1;
  }

  void take(const ExprRef &Row, const ExprRef &Exists, unsigned Each) {
    ExprRef Lane = Out.let("lane", Item % Each);
    TeamPoint Point(Out, All, First + wide(Row), Exists);
    All.Sums.start(Out, eq(Lane, i32(0)));
    Out.when(Point.Reached, [&] { share(Point.Loop, Lane, Each); });
    Point.join(Item, Lane, {Each, GroupItems / Each},
               [&] { Out.append(Point.After); });
  }

  /// A large team takes several iterations at a time, so that their loads are
  /// in flight together. One past the end repeats the last, and is not counted.
  void share(For Loop, const ExprRef &Lane, unsigned Each) {
    int64_t Reads = 0;
    forEachRead(Loop.Stmts, [&](const ExprRef &) { ++Reads; });
    if (Each < Warp || Reads > 4 || anyStmt(Loop.Stmts, isLoop))
      return emitShared(Out, All.N, Loop, All.Sums, Lane, Each);
    int64_t Together = copiesOf(workOf(Loop.Stmts), Each == Warp ? 2 : 8);
    ExprRef End = Out.let("last", wide(Loop.End)),
            Begin = Out.let("first", minOf(wide(Loop.Begin), End));
    All.Sums.stamp(Loop.Stmts, wide(use(Loop.Counter)) - Begin);
    auto Iterate = [&](const ExprRef &At) {
      llvm::SmallVector<ExprRef> Olds;
      for (const Var *V : All.Sums.vars())
        Olds.push_back(Out.let(V->Name + "_old", use(V)));
      Out.define(Loop.Counter, minOf(At, End - 1));
      Out.append(Loop.Stmts);
      for (auto [V, Old] : llvm::zip(All.Sums.vars(), Olds))
        Out.add(Assign{V, select(lt(At, End), use(V), Old)});
    };
    For &Strided = Out.loop("at", Begin + wide(Lane), End, [&](auto &At) {
      Out.unrolled("next", Together, [&](const ExprRef &Next) {
        Iterate(At + wide(Next * Each));
      });
    });
    Strided.Step = i64(Each * Together);
    Strided.Hints.Unroll = 1;
  }

  /// The hubs are listed in any order, but only their number decides this.
  ExprRef countStretches() {
    Item = Out.let("item", workItem(Intrinsic::LocalId, 0, Type::I32));
    return Out.let("stretches",
                   maxOf(Resident / maxOf(wide(hubCount()), i64(1)), i64(1)));
  }

  void takeStretches() {
    ExprRef Stretches = countStretches();
    auto Take = [&](const ExprRef &Job) {
      ExprRef Stretch = Out.let("stretch", Job % Stretches);
      ExprRef Row = Out.let("row", wide(hub(Job / Stretches)));
      TeamPoint Point(Out, All, Row, lt(Row, All.Count));
      All.Sums.start(Out, both(eq(Item, i32(0)), eq(Stretch, i64(0))));
      Out.when(Point.Reached, [&] {
        emitShared(Out, All.N, Point.Loop, All.Sums, Item, GroupItems, Stretch,
                   Stretches);
      });
      Point.join(Item, Item, {GroupItems}, [&] {
        Out.when(
            lt(i64(1), Stretches), [&] { All.Sums.storePartial(Out, Job); },
            [&] { Out.append(Point.After); });
      });
      endTurn();
    };
    Out.loop("job", workItem(Intrinsic::GroupId), wide(hubCount()) * Stretches,
             Take)
        .Step = workItem(Intrinsic::Groups);
    launch(Resident);
  }

  /// A warp for each hub.
  void joinStretches() {
    constexpr int64_t Warps = GroupItems / Warp;
    ExprRef Stretches = countStretches();
    ExprRef Lane = Out.let("lane", Item % Warp);
    ExprRef Number = Out.let("hub", workItem(Intrinsic::GroupId) * Warps +
                                        wide(Item / Warp));
    ExprRef Exists = Out.let(
        "is_cut", both(lt(i64(1), Stretches), lt(Number, wide(hubCount()))));
    TeamPoint Point(Out, All, wide(hub(Number)), Exists);
    All.Sums.start(Out, boolean(false));
    Out.loop("stretch", wide(Lane), select(Exists, Stretches, i64(0)),
             [&](const ExprRef &Each) {
               All.Sums.mergePartial(Out, Number * Stretches + Each);
             })
        .Step = i64(Warp);
    Point.join(Item, Lane, {Warp, Warps}, [&] { Out.append(Point.After); });
    launch(ceilDiv(Resident, i64(2 * Warps)));
  }

  ProgramWriter &W;
  Builder Out;
  TeamPoints All;
  /// The groups that the device runs at once.
  ExprRef Resident;
  /// Their number, and then their points; or null.
  const Array *Hubs = nullptr;
  /// Of a group: how many rows it has, as an I32, and the first one's number.
  ExprRef Rows, First;
  ExprRef Item, Members, Longest;
  const Array *Lengths = nullptr;
};

} // namespace

void addRaggedWays(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                   std::vector<Way> &Ways) {
  Ways.push_back(
      {"spread", lt(pointsOf(N), i64(INT32_MAX)),
       le(i64(LeastSpreadRows), pointsOf(N)),
       [&W, &N](const ExprRef &) { RaggedWriter(W, N).write(true); }});
  Ways.push_back(
      plainWay("teams", [&W, &N] { RaggedWriter(W, N).write(false); }));
  Said.Notes[N.TeamLoops.begin()->first].push_back(msg::LongRows());
}

} // namespace accc::schedule
