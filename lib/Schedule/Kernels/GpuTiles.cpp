//===- GpuTiles.cpp - Tiles through a GPU's local memory ------------------===//
//
// 16 x 16 work-items cover a tile. While they compute from one slab of shared
// values in local memory, the next slabs are in flight. Coordinates past the
// edge are clamped, so the loop itself has no test.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Products.h"
#include "Schedule/Kernels/Tiles.h"
#include "Schedule/Kernels/Ways.h"
#include "Schedule/Loops/Shape.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Work-items along each side of a tile.
constexpr int64_t Across = 16;
/// A work-item's neighbouring points fill one load from local memory.
constexpr int64_t LoadBytes = 16;
/// The iterations in a slab, if local memory allows.
constexpr int64_t MaxDepth = 16;
/// For the variables of all of a work-item's points.
constexpr int64_t MaxRegisterBytes = 512;
/// A matrix unit's tile is made of blocks of this side, and is this deep.
constexpr int64_t UnitSide = 8, UnitDepth = 4;
/// The slabs in local memory at once, where the device fills them by itself.
constexpr int64_t CopiedSlabs = 3;

namespace {

/// A work-item's points along x and along y.
using TileShape = std::array<int64_t, 2>;

class GpuTileWriter : public TileWriter {
public:
  GpuTileWriter(ProgramWriter &W, const Nest &N, Reuse Tile)
      : TileWriter(W, N, Tile) {
    for (const auto &Entry : Kept) {
      KeptBytes += std::max(sizeOf(Entry.first->Ty), 4U);
      Widest = std::max(Widest, sizeOf(Entry.first->Ty));
    }
    ForUnits = W.P.Opts.ReorderFloats && W.P.Opts.FuseMultiplyAdd &&
               4 * 4 * KeptBytes <= MaxRegisterBytes;
    forEachStmt(N.Point, [&](const Stmt &S) {
      std::optional<Shared> Values = Finder.sharedBy(S);
      if (!Values)
        return;
      ForUnits &= !productsOf(*S.as<For>(), *Values).empty();
      for (Side Along : {X, Y})
        for (const ExprRef &Value : Values->Along[Along]) {
          SharedBytes[Along] += sizeOf(Value->Ty);
          OnlyLoads &= isGlobalLoad(Along, Value);
        }
    });
    if (ForUnits)
      for (const Var *Sum : llvm::make_first_range(Kept))
        W.Effects.Reordered.add(Sum, N.AtPoint.Given);
  }

  /// From the largest that the registers hold.
  std::vector<TileShape> shapes() const {
    if (ForUnits)
      return 8 * 4 * KeptBytes * 2 <= MaxRegisterBytes
                 ? std::vector<TileShape>{{8, 4}, {4, 4}}
                 : std::vector<TileShape>{{4, 4}};
    int64_t Large = 8;
    while (Large > 2 && Large * Large * KeptBytes > MaxRegisterBytes)
      Large /= 2;
    if (Large == 2)
      return {{2, 2}};
    return {{Large, Large}, {Large / 2, Large / 2}};
  }

  void write(TileShape Shape, llvm::ArrayRef<ExprRef> Extents,
             const ExprRef &Tiles, NestRemarks *Report) {
    Points = Shape;
    Said = Report;
    chooseSlabs();
    Item = Out.let("item", workItem(Intrinsic::LocalId, 0, Type::U32));
    auto Let = [&](const char *Name, const ExprRef &Value) {
      return Out.let(Name, cast(Type::I32, Value));
    };
    if (ForUnits) {
      // The units fix who holds what: a warp covers 4 x 8 work-items.
      ExprRef WarpLeft = Let("warp_left", Item / Warp % 4 * (side(X) / 4));
      Quarter = Let("quarter", Item % 4);
      Place[X] = Let("column", WarpLeft + Quarter * 2);
      Place[Y] = Let("row", Item / 4 % 8 + Item / (4 * Warp) * (side(Y) / 2));
      FactorColumn =
          Let("factor_column", WarpLeft + cast(Type::I32, Item / 4 % 8));
      Neighbours = {2, 1};
      Apart = {UnitSide, UnitSide};
    } else {
      // A warp covers 8 x 4 work-items, which halves its local loads.
      Place[X] = Let("column", Item % 8 + Item / 32 % 2 * 8);
      Place[Y] = Let("row", Item / 8 % 4 + Item / 64 * 4);
      for (Side S : {X, Y}) {
        Neighbours[S] = std::min<int64_t>(Points[S], LoadBytes / Widest);
        Apart[S] = Across * Neighbours[S];
        Place[S] = Place[S] * Neighbours[S];
      }
    }
    W.launch(N.Source.front().Where,
             kernel(workItem(Intrinsic::GroupId), Extents, side(X),
                    i64(side(Y)), Points[X] * Points[Y]),
             Grid::line(Tiles, GroupItems), GroupItems);
  }

private:
  /// One shared value in flight to the points.
  struct Stream {
    Side Along;
    ExprRef Value;
    const Array *Slabs, *Ahead, *Mine;
    /// Neighbours in memory are neighbours along the side, not in the loop.
    bool Crosswise;
  };

