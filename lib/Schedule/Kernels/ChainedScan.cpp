//===- ChainedScan.cpp - Running totals in one pass -----------------------===//
//
// A work-group scans one tile, and posts its total for the groups after it. It
// waits for the totals of what lies before it, and then runs the loop's whole
// body. Tiles form blocks, and blocks form stages. The last tile of a block
// posts the block's total, and that of a stage the sum so far. So a work-item
// waits for one value, and the order of the sums follows from the sizes alone.
// Groups take their tiles by ticket, so each waits only for running ones.
//
// From the first tile with a value that could make the order show, the last
// kernel runs the loop in order. A scan within a point has a chain for each.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Movable.h"
#include "Schedule/Kernels/RunningValues.h"
#include "Schedule/Kernels/TileScan.h"
#include "Schedule/Kernels/Ways.h"
#include "Schedule/Loops/ScanLoops.h"

#include "llvm/ADT/SetOperations.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The iterations of a tile for each work-item, if local memory allows. Rows
/// get half as many, to fill their tiles.
constexpr int64_t MostRun = 32;
constexpr int64_t MostTiles = 1 << 24;
/// Shorter rows leave most of a tile empty.
constexpr int64_t LeastTrips = 1024;

namespace {

/// A scan, with what stands around it in each point of a band.
struct Chains {
  Nest Scan;
  Nest Rows = {};
  Body Before = {}, After = {};
};

class ChainWriter {
public:
  ChainWriter(ProgramWriter &W, const Chains &All, ScanTile Shape)
      : W(W), All(All), N(All.Scan), Shape(Shape), Out(W.P.R.Names),
        Running(W, N), Extents(extentsOf(W, All.Rows)),
        Rows(W.Host.let("rows", productOf(Extents))), Count(extentsOf(W, N)[0]),
        Tiles(W.Host.let("tiles",
                         maxOf(ceilDiv(Count, i64(Shape.size())), i64(1)))) {
    for (const Var *V : Running.All.vars())
      SlotWords += wordsOf(V);
  }

  void write() {
    Slots = W.Host.let("slots", Tiles + Tiles / span() + 1);
    ExprRef Words = W.Host.let("words", Rows * Slots * SlotWords + 1);
    Board = W.scratch("board", Words * sizeOf(Type::U64));
    Stops = W.scratch("stops", Rows * sizeOf(Type::I64));
    Running.All.allocate(W, Rows);
    forEach(Words, [&](const ExprRef &Word) {
      Out.add(Store{element(Board, Type::U64, Word), constant(Type::U64, 0)});
    });
    takeTicket();
    inRow([&] { tile(); });
    launch(Rows * Tiles);
    forEach(Rows, [&](const ExprRef &Each) {
      Row = Each;
      inRow([&] { finish(); });
    });
  }

private:
  static int64_t wordsOf(const Var *V) { return sizeOf(V->Ty) == 8 ? 2 : 1; }

  /// The tiles of a block, and the blocks of a stage.
  int64_t span() const { return Shape.Items / 2; }

  void launch(const ExprRef &Groups) {
    W.launch(N.Source.front().Where, Out.take(),
             Grid::line(Groups, Shape.Items), Shape.Items);
  }

  void forEach(const ExprRef &Number, Builder::LoopBody Inside) {
    ExprRef Item = Out.let("item", workItem(Intrinsic::GlobalId));
    Out.when(lt(Item, Number), [&] { Inside(Item); });
    launch(ceilDiv(Number, i64(Shape.Items)));
  }

  void inRow(llvm::function_ref<void()> Inside) {
    Body Point = All.Before;
    append(Point, Out.nested(Inside));
    emitPoint(Out, All.Rows.Band, splitIndex(Row, Extents), Point);
  }

  void asLeader(llvm::function_ref<void()> Inside) {
    Out.when(eq(Lane, i32(0)), Inside);
  }

  ExprRef shared(const char *Name, Type Ty) {
    return element(Out.array(Name, Storage::Group, Ty, 1), Ty, i32(0));
  }

  /// The board's first word counts the tickets.
  void takeTicket() {
    Lane = Out.let("lane", workItem(Intrinsic::LocalId, 0, Type::I32));
    ExprRef Ticket = shared("ticket", Type::U32);
    if (!Running.Watched.empty())
      Doubts = shared("doubts", Type::I32);
    asLeader([&] {
      ExprRef Taken =
          takeNumber(Out, "taken", element(Board, Type::U32, i32(0)));
      Out.add(Store{Ticket, Taken});
      if (Doubts)
        Out.add(Store{Doubts, i32(0)});
    });
    Out.add(Effect{Intrinsic::Barrier});
    Row = Extents.empty()
              ? i64(0)
              : Out.let("row", wide(Ticket / cast(Type::U32, Tiles)));
    Tile = Out.let("tile", wide(Ticket) - Row * Tiles);
  }

