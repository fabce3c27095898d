//===- Scan.cpp - Running totals in two passes ----------------------------===//
//
// Each group has a stretch of the loop. The first pass finds what the stretch
// adds to the running values. The second starts from the sum of the stretches
// before it, and runs the loop's whole body.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Slice.h"
#include "Schedule/Kernels/Accumulators.h"
#include "Schedule/Kernels/Kernels.h"

#include <bit>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The iterations in a row that one work-item of a GPU takes.
constexpr int64_t Run = 8;

namespace {

class ScanWriter {
public:
  ScanWriter(ProgramWriter &W, const Nest &N, unsigned Items)
      : W(W), N(N), Items(Items), Out(W.P.R.Names), Running(Out.Names, N.Scans),
        Sums(Out.Names, N.Reductions), Count(extentsOf(W, N.Band)[0]),
        Increments(sliceFor(
            N.Point, VarSet(Running.vars().begin(), Running.vars().end()))),
        Point(N.Point) {}

  void write() {
    ExprRef Tile = i64(Items * Run);
    Length = W.Host.let(
        "stretch",
        maxOf(ceilDiv(ceilDiv(Count, Tile), W.computeUnits() * GroupsPerUnit),
              i64(1)) *
            Tile);
    ExprRef Groups = W.Host.let("groups", ceilDiv(Count, Length));
    Running.allocate(W, Groups);
    Sums.allocate(W, Groups);
    const Location &Where = N.Source.front().Where;
    firstPass();
    W.launch(Where, Out.take(), Grid::line(Groups, Items), Items);
    secondPass();
    W.launch(Where, Out.take(), Grid::line(Groups, Items), Items);
    Running.finish(W, Where, Groups, Items);
    Sums.finish(W, Where, Groups, Items);
  }

private:
  void locate() {
    Lane = Items == 1
               ? i32(0)
               : Out.let("lane", workItem(builtin::LocalId, 0, Type::I32));
    Group = Out.let("group", workItem(builtin::GroupId));
    From = Out.let("from", Group * Length);
    To = Out.let("to", minOf(From + Length, Count));
  }

  For &iterate(const ExprRef &Begin, const ExprRef &End, Stmts Inside) {
    return Out.loop("at", Begin, End, [&](const ExprRef &At) {
      emitPoint(Out, N.Band, At, Inside);
    });
  }

  void publish(const Accumulators &Results) {
    Results.joinGroup(Out, Lane, Items);
    if (!Results.empty())
      Out.when(eq(Lane, i32(0)), [&] { Results.storePartial(Out, Group); });
  }

  ExprRef isFirst() const { return both(eq(Group, i64(0)), eq(Lane, i32(0))); }

  void firstPass() {
    locate();
    Running.start(Out, isFirst());
    For &Loop = iterate(From + wide(Lane), To, Increments);
    Loop.Step = i64(Items);
    Loop.Hints.Unroll = 4;
    publish(Running);
  }

  void secondPass() {
    locate();
    Out.when(lt(i64(0), Group), [&] { Running.gather(Out, Group, Items); });
    Sums.start(Out, isFirst());
    Sums.stamp(Point, orderIn(N.Band, Count));
    if (Items == 1)
      iterate(From, To, Point);
    else
      Out.loop("tile", From, To, [&](const ExprRef &Tile) { tile(Tile); })
          .Step = i64(Items * Run);
    publish(Sums);
  }

  /// On entry and on exit, every work-item has the values before the next tile.
  void tile(const ExprRef &Tile) {
    std::vector<const Array *> Lines;
    std::vector<ExprRef> Before;
    for (const Var *V : Running.vars()) {
      Lines.push_back(
          Out.array(V->Name + "_line", Storage::Group, V->Ty, Items));
      Before.push_back(Out.let(V->Name + "_before", use(V)));
    }
    auto Each = [&](auto Make) {
      for (auto [I, Scan] : llvm::enumerate(N.Scans))
        Make(
            Scan,
            [&, I = I](const ExprRef &At) {
              return element(Lines[I], Before[I]->Ty, At);
            },
            Before[I]);
    };
    auto Publish = [&] {
      Each([&](auto &Scan, auto Line, auto &) {
        Out.add(Store{Line(Lane), use(Scan.Variable)});
      });
      Out.add(Effect{builtin::Barrier});
    };
    ExprRef Mine = Out.let("mine", Tile + wide(Lane) * Run);
    auto RunOf = [&](Stmts Inside) {
      Out.unrolled("next", Run, [&](const ExprRef &Next) {
        ExprRef At = Mine + wide(Next);
        Out.when(lt(At, To), [&] { emitPoint(Out, N.Band, At, Inside); });
      });
    };
    Running.start(Out, eq(Lane, i32(0)));
    RunOf(Increments);
    Publish();
    Out.loop("level", i32(0), i32(std::countr_zero(Items)),
             [&](const ExprRef &Level) {
               ExprRef Back = Out.let("back", binary(Op::Shl, i32(1), Level));
               Out.when(le(Back, Lane), [&] {
                 Each([&](auto &Scan, auto Line, auto &) {
                   Out.add(Assign{
                       Scan.Variable,
                       Scan.Step.apply(Line(Lane - Back), use(Scan.Variable))});
                 });
               });
               Out.add(Effect{builtin::Barrier});
               Publish();
             });
    Each([&](auto &Scan, auto Line, auto &Start) {
      Out.add(Assign{Scan.Variable,
                     select(eq(Lane, i32(0)), Start, Line(Lane - 1))});
    });
    RunOf(Point);
    Each([&](auto &Scan, auto Line, auto &) {
      Out.add(Assign{Scan.Variable, Line(i32(Items - 1))});
    });
    Out.add(Effect{builtin::Barrier});
  }

  ProgramWriter &W;
  const Nest &N;
  unsigned Items;
  Emitter Out;
  Accumulators Running, Sums;
  ExprRef Count, Length, Lane, Group, From, To;
  Body Increments, Point;
};

} // namespace

void writeScan(ProgramWriter &W, const Nest &N, unsigned Items, Mapping &Map) {
  ScanWriter(W, N, Items).write();
  if (Items == 1)
    Map.OnCpu = "a stretch of iterations for each work-item";
  else
    Map.set(N.Band[0], "parallel, vector(" + std::to_string(Items) + ")");
}

} // namespace accc::schedule
