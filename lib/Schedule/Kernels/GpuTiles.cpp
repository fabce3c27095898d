//===- GpuTiles.cpp - Tiles in local memory and registers -----------------===//
//
// 16 x 16 work-items cover a tile. While they compute from one slab of shared
// values in local memory, the next slab is on its way into their registers.
// Coordinates past the edge are clamped, so the loop itself has no test.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Kernels/Tiles.h"

#include "Analysis/Polynomial.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Work-items along each side of a tile.
constexpr int64_t Across = 16;
/// A work-item's neighbouring points fill one load from local memory.
constexpr int64_t LoadBytes = 16;
/// The iterations in a slab, if local memory allows.
constexpr int64_t MaxDepth = 16;
constexpr int64_t MaxLocalBytes = 40 * 1024;
/// For the variables of all of a work-item's points.
constexpr int64_t MaxRegisterBytes = 512;

namespace {

class GpuTileWriter : public TileWriter {
public:
  GpuTileWriter(ProgramWriter &W, const Nest &N, Reuse Tile)
      : TileWriter(W, N, Tile) {}

  /// The most points along a side that the registers hold.
  int64_t widest() const {
    int64_t Bytes = 0;
    for (const auto &Entry : Kept)
      Bytes += std::max(sizeOf(Entry.first->Ty), 4U);
    int64_t Points = 8;
    while (Points > 2 && (Points * Points * Bytes > MaxRegisterBytes))
      Points /= 2;
    return Points;
  }

  void write(int64_t PointsAcross, llvm::ArrayRef<ExprRef> Extents,
             const ExprRef &Tiles, Mapping *Report) {
    Points = PointsAcross;
    Map = Report;
    unsigned Widest = 4;
    for (const auto &Entry : Kept)
      Widest = std::max(Widest, sizeOf(Entry.first->Ty));
    Neighbours = std::min<int64_t>(Points, LoadBytes / Widest);
    Item = Out.let("item", workItem(builtin::LocalId, 0, Type::U32));
    // A warp covers 8 x 4 work-items, which halves its loads from local memory.
    Place[X] = Out.let("column", cast(Type::I32, Item % 8 + Item / 32 % 2 * 8));
    Place[Y] = Out.let("row", cast(Type::I32, Item / 8 % 4 + Item / 64 * 4));
    W.launch(N.Source.front().Where,
             kernel(workItem(builtin::GroupId), Extents, side(), side(),
                    Points * Points),
             Grid::line(Tiles, GroupItems), GroupItems);
  }

private:
  /// One shared value on its way to the points.
  struct Stream {
    Side Along;
    ExprRef Value;
    const Array *Slabs, *Ahead, *Mine;
    /// Neighbours in memory are neighbours along the side, not in the loop.
    bool Crosswise;
  };

  int64_t side() const { return Points * Across; }
  /// Padded, so that a column of a slab lies in different banks.
  int64_t pitch() const { return side() + 4; }
  int64_t share() const { return side() * Depth / GroupItems; }

  ExprRef stepOf(Side S, const ExprRef &Point) const {
    return Point / Neighbours * (Across * Neighbours) + Place[S] * Neighbours +
           Point % Neighbours;
  }

  void forEachPoint(PointBody Inside) override {
    Out.unrolled("y", Points, [&](const ExprRef &Row) {
      Out.unrolled("x", Points, [&](const ExprRef &Column) {
        Inside(stepOf(X, Column), stepOf(Y, Row), Row * Points + Column);
      });
    });
  }

  /// Runs \p Inside for this work-item's part of each slab.
  void forEachShare(
      llvm::function_ref<void(const Stream &, const ExprRef &Own,
                              const ExprRef &Step, const ExprRef &Level)>
          Inside) {
    for (const Stream &S : Streams)
      Out.unrolled("part", share(), [&](const ExprRef &Part) {
        int64_t Fast = S.Crosswise ? side() : Depth;
        ExprRef Low = cast(Type::I32, Item % Fast);
        ExprRef High =
            cast(Type::I32, Item / Fast) + Part * (GroupItems / Fast);
        Inside(S, element(S.Ahead, S.Value->Ty, Part), S.Crosswise ? Low : High,
               S.Crosswise ? High : Low);
      });
  }

  ExprRef inSlab(const Stream &S, const ExprRef &Slab, const ExprRef &Level,
                 const ExprRef &Step) const {
    return element(S.Slabs, S.Value->Ty,
                   (Slab * Depth + Level) * pitch() + Step);
  }

  /// One iteration for all points, with the shared values from \p Fetch.
  void iterate(
      const For &Loop, const ExprRef &Iteration,
      llvm::function_ref<ExprRef(const Stream &, const ExprRef &Step)> Fetch) {
    for (const Stream &S : Streams)
      Out.unrolled("point", Points, [&](const ExprRef &Point) {
        Out.add(Store{element(S.Mine, S.Value->Ty, Point),
                      Fetch(S, stepOf(S.Along, Point))});
      });
    forEachPoint(
        [&](const ExprRef &StepX, const ExprRef &StepY, const ExprRef &Slot) {
          ExprRef Point[] = {Slot % Points, Slot / Points};
          Body Step = Loop.Stmts;
          for (const Stream &S : Streams)
            replaceValue(Step, S.Value,
                         element(S.Mine, S.Value->Ty, Point[S.Along]));
          substitute(Step, {{Dims[X]->Counter, clamped(X, StepX)},
                            {Dims[Y]->Counter, clamped(Y, StepY)},
                            {Loop.Counter, Iteration}});
          Out.append(atSlot(std::move(Step), Slot));
        });
  }