  int64_t side(Side S) const { return Points[S] * Across; }
  /// Padded, so that a column of a slab lies in different banks.
  int64_t pitch(Side S) const { return side(S) + 4; }
  int64_t share(Side S) const { return side(S) * Depth / GroupItems; }

  bool isGlobalLoad(Side S, const ExprRef &Value) const {
    const Dim &Other = *Dims[1 - S];
    return Value->Kind == Op::Load && !isEmbedded(Value->Memory) &&
           !mentions(lt(Other.Begin, Other.End), Dims[S]->Counter);
  }

  void chooseSlabs() {
    int64_t LevelBytes = pitch(X) * SharedBytes[X] + pitch(Y) * SharedBytes[Y];
    int64_t Room = W.Limits.LocalBytes * 5 / 6;
    Copies = ForUnits && OnlyLoads &&
             CopiedSlabs * 2 * UnitDepth * LevelBytes <= Room;
    Depth = MaxDepth;
    while (slabsAtOnce() * Depth * LevelBytes > Room &&
           std::min(share(X), share(Y)) > 1)
      Depth /= 2;
  }

  int64_t slabsAtOnce() const { return Copies ? CopiedSlabs : 2; }

  ExprRef stepOf(Side S, const ExprRef &Point) const {
    return Point / Neighbours[S] * Apart[S] + Place[S] + Point % Neighbours[S];
  }

  void forEachPoint(PointBody Inside) override {
    Out.unrolled("y", Points[Y], [&](const ExprRef &Row) {
      Out.unrolled("x", Points[X], [&](const ExprRef &Column) {
        Inside(stepOf(X, Column), stepOf(Y, Row), Row * Points[X] + Column);
      });
    });
  }

