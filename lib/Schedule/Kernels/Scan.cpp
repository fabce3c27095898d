//===- Scan.cpp - Running totals in two passes ----------------------------===//
//
// Each group has a stretch of the loop. The first pass finds what the stretch
// adds to the running values. The second starts from the sum of the stretches
// before it, and runs the loop's whole body. From the first stretch with a
// value that could make the order show, one work-item runs the rest of the
// loop.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Slice.h"
#include "IR/Messages.h"
#include "Schedule/Kernels/Accumulators.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Ways.h"
#include "Schedule/Loops/OrderWatch.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The iterations of a tile for each work-item of a GPU, if local memory
/// allows.
constexpr int64_t MaxRun = 8;
/// The totals of so many work-items are summed by one.
constexpr int64_t Squad = 16;
constexpr int64_t Banks = 32;

static Body incrementsOf(const Nest &N) {
  VarSet Running;
  for (const Reduction &Scan : N.Scans)
    Running.insert(Scan.Variable);
  return sliceFor(N.Point, Running);
}

/// A product is scanned only where a clause allows it any order.
static std::vector<Reduction> withoutProducts(std::vector<Reduction> Scans) {
  llvm::erase_if(Scans, [](const Reduction &Scan) {
    return Scan.Step.Operator == ReductionOp::Mul;
  });
  return Scans;
}

namespace {

class ScanWriter {
public:
  ScanWriter(ProgramWriter &W, const Nest &N, unsigned Items)
      : W(W), N(N), Items(Items), Out(W.P.R.Names), Increments(incrementsOf(N)),
        Point(N.Point), Watched(W.P, Increments, withoutProducts(N.Scans)),
        Running(Out.Names, scansAndDoubts()),
        Sums(Out.Names, N.Reductions, N.Repair), Count(extentsOf(W, N)[0]) {
    int64_t Bytes = 0;
    for (const Reduction &Scan : N.Scans)
      Bytes += sizeOf(Scan.Variable->Ty);
    while (Run > 1 && Run * Items * Bytes > W.Limits.LocalBytes / 2)
      Run /= 2;
  }

  void write() {
    ExprRef Tile = i64(Items * Run);
    ExprRef Units = Items == 1 ? W.coresFor(N) : W.computeUnits();
    Length = W.Host.let(
        "stretch",
        maxOf(ceilDiv(ceilDiv(Count, Tile), Units * GroupsPerUnit), i64(1)) *
            Tile);
    Groups = W.Host.let("groups", ceilDiv(Count, Length));
    Running.allocate(W, Groups + (Watched.empty() ? 0 : 1));
    Sums.allocate(W, Groups);
    const Location &Where = N.Source.front().Where;
    firstPass();
    W.launch(Where, Out.take(), Grid::line(Groups, Items), Items);
    secondPass();
    W.launch(Where, Out.take(), Grid::line(Groups, Items), Items);
    // A repair of the sums finds the starts of the running values in the cells.
    Sums.finish(W, Where, Groups, Items);
    Running.finish(W, Where, Groups, Items);
  }

private:
  std::vector<Reduction> scansAndDoubts() {
    std::vector<Reduction> All = N.Scans;
    Watched.takeStartsAsOperands();
    llvm::append_range(All, Watched.open(W.Host));
    return All;
  }

  void locate() {
    Lane = Items == 1
               ? i32(0)
               : Out.let("lane", workItem(Intrinsic::LocalId, 0, Type::I32));
    Group = Out.let("group", workItem(Intrinsic::GroupId));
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
    Watched.noteStarts(Out);
    Body Watching = Increments;
    Watched.instrument(Watching, false);
    For &Loop = iterate(From + wide(Lane), To, Watching);
    Loop.Step = i64(Items);
    Loop.Hints.Unroll = 4;
    publish(Running);
  }

  /// The final values then follow the groups' partial results.
  void finishInOrderIfInDoubt() {
    const Var *Flag = Watched.flag();
    ExprRef Earlier = Out.let("earlier_doubt", ne(use(Flag), i32(0))),
            Own = Out.let("own_doubt",
                          ne(Running.partialOf(Flag, Group), i32(0)));
    Out.when(both(both(Own, negate(Earlier)), eq(Lane, i32(0))), [&] {
      iterate(From, Count, Point).Hints.Unroll = 1;
      Running.storePartial(Out, Groups);
    });
    Out.add(Assign{asVar(To), select(either(Earlier, Own), From, To)});
    Running.Repair = Out.nested([&] {
      Out.when(ne(use(Flag), i32(0)), [&] {
        for (const Reduction &Scan : N.Scans)
          Out.add(
              Assign{Scan.Variable, Running.partialOf(Scan.Variable, Groups)});
      });
    });
  }

  void secondPass() {
    locate();
    Out.when(lt(i64(0), Group), [&] { Running.gather(Out, Group, Items); });
    Sums.start(Out, isFirst());
    Sums.stamp(Point, orderIn(N.Band, Count));
    if (!Watched.empty())
      finishInOrderIfInDoubt();
    if (Items == 1)
      iterate(From, To, Point);
    else
      Out.loop("tile", From, To, [&](const ExprRef &Tile) { tile(Tile); })
          .Step = i64(Items * Run);
    publish(Sums);
  }