  /// Calls \p Visit with each running value, and the words that hold it.
  void forEachValue(
      const ExprRef &Slot,
      llvm::function_ref<void(const Var *, llvm::ArrayRef<ExprRef>)> Visit) {
    ExprRef First = (Row * Slots + Slot) * SlotWords;
    int64_t Next = 1;
    for (const Var *V : Running.All.vars()) {
      llvm::SmallVector<ExprRef> Words;
      while (std::ssize(Words) < wordsOf(V))
        Words.push_back(element(Board, Type::U64, First + Next++));
      Visit(V, Words);
    }
  }

  void post(const ExprRef &Slot) {
    forEachValue(Slot, [&](const Var *V, llvm::ArrayRef<ExprRef> Words) {
      ExprRef Bits = toWord(use(V));
      for (auto [Index, Word] : llvm::enumerate(Words))
        Out.add(Effect{
            Intrinsic::Post,
            {Word, cast(Type::U32, binary(Op::Shr, Bits,
                                          constant(Bits->Ty, 32 * Index)))}});
    });
  }

  void await(const ExprRef &Slot) {
    forEachValue(Slot, [&](const Var *V, llvm::ArrayRef<ExprRef> Words) {
      ExprRef Bits = call(Type::U32, Intrinsic::Await, {Words[0]});
      if (Words.size() > 1)
        Bits = cast(Type::U64, Bits) +
               cast(Type::U64, call(Type::U32, Intrinsic::Await, {Words[1]})) *
                   (int64_t{1} << 32);
      Out.add(Assign{V, fromWord(V->Ty, Bits)});
    });
  }

  void setFlag(const ExprRef &Value) {
    if (Doubts)
      Out.add(Assign{Running.Watched.flag(), Value});
  }

  /// Notes where the last kernel goes on, and with which values.
  void stopAt(const ExprRef &Iteration) {
    Running.All.storePartial(Out, Row);
    Out.add(Store{element(Stops, Type::I64, Row), Iteration});
  }

  /// Sets the running values to the join of those in each work-item's \p Slot,
  /// if it \p Waits.
  void lookBack(TileScan &Scan, const ExprRef &Waits, const ExprRef &Slot) {
    Scan.clear();
    setFlag(i32(0));
    Out.when(Waits, [&] { await(Slot); });
    Running.All.joinGroup(Out, Lane, Shape.Items);
  }

  /// If \p Wanted, the first work-item runs \p Inside with the tile's totals
  /// added to the running values.
  void withTotals(TileScan &Scan, const ExprRef &Wanted,
                  llvm::function_ref<void()> Inside) {
    Out.when(both(eq(Lane, i32(0)), Wanted), [&] {
      llvm::SmallVector<ExprRef> Starts;
      for (const Var *V : Running.All.vars())
        Starts.push_back(Out.let(V->Name + "_start", use(V)));
      Scan.addTotals();
      setFlag(binary(Op::BitOr, flag(), ownDoubts()));
      Inside();
      for (auto [V, Start] : llvm::zip(Running.All.vars(), Starts))
        Out.add(Assign{V, Start});
    });
  }

  ExprRef flag() const { return Doubts ? use(Running.Watched.flag()) : i32(0); }
  ExprRef ownDoubts() const { return Doubts ? Doubts : i32(0); }

  /// A row has a slot for each tile. Then come one for the values before the
  /// loop, and one for each block.
  void tile() {
    Out.when(both(eq(Tile, i64(0)), eq(Lane, i32(0))), [&] {
      post(Tiles);
      Running.Watched.noteStarts(Out);
    });
    ExprRef From = Out.let("from", Tile * Shape.size());
    TileScan Scan(Out, N, Shape, Lane, From, Count);
    Scan.gather(Running.Watching);
    Out.when(ne(flag(), i32(0)), [&] {
      Out.append(atomically(Out.Names, Op::BitOr, Doubts, flag()));
    });
    Scan.sumUp();
    Scan.clear();
    withTotals(Scan, boolean(true), [&] { post(Tile); });

    ExprRef Number = cast(Type::U32, Tile), Last = i32(span() - 1);
    ExprRef InBlock = Out.let("in_block", cast(Type::I32, Number % span())),
            InStage =
                Out.let("in_stage", cast(Type::I32, Number / span() % span()));
    ExprRef TileSlot = Tile - wide(InBlock - Lane),
            BeforeBlock = Out.let("block", Tiles + wide(Number / span()));
    ExprRef EndsBlock = eq(InBlock, Last), EndsStage = eq(InStage, Last);
    auto PostBlock = [&] { post(BeforeBlock + 1); };
    Out.when(both(EndsBlock, negate(EndsStage)), [&] {
      lookBack(Scan, lt(Lane, InBlock), TileSlot);
      withTotals(Scan, boolean(true), PostBlock);
    });
    ExprRef IsForTile = le(Lane, Last);
    lookBack(Scan,
             select(IsForTile, lt(Lane, InBlock), le(Lane - span(), InStage)),
             select(IsForTile, TileSlot, BeforeBlock - wide(Lane - span())));
    withTotals(Scan, both(EndsBlock, EndsStage), PostBlock);

    Out.when(eq(flag(), i32(0)), [&] {
      Out.when(
          eq(ownDoubts(), i32(0)),
          [&] {
            withTotals(Scan, eq(Tile, Tiles - 1), [&] { stopAt(Count); });
            Scan.apply(N.Point);
          },
          [&] { asLeader([&] { stopAt(From); }); });
    });
  }