  /// Runs \p Inside for this work-item's part of each slab.
  void forEachShare(
      llvm::function_ref<void(const Stream &, const ExprRef &Own,
                              const ExprRef &Step, const ExprRef &Level)>
          Inside) {
    for (const Stream &S : Streams)
      Out.unrolled("part", share(S.Along), [&](const ExprRef &Part) {
        int64_t Fast = S.Crosswise ? side(S.Along) : Depth;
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
                   (Slab * Depth + Level) * pitch(S.Along) + Step);
  }

  ExprRef fromSource(const Stream &S, const For &Loop, const ExprRef &Step,
                     const ExprRef &Iteration) const {
    return valueAt(S.Along, S.Value, clamped(S.Along, Step), Loop, Iteration);
  }

  /// One iteration for all points, with the shared values from \p Fetch.
  void iterate(
      const For &Loop, const ExprRef &Iteration,
      llvm::function_ref<ExprRef(const Stream &, const ExprRef &Step)> Fetch) {
    for (const Stream &S : Streams)
      Out.unrolled("point", Points[S.Along], [&](const ExprRef &Point) {
        Out.add(Store{element(S.Mine, S.Value->Ty, Point),
                      Fetch(S, stepOf(S.Along, Point))});
      });
    forEachPoint(
        [&](const ExprRef &StepX, const ExprRef &StepY, const ExprRef &Slot) {
          ExprRef Point[] = {Slot % Points[X], Slot / Points[X]};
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

  /// The iterations from \p Level on, of which each work-item loads one.
  void multiplyTiles(llvm::ArrayRef<Product> Products, const ExprRef &Slab,
                     const ExprRef &Level) {
    for (const Stream &S : Streams)
      Out.unrolled("point", Points[S.Along] / Neighbours[S.Along],
                   [&](const ExprRef &Point) {
                     Out.add(
                         Store{element(S.Mine, Type::F64, Point),
                               inSlab(S, Slab, Level + Quarter,
                                      (S.Along == X ? FactorColumn : Place[Y]) +
                                          Point * UnitSide)});
                   });
    for (const Product &P : Products) {
      auto Factor = [&](Side Along, const ExprRef &Point) {
        const Stream &S = *llvm::find_if(Streams, [&](const Stream &Each) {
          return same(Each.Value, P.Factors[Along]);
        });
        ExprRef Value = element(S.Mine, Type::F64, Point);
        return Along == X && P.Subtracted ? unary(Op::Neg, Value) : Value;
      };
      Out.unrolled("y", Points[Y] / 2, [&](const ExprRef &Row) {
        Out.unrolled("x", Points[X] / 2, [&](const ExprRef &Column) {
          Effect Multiply = {Intrinsic::MultiplyTiles};
          for (int64_t Corner : {0, 1, 2, 3})
            Multiply.Args.push_back(element(Kept.lookup(P.Sum), Type::F64,
                                            (Row * 2 + Corner / 2) * Points[X] +
                                                Column * 2 + Corner % 2));
          Multiply.Args.insert(
              Multiply.Args.end(),
              {Factor(Y, Row * 2), Factor(Y, Row * 2 + 1), Factor(X, Column)});
          Out.add(std::move(Multiply));
        });
      });
    }
  }

  void openStreams(const For &Loop, const Shared &Values) {
    Streams.clear();
    for (Side S : {Y, X})
      for (const ExprRef &Value : Values.Along[S]) {
        std::string Name = sourceOf(Value);
        Body Read = {{Assign{Loop.Counter, Value}}};
        bool Crosswise = stridedShare(Read, Dims[S]->Counter) <=
                         stridedShare(Read, Loop.Counter);
        Streams.push_back(
            {S, Value,
             Out.array(Name + "_slabs", Storage::Group, Value->Ty,
                       slabsAtOnce() * Depth * pitch(S)),
             Out.array(Name + "_ahead", Storage::Private, Value->Ty, share(S)),
             Out.array(Name + "_mine", Storage::Private, Value->Ty, Points[S]),
             Crosswise});
        if (Said)
          Said->Notes[Loop.Counter].push_back(
              Crosswise ? msg::CachedBlock(Depth, side(S), Name)
                        : msg::CachedBlock(side(S), Depth, Name));
      }
    if (Said && ForUnits)
      Said->Notes[Loop.Counter].push_back(msg::MatrixUnits());
  }

  ExprRef iterationAt(const For &Loop, const ExprRef &Slab,
                      const ExprRef &Level) const {
    return Loop.Begin + Slab * Depth + cast(Loop.Counter->Ty, Level);
  }

  /// Starts to load \p Slab: to its place \p Into, or into registers.
  void fetch(const For &Loop, const ExprRef &Slab, const ExprRef &Into) {
    forEachShare([&](auto &S, auto &Own, auto &Step, auto &Level) {
      ExprRef Value = fromSource(S, Loop, Step, iterationAt(Loop, Slab, Level));
      if (Copies)
        Out.add(Effect{Intrinsic::CopyAhead,
                       {inSlab(S, Into, Level, Step), Value}});
      else
        Out.add(Store{Own, Value});
    });
    if (Copies)
      Out.add(Effect{Intrinsic::EndCopies});
  }

  /// Waits until the oldest slab in flight is in its place \p Into.
  void receive(const ExprRef &Into) {
    if (Copies)
      Out.add(Effect{Intrinsic::AwaitCopies, {i32(CopiedSlabs - 2)}});
    else
      forEachShare([&](auto &S, auto &Own, auto &Step, auto &Level) {
        Out.add(Store{inSlab(S, Into, Level, Step), Own});
      });
    Out.add(Effect{Intrinsic::Barrier});
  }

  void compute(const For &Loop, const Shared &Values, const ExprRef &Slab,
               const ExprRef &From) {
    Out.when(
        ForUnits ? call(Type::Bool, Intrinsic::HasMatrixUnits) : boolean(false),
        [&] {
          Out.unrolled("level", Depth / UnitDepth, [&](const ExprRef &Level) {
            multiplyTiles(productsOf(Loop, Values), From, Level * UnitDepth);
          });
        },
        [&] {
          Out.unrolled("level", Depth, [&](const ExprRef &Level) {
            iterate(Loop, iterationAt(Loop, Slab, Level),
                    [&](auto &S, auto &Step) {
                      return inSlab(S, From, Level, Step);
                    });
          });
        });
  }

  void sweep(const For &Loop, const Shared &Values) override {
    openStreams(Loop, Values);
    Type Ty = Loop.Counter->Ty;
    ExprRef Slabs =
        Out.let("slabs", passesBetween(Loop.Begin, Loop.End) / Depth);
    auto PlaceOf = [&](const ExprRef &Slab) {
      return Out.let("side",
                     cast(Type::I32, cast(Type::U32, Slab) % slabsAtOnce()));
    };
    // The last slab is fetched again and again: a branch would make the speed
    // depend on how the subscripts are spelt.
    auto Fetch = [&](const ExprRef &Slab) {
      fetch(Loop, minOf(Slab, Slabs - 1), Copies ? PlaceOf(Slab) : nullptr);
    };
    int64_t Lead = slabsAtOnce() - 1;
    Out.when(lt(constant(Ty, 0), Slabs), [&] {
      for (int64_t Slab = 0; Slab < Lead; ++Slab)
        Fetch(constant(Ty, Slab));
    });
    Out.loop("slab", i32(0), Slabs,
             [&](const ExprRef &Slab) {
               ExprRef From = PlaceOf(Slab);
               receive(From);
               Fetch(Slab + Lead);
               compute(Loop, Values, Slab, From);
             })
        .Hints.Unroll = 1;
    if (Copies)
      Out.add(Effect{Intrinsic::AwaitCopies, {i32(0)}});
    Out.add(Effect{Intrinsic::Barrier});
    Out.loop(Loop.Counter->Name, iterationAt(Loop, Slabs, i32(0)), Loop.End,
             [&](const ExprRef &Rest) {
               iterate(Loop, Rest, [&](auto &S, auto &Step) {
                 return fromSource(S, Loop, Step, Rest);
               });
             })
        .Hints.Unroll = 1;
  }

  int64_t KeptBytes = 0;
  unsigned Widest = 4;
  std::array<int64_t, 2> SharedBytes = {};
  /// The points are laid out for a GPU's matrix units.
  bool ForUnits = false;
  /// Each shared value is an element of global memory as it stands.
  bool OnlyLoads = true;

  // Of the kernel at hand.
  TileShape Points = {}, Neighbours = {}, Apart = {};
  int64_t Depth = 0;
  /// Slabs go to local memory without passing through registers.
  bool Copies = false;
  ExprRef Item, Place[2], Quarter, FactorColumn;
  std::vector<Stream> Streams;
  NestRemarks *Said = nullptr;
};

} // namespace

void addTileWays(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                 std::vector<Way> &Ways) {
  Reuse Tile = *findReuse(N);
  std::vector<ExprRef> Extents = extentsOf(W, N);
  auto Writer = std::make_shared<GpuTileWriter>(W, N, Tile);
  NestRemarks *Report = &Said;
  for (TileShape Shape : Writer->shapes()) {
    int64_t Width = Shape[0] * Across, Height = Shape[1] * Across;
    ExprRef Tiles = TileWriter::countTiles(Tile, Extents, Width, i64(Height));
    // Large tiles only where there are enough of them for every compute unit.
    Ways.push_back(
        {"tiles-" + std::to_string(Height) + "x" + std::to_string(Width),
         boolean(true), le(W.computeUnits() * 2, Tiles), [=](const ExprRef &) {
           Writer->write(Shape, Extents, Tiles, Report);
         }});
    Report = nullptr;
  }
  for (const Dim &D : N.Band)
    Said.set(D, msg::Parallel());
  for (size_t I : {Tile.X, Tile.Y})
    Said.set(N.Band[I], msg::ParallelVector(Across));
}

} // namespace accc::schedule
