//===- Transposition.cpp - Reads that run across the stores ---------------===//
//
// A work-group reads a tile into local memory along the dimension in which the
// reads are contiguous, and runs its points along that of the stores.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Schedule/Kernels/Movable.h"
#include "Schedule/Kernels/Ways.h"
#include "Schedule/Loops/Shape.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A tile's side along the reads, and its bytes along the stores. A stored row
/// that starts within a cache line costs more than a read one, so it is longer.
constexpr int64_t ReadSide = 32, StoredBytes = 512;
/// Odd, so that a column lies in different banks.
constexpr int64_t Pitch = ReadSide + 1;
constexpr int64_t MaxStagedBytes = 16;

namespace {

struct Transposer {
  ProgramWriter &W;
  const Nest &N;
  /// The dimensions of the stores and of the reads.
  std::array<size_t, 2> Dims;
  std::vector<Movable> Staged = {};
  std::array<int64_t, 2> Sides = {};

  /// The tiles along each dimension; the last of them runs fastest.
  std::vector<size_t> order() const {
    std::vector<size_t> Order;
    for (size_t I = 0; I < N.Band.size(); ++I)
      if (!llvm::is_contained(Dims, I))
        Order.push_back(I);
    llvm::append_range(Order, llvm::reverse(Dims));
    return Order;
  }

  int64_t sideOf(size_t I) const {
    return I == Dims[0] ? Sides[0] : I == Dims[1] ? Sides[1] : 1;
  }

  std::vector<ExprRef> tileCounts() const {
    std::vector<ExprRef> Counts;
    for (size_t I : order())
      Counts.push_back(ceilDiv(N.countOf(N.Band[I]), i64(sideOf(I))));
    return Counts;
  }

  void write() const {
    Builder Out(W.P.R.Names);
    std::vector<ExprRef> Counts, Corner(N.Band.size());
    for (const ExprRef &Count : tileCounts())
      Counts.push_back(W.Host.let("tiles", cast(Type::U32, Count)));
    for (auto [I, Step] : llvm::zip(
             order(),
             splitIndex(workItem(Intrinsic::GroupId, 0, Type::U32), Counts))) {
      const Dim &D = N.Band[I];
      Corner[I] =
          Out.let(D.Counter->Name + "_corner",
                  cast(D.Counter->Ty, wide(D.Begin) + wide(Step) * sideOf(I)));
      if (sideOf(I) == 1)
        Out.define(D.Counter, Corner[I]);
    }
    ExprRef Left[2];
    for (int S : {0, 1})
      Left[S] =
          Out.let("left", cast(Type::I32, minOf(wide(N.Band[Dims[S]].End) -
                                                    wide(Corner[Dims[S]]),
                                                i64(Sides[S]))));
    ExprRef Item = Out.let("item", workItem(Intrinsic::LocalId, 0, Type::U32));

    // Work-items run along side Fast. Past the edge, they repeat its point.
    using Steps = std::array<ExprRef, 2>;
    auto Visit = [&](int Fast, llvm::function_ref<void(const Steps &)> Inside) {
      Out.unrolled(
          "part", Sides[0] * Sides[1] / GroupItems, [&](const ExprRef &Part) {
            Steps At;
            At[Fast] = cast(Type::I32, Item % Sides[Fast]);
            At[1 - Fast] = cast(Type::I32, Item / Sides[Fast]) +
                           Part * (GroupItems / Sides[Fast]);
            for (int S : {0, 1})
              Out.define(N.Band[Dims[S]].Counter,
                         Corner[Dims[S]] + cast(Corner[Dims[S]]->Ty,
                                                minOf(At[S], Left[S] - 1)));
            Inside(At);
          });
    };

    Body Point = N.Point;
    std::vector<std::pair<const Array *, const Var *>> Tiles;
    for (const Movable &Place : Staged) {
      const std::string &Name = Place.place()->Memory->Name;
      Type Ty = Place.place()->Ty;
      Tiles.emplace_back(
          Out.array(Name + "_tile", Storage::Group, Ty, Sides[0] * Pitch),
          Out.Names.makeVar(Name + "_value", Ty));
      keepIn(Point, Place, Tiles.back().second);
    }
    auto InTile = [](const auto &Tile, const Steps &At) {
      return element(Tile.first, Tile.second->Ty, At[0] * Pitch + At[1]);
    };
    auto Run = [&](const Steps &At) {
      for (const auto &Tile : Tiles)
        Out.define(Tile.second, InTile(Tile, At));
      Out.append(Point);
    };
    Visit(1, [&](const Steps &At) {
      for (auto [Place, Tile] : llvm::zip(Staged, Tiles))
        Out.add(Store{InTile(Tile, At), Place.place()});
    });
    // A point may overwrite what another work-item has just read for it.
    bool InPlace = llvm::any_of(Staged, [&](const Movable &Place) {
      return arraysWritten(N.Point).contains(Place.place()->Memory);
    });
    Out.add(Effect{InPlace ? Intrinsic::GlobalBarrier : Intrinsic::Barrier});
    Out.when(
        both(eq(Left[0], i32(Sides[0])), eq(Left[1], i32(Sides[1]))),
        [&] { Visit(0, Run); },
        [&] {
          Visit(0, [&](const Steps &At) {
            Out.when(both(lt(At[0], Left[0]), lt(At[1], Left[1])),
                     [&] { Run(At); });
          });
        });
    W.launch(N.Source.front().Where, Out.take(),
             Grid::line(productOf(tileCounts()), GroupItems), GroupItems);
  }
};

} // namespace

void addTransposedWay(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                      std::vector<Way> &Ways) {
  if (N.Band.size() < 2 || !N.Reductions.empty() || !isPlainBox(W.P, N))
    return;
  size_t X = storedDim(N);
  Movables Moves = findMovables(W.P, N, N.Point);
  for (size_t Y = N.Band.size(); Y-- > 0;) {
    Transposer Writer = {W, N, {X, Y}};
    int64_t Bytes = 0;
    for (const Movable &Place : Moves.Places)
      if (Y != X && Place.ReadEarly && !Place.WrittenLate &&
          Place.isContiguous(N.Band[Y]) &&
          std::abs(Place.slope(N.Band[X]).asConstant().value_or(INT64_MAX)) >
              ReadSide &&
          Bytes + sizeOf(Place.place()->Ty) <= MaxStagedBytes) {
        Bytes += sizeOf(Place.place()->Ty);
        Writer.Staged.push_back(Place);
      }
    if (Writer.Staged.empty())
      continue;
    const auto &Sides =
        Writer.Sides = {static_cast<int64_t>(llvm::bit_floor<uint64_t>(
                            StoredBytes / std::max<int64_t>(Bytes, 4))),
                        ReadSide};
    for (const Movable &Place : Writer.Staged)
      Said.note(N.Band[X], msg::CachedBlock(Sides[0], Sides[1],
                                            Place.place()->Memory->Name));
    Ways.push_back({"transposed",
                    both(Moves.Possible,
                         le(productOf(Writer.tileCounts()), i64(INT32_MAX))),
                    both(both(le(i64(Sides[0] / 4), N.Band[X].Extent),
                              le(i64(Sides[1] / 2), N.Band[Y].Extent)),
                         le(residentItems(W) / 4, pointsOf(N))),
                    [Writer](const ExprRef &) { Writer.write(); }});
    return;
  }
}

} // namespace accc::schedule