  void finish() {
    for (const Var *V : Running.All.vars())
      Out.add(Assign{V, Running.All.partialOf(V, Row)});
    if (Doubts)
      Out.loop("at", element(Stops, Type::I64, Row), Count,
               [&](const ExprRef &At) { emitPoint(Out, N.Band, At, N.Point); })
          .Hints.Unroll = 1;
    Out.append(All.After);
    if (Extents.empty())
      W.storeCells(Out, Running.All.vars());
  }

  ProgramWriter &W;
  const Chains &All;
  const Nest &N;
  ScanTile Shape;
  Builder Out;
  RunningValues Running;
  std::vector<ExprRef> Extents;
  ExprRef Rows, Count, Tiles, Slots;
  int64_t SlotWords = 0;
  const Array *Board = nullptr, *Stops = nullptr;
  ExprRef Lane, Row, Tile;
  /// The flags of the tile's work-items, in local memory; or null.
  ExprRef Doubts;
};

} // namespace

static void addChainedWay(ProgramWriter &W, Chains All, const ExprRef &Possible,
                          const ExprRef &Preferred, std::vector<Way> &Ways) {
  ScanTile Shape(All.Scan, W.Limits.Items,
                 All.Rows.Band.empty() ? MostRun : MostRun / 2,
                 W.Limits.LocalBytes * 5 / 6);
  ExprRef Tiles = cast(Type::F64, pointsOf(All.Rows)) *
                  cast(Type::F64, pointsOf(All.Scan) / Shape.size() + 2);
  // OpenCL does not promise that a group goes on while another waits.
  Ways.push_back(
      {.Name = "chained",
       .Possible = both(Possible, le(Tiles, real(MostTiles))),
       .Preferred = both(Preferred, call(Type::Bool, Intrinsic::GroupsMeet)),
       .Write = [&W, All = std::move(All), Shape](
                    const ExprRef &) { ChainWriter(W, All, Shape).write(); },
       .IsUntuned = true});
}

void addChainedScanWay(ProgramWriter &W, const Nest &N, NestRemarks &,
                       std::vector<Way> &Ways) {
  if (N.Reductions.empty())
    addChainedWay(W, {N}, boolean(true), boolean(true), Ways);
}

/// The one loop of the point of \p N, if it is a scan whose bounds are the same
/// in every row, and if each work-item may repeat what leads to it.
static std::optional<Chains> findRowScan(ProgramWriter &W, const Nest &N) {
  Stmts Point = N.Point;
  Stmts Before =
      Point.take_until([](const Stmt &S) { return anyStmt(S, isLoop); });
  if (Before.size() == Point.size() || !Point[Before.size()].is<For>() ||
      !N.Reductions.empty() || !isPlainBox(W.P, N) || leaves(Point) ||
      hasEffects(Before) ||
      llvm::set_intersects(arraysUsed(Before), arraysWritten(Point)))
    return std::nullopt;
  const Stmt &Loop = Point[Before.size()];
  Stmts After = Point.drop_front(Before.size() + 1);
  VarSet Own = Knowledge::Scope(Point).Vars;
  for (const Dim &D : N.Band)
    Own.insert(D.Counter);
  if (anyStmt(After, isLoop) ||
      scalarsOf(*Loop.as<For>(), {}, true).Scans.empty() ||
      llvm::any_of(exprsOf(Loop), [&](const ExprRef &Bound) {
        return mentions(Bound, Own) || !W.isOnHost(Bound);
      }))
    return std::nullopt;
  std::optional<Nest> Scan =
      findScan(W.P, Loop, N.AtPoint.ofEach(Point)[Before.size()]);
  if (!Scan || !Scan->Reductions.empty())
    return std::nullopt;
  return Chains{std::move(*Scan), N, Before.vec(), After.vec()};
}

void addRowScanWay(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                   std::vector<Way> &Ways) {
  std::optional<Chains> Rows = findRowScan(W, N);
  if (!Rows)
    return;
  const Nest &Scan = Rows->Scan;
  const Var *Counter = Scan.Band[0].Counter;
  ExprRef Possible = negate(call(Type::Bool, Intrinsic::ArraysOverlap));
  for (const Assumption &Test : Scan.Owed.Tests)
    Possible = both(Possible, Test.Holds);
  ExprRef IsLong = le(i64(LeastTrips), pointsOf(Scan));
  if (!W.isOnHost(Possible) || asInt(IsLong) == 0)
    return;
  // Down columns, neighbouring points share their cache lines already.
  bool IsColumn = stridedShare(N.Point, N.Band[contiguousDim(N)].Counter) <
                  stridedShare(Scan.Point, Counter);
  ExprRef Preferred =
      both(IsLong, le(pointsOf(N), residentItems(W) / (IsColumn ? 1024 : 32)));
  W.Effects.Reordered.add(Scan.Scans, Scan.AtPoint.Given);
  Said.Notes[Counter].push_back(msg::RowScans());
  addChainedWay(W, std::move(*Rows), Possible, Preferred, Ways);
}

} // namespace accc::schedule