  /// One running value within a tile.
  struct Line {
    const Var *V;
    Update Step;
    ExprRef Before;
    /// What each iteration adds, and then the value that it starts from.
    const Array *Steps;
    /// One for each work-item, and last the value after the tile.
    const Array *Totals;

    ExprRef step(const ExprRef &At) const {
      return element(Steps, V->Ty, At + At / Banks);
    }
    ExprRef total(const ExprRef &At) const {
      return element(Totals, V->Ty, At + At / Squad);
    }
    Assign plus(const ExprRef &Value) const {
      return {V, Step.apply(use(V), Value)};
    }
  };

  /// Turns what the iterations add into the values that they start from. Here a
  /// work-item has a run of neighbours.
  void sumUp(llvm::ArrayRef<Line> Lines) {
    auto Phase = [&](llvm::function_ref<void(const Line &)> Inside) {
      Out.add(Effect{Intrinsic::Barrier});
      llvm::for_each(Lines, Inside);
    };
    Phase([&](const Line &L) {
      Out.add(Assign{L.V, L.step(Lane * Run)});
      Out.unrolled("next", Run - 1, [&](auto &Next) {
        Out.add(L.plus(L.step(Lane * Run + Next + 1)));
      });
      Out.add(Store{L.total(Lane), use(L.V)});
    });
    Phase([&](const Line &L) {
      Out.when(lt(Lane, i32(Items / Squad)), [&] {
        Out.add(Assign{L.V, L.total(Lane * Squad)});
        Out.unrolled("next", Squad - 1, [&](auto &Next) {
          Out.add(L.plus(L.total(Lane * Squad + Next + 1)));
          Out.add(Store{L.total(Lane * Squad + Next + 1), use(L.V)});
        });
      });
    });
    Phase([&](const Line &L) {
      Out.add(Assign{L.V, L.Before});
      Out.loop("squad", i32(0), Lane / Squad, [&](auto &Earlier) {
        Out.add(L.plus(L.total(Earlier * Squad + (Squad - 1))));
      });
      Out.when(ne(Lane % Squad, i32(0)),
               [&] { Out.add(L.plus(L.total(Lane - 1))); });
      Out.unrolled("next", Run, [&](auto &Next) {
        ExprRef Adds = Out.let("adds", L.step(Lane * Run + Next));
        Out.add(Store{L.step(Lane * Run + Next), use(L.V)});
        Out.add(L.plus(Adds));
      });
      Out.when(eq(Lane, i32(Items - 1)),
               [&] { Out.add(Store{L.total(i32(Items)), use(L.V)}); });
    });
    Out.add(Effect{Intrinsic::Barrier});
  }

  /// On entry and on exit, every work-item has the values before the next tile.
  /// Neighbouring work-items run neighbouring iterations, for memory's sake.
  void tile(const ExprRef &Tile) {
    std::vector<Line> Lines;
    Lines.reserve(N.Scans.size());
    for (const Reduction &Scan : N.Scans) {
      const Var *V = Scan.Variable;
      Lines.push_back({V, Scan.Step, Out.let(V->Name + "_before", use(V)),
                       Out.array(V->Name + "_steps", Storage::Group, V->Ty,
                                 Items * Run * (Banks + 1) / Banks),
                       Out.array(V->Name + "_totals", Storage::Group, V->Ty,
                                 Items + Items / Squad + 1)});
    }
    ExprRef Size =
        Out.let("size", cast(Type::I32, minOf(To - Tile, i64(Items * Run))));
    auto Iterate = [&](const ExprRef &At, Stmts Inside) {
      Out.when(lt(At, Size),
               [&] { emitPoint(Out, N.Band, Tile + wide(At), Inside); });
    };
    Out.unrolled("next", Run, [&](const ExprRef &Next) {
      for (const Line &L : Lines) {
        ExprRef Identity = L.Step.identity(L.V->Ty);
        Out.add(Assign{L.V, Identity ? Identity : L.Before});
      }
      Iterate(Next * Items + Lane, Increments);
      for (const Line &L : Lines)
        Out.add(Store{L.step(Next * Items + Lane), use(L.V)});
    });
    sumUp(Lines);
    Out.unrolled("next", Run, [&](const ExprRef &Next) {
      for (const Line &L : Lines)
        Out.add(Assign{L.V, L.step(Next * Items + Lane)});
      Iterate(Next * Items + Lane, Point);
    });
    for (const Line &L : Lines)
      Out.add(Assign{L.V, L.total(i32(Items))});
  }

  ProgramWriter &W;
  const Nest &N;
  unsigned Items;
  Builder Out;
  Body Increments, Point;
  OrderWatch Watched;
  Accumulators Running, Sums;
  ExprRef Count, Length, Groups, Lane, Group, From, To;
  int64_t Run = MaxRun;
};

} // namespace

void writeScan(ProgramWriter &W, const Nest &N, unsigned Items,
               NestRemarks &Said) {
  ScanWriter(W, N, Items).write();
  if (Items == 1)
    Said.OnCpu = msg::StretchesOfIterations();
  else
    Said.set(N.Band[0], msg::ParallelVector(Items));
}

void addScanWay(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                std::vector<Way> &Ways) {
  Ways.push_back(
      plainWay("scan", [&] { writeScan(W, N, W.Limits.Items, Said); }));
}

} // namespace accc::schedule