  void openStreams(const For &Loop, const Shared &Values) {
    Depth = MaxDepth;
    while (2 * Depth * pitch() * Finder.sharedBytes(N.Point) > MaxLocalBytes &&
           share() > 1)
      Depth /= 2;
    Streams.clear();
    for (Side S : {Y, X})
      for (const ExprRef &Value : Values.Along[S]) {
        std::string Name = sourceOf(Value);
        Body Read = {{Assign{Loop.Counter, Value}}};
        Streams.push_back(
            {S, Value,
             Out.array(Name + "_slabs", Storage::Group, Value->Ty,
                       2 * Depth * pitch()),
             Out.array(Name + "_ahead", Storage::Private, Value->Ty, share()),
             Out.array(Name + "_mine", Storage::Private, Value->Ty, Points),
             stridedShare(Read, Dims[S]->Counter) <=
                 stridedShare(Read, Loop.Counter)});
        if (!Map)
          continue;
        std::string Long = std::to_string(side()),
                    Short = std::to_string(Depth);
        Map->Notes[Loop.Counter].push_back("Cached references to size [" +
                                           (Streams.back().Crosswise
                                                ? Short + "x" + Long
                                                : Long + "x" + Short) +
                                           "] block of '" + Name + "'");
      }
  }

  void sweep(const For &Loop, const Shared &Values) override {
    openStreams(Loop, Values);
    Type Ty = Loop.Counter->Ty;
    ExprRef Slabs =
        Out.let("slabs", maxOf(Loop.End - Loop.Begin, constant(Ty, 0)) / Depth);
    auto At = [&](const ExprRef &Slab, const ExprRef &Level) {
      return Loop.Begin + Slab * Depth + cast(Ty, Level);
    };
    auto FetchAhead = [&](const ExprRef &Slab) {
      forEachShare([&](auto &S, auto &Own, auto &Step, auto &Level) {
        Out.add(Store{Own, valueAt(S.Along, S.Value, clamped(S.Along, Step),
                                   Loop, At(Slab, Level))});
      });
    };
    Out.when(lt(constant(Ty, 0), Slabs), [&] { FetchAhead(constant(Ty, 0)); });
    Out.loop("slab", i32(0), Slabs,
             [&](const ExprRef &Slab) {
               ExprRef Half = Out.let(
                   "side", binary(Op::BitAnd, cast(Type::I32, Slab), i32(1)));
               forEachShare([&](auto &S, auto &Own, auto &Step, auto &Level) {
                 Out.add(Store{inSlab(S, Half, Level, Step), Own});
               });
               Out.add(Effect{builtin::Barrier});
               // The last slab is fetched twice: a branch would make the speed
               // depend
               // on how the subscripts are spelt.
               FetchAhead(minOf(Slab + 1, Slabs - 1));
               Out.unrolled("level", Depth, [&](const ExprRef &Level) {
                 iterate(Loop, At(Slab, Level), [&](auto &S, auto &Step) {
                   return inSlab(S, Half, Level, Step);
                 });
               });
             })
        .Hints.Unroll = 1;
    Out.add(Effect{builtin::Barrier});
    Out.loop(Loop.Counter->Name, At(Slabs, i32(0)), Loop.End,
             [&](const ExprRef &Rest) {
               iterate(Loop, Rest, [&](auto &S, auto &Step) {
                 return valueAt(S.Along, S.Value, clamped(S.Along, Step), Loop,
                                Rest);
               });
             })
        .Hints.Unroll = 1;
  }

  int64_t Points = 0, Neighbours = 0, Depth = 0;
  ExprRef Item, Place[2];
  std::vector<Stream> Streams;
  Mapping *Map = nullptr;
};

} // namespace

void writeGpuTiles(ProgramWriter &W, const Nest &N, Reuse Tile, Mapping &Map) {
  std::vector<ExprRef> Extents = extentsOf(W, N.Band);
  GpuTileWriter Writer(W, N, Tile);
  int64_t Large = Writer.widest(), Small = std::max<int64_t>(Large / 2, 2);
  auto Tiles = [&](int64_t Points) {
    return TileWriter::countTiles(Tile, Extents, Points * Across,
                                  Points * Across);
  };
  // Large tiles only where there are enough of them for every compute unit.
  W.Host.when(
      Large == Small ? boolean(true) : le(W.computeUnits() * 2, Tiles(Large)),
      [&] { Writer.write(Large, Extents, Tiles(Large), &Map); },
      [&] { Writer.write(Small, Extents, Tiles(Small), nullptr); });

  for (const Dim &D : N.Band)
    Map.set(D, "parallel");
  for (size_t I : {Tile.X, Tile.Y})
    Map.set(N.Band[I], "parallel, vector(" + std::to_string(Across) + ")");
}

} // namespace accc::schedule
