//===- GpuTiles.cpp - Tiles through a GPU's local memory ------------------===//
//
// A work-group covers a tile. While its work-items compute from one slab of
// shared values in local memory, the next slabs are in flight. Coordinates past
// the edge are clamped, so the loop itself has no test.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Kernels/GpuTiles.h"

#include "IR/Messages.h"
#include "IR/Parts.h"
#include "Schedule/Kernels/MatrixUnits.h"
#include "Schedule/Kernels/Products.h"
#include "Schedule/Kernels/Runs.h"
#include "Schedule/Kernels/Tiles.h"
#include "Schedule/Kernels/Unrolling.h"
#include "Schedule/Loops/Collapse.h"
#include "Schedule/Loops/Shape.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A work-item's neighbouring points fill one load from local memory.
constexpr int64_t LoadBytes = 16;
/// The iterations in a slab, if local memory and the registers allow.
constexpr int64_t MaxDepth = 16;
/// The slabs in local memory at once, where the device fills them by itself.
constexpr int64_t CopiedSlabs = 3;

/// Whether neighbours in memory are neighbours along \p Side, and not \p Loop.
static bool isCrosswise(const ExprRef &Value, const Dim &Side,
                        const For &Loop) {
  Body Read = {{Assign{Loop.Counter, withoutCarries(Value)}}};
  return stridedShare(Read, Side.Counter) <= stridedShare(Read, Loop.Counter);
}

namespace {

class GpuTileWriter : public TileWriter {
public:
  GpuTileWriter(ProgramWriter &W, const Nest &N, Reuse Tile)
      : TileWriter(W, N, Tile) {
    for (const auto &Entry : Kept) {
      Needs.KeptBytes += std::max(sizeOf(Entry.first->Ty), 4U);
      Widest = std::max(Widest, sizeOf(Entry.first->Ty));
    }
    Needs.SuitsUnits = W.P.Opts.ReorderFloats && W.P.Opts.FuseMultiplyAdd;
    Finder.forEachSweep(N.Point, [&](const For &Loop, const Shared &Values) {
      Needs.SuitsUnits &= !productsOf(Loop, Values).empty();
      for (Side Along : {X, Y})
        for (const ExprRef &Value : Values.Along[Along]) {
          Needs.SharedBytes[Along] += sizeOf(Value->Ty);
          OnlyLoads &= isGlobalLoad(Along, Value);
        }
    });
  }

  TileNeeds Needs;

  void write(const TileShape &Chosen, NestRemarks *Report) {
    Shape = Chosen;
    Said = Report;
    chooseSlabs();
    Item = Out.let("item", workItem(Intrinsic::LocalId, 0, Type::U32));
    Shape.ForUnits ? layOutForUnits() : layOut();
    std::vector<ExprRef> Extents = extentsOf(W, N);
    Body Kernel = kernel(workItem(Intrinsic::GroupId), Extents, side(X),
                         i64(side(Y)), Shape.points());
    W.launch(N.Source.front().Where, Kernel,
             Grid::line(countTiles(Tile, Extents, side(X), i64(side(Y))),
                        Shape.items()),
             Shape.items());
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

  ExprRef position(const char *Name, const ExprRef &Value) {
    return Out.let(Name, cast(Type::I32, Value));
  }

  void layOutForUnits() {
    std::ranges::copy(Units.emplace(Out, Shape, Item).Place, Place);
    Neighbours = MatrixUnits::Neighbours;
    Apart = MatrixUnits::Apart;
    for (const Var *Sum : llvm::make_first_range(Kept))
      W.Effects.Reordered.add(Sum, N.AtPoint.Given);
  }

  /// A warp covers a block of work-items, which halves its local loads.
  void layOut() {
    int64_t Wide = std::min<int64_t>(Shape.Items[X], 8), High = Warp / Wide;
    int64_t Warps = Shape.Items[X] / Wide;
    Place[X] = position("column", Item % Wide + Item / Warp % Warps * Wide);
    Place[Y] =
        position("row", Item / Wide % High + Item / (Warp * Warps) * High);
    for (Side S : {X, Y}) {
      Neighbours[S] = std::min<int64_t>(Shape.Points[S], LoadBytes / Widest);
      Apart[S] = Shape.Items[S] * Neighbours[S];
      Place[S] = Place[S] * Neighbours[S];
    }
  }

  int64_t side(Side S) const { return Shape.side(S); }
  /// Padded, so that a column of a slab lies in different banks.
  int64_t pitch(Side S) const { return side(S) + 4; }
  int64_t share(Side S) const { return side(S) * Depth / Shape.items(); }

  bool isGlobalLoad(Side S, const ExprRef &Value) const {
    const Dim &Other = *Dims[1 - S];
    return Value->Kind == Op::Load && !isEmbedded(Value->Memory) &&
           !mentions(lt(Other.Begin, Other.End), Dims[S]->Counter);
  }

  void chooseSlabs() {
    const auto &Bytes = Needs.SharedBytes;
    int64_t LevelBytes = pitch(X) * Bytes[X] + pitch(Y) * Bytes[Y];
    int64_t Room = W.Limits.LocalBytes * 5 / 6;
    Copies = Shape.ForUnits && OnlyLoads &&
             CopiedSlabs * 2 * MatrixUnits::Depth * LevelBytes <= Room;
    int64_t MaxAheadBytes = Shape.points() == 64 ? 48 : 72;
    auto IsTooDeep = [&] {
      return slabsAtOnce() * Depth * LevelBytes > Room ||
             (!Shape.ForUnits &&
              share(X) * Bytes[X] + share(Y) * Bytes[Y] > MaxAheadBytes);
    };
    Depth = MaxDepth;
    while (IsTooDeep() && std::min(share(X), share(Y)) > 1)
      Depth /= 2;
  }

  int64_t slabsAtOnce() const { return Copies ? CopiedSlabs : 2; }

  ExprRef stepOf(Side S, const ExprRef &Point) const {
    return Point / Neighbours[S] * Apart[S] + Place[S] + Point % Neighbours[S];
  }

  void forEachPoint(PointBody Inside) override {
    int64_t Columns = Shape.Points[X];
    auto At = [&](const ExprRef &Row, const ExprRef &Column) {
      Inside(stepOf(X, Column), stepOf(Y, Row), Row * Columns + Column);
    };
    if (IsRolled) {
      Out.loop("slot", i32(0), i32(Shape.points()),
               [&](const ExprRef &Slot) { At(Slot / Columns, Slot % Columns); })
          .Hints.Unroll = 1;
      return;
    }
    Out.unrolled("y", Shape.Points[Y], [&](const ExprRef &Row) {
      Out.unrolled("x", Columns, [&](auto &Column) { At(Row, Column); });
    });
  }

  /// Runs \p Run in a loop. Registers take no subscript, so it gets copies.
  void rolled(Stmts Run) {
    auto Registers = Kept;
    for (auto &[V, Memory] : Kept)
      Memory =
          Out.array(V->Name + "_copy", Storage::Private, V->Ty, Shape.points());
    auto Copy = [&](const auto &From, const auto &To, const VarSet &Vars) {
      forEachPoint([&](const ExprRef &, const ExprRef &, const ExprRef &Slot) {
        for (auto [V, Memory] : From)
          if (Vars.contains(V))
            Out.add(Store{element(To.lookup(V), V->Ty, Slot),
                          element(Memory, V->Ty, Slot)});
      });
    };
    Copy(Registers, Kept, varsUsed(Run));
    {
      llvm::SaveAndRestore InLoop(IsRolled, true);
      TileWriter::pointByPoint(Run);
    }
    Copy(Kept, Registers, varsWritten(Run));
    Kept = std::move(Registers);
  }

  /// Whether any point may take \p Branch, as far as its kept variables tell.
  ExprRef mayTake(const If &Branch) {
    std::function<ExprRef(const ExprRef &)> Loosen = [&](const ExprRef &Test) {
      if (Test->Kind == Op::And || Test->Kind == Op::Or)
        return withOps(Test, {Loosen(Test->Ops[0]), Loosen(Test->Ops[1])});
      bool IsKnown = isSpeculatable(Test) && !anyNode(Test, [&](const Expr &E) {
                       return E.Variable && !Kept.contains(E.Variable);
                     });
      return IsKnown ? Test : boolean(true);
    };
    const Var *Any = Out.variable("any", boolean(false));
    Body Note = {{Assign{Any, either(use(Any), Loosen(Branch.Condition))}}};
    forEachPoint([&](const ExprRef &, const ExprRef &, const ExprRef &Slot) {
      Out.append(atSlot(Note, Slot));
    });
    return use(Any);
  }

  void pointByPoint(Stmts Run) override {
    auto IsHeavy = [&](Stmts List) {
      return anyStmt(List, isLoop) ||
             workOf(List) * Shape.points() > MaxUnrolledWork;
    };
    // A sum that is made again is rare, and must not slow the other tiles.
    if (const auto *Branch = Run.front().as<If>();
        Branch && Branch->Else.empty() && IsHeavy(Run.front())) {
      Out.when(mayTake(*Branch), [&] { rolled(Run.front()); });
      Run = Run.drop_front();
    }
    IsHeavy(Run) ? rolled(Run) : TileWriter::pointByPoint(Run);
  }

  int64_t lanes() const { return Shape.InVectors ? MaxLanes : 1; }

  /// The step and the level of the work-item's value number \p Part.
  std::pair<ExprRef, ExprRef> placeOf(const Stream &S,
                                      const ExprRef &Part) const {
    int64_t Fast = (S.Crosswise ? side(S.Along) : Depth) / lanes();
    ExprRef Low = cast(Type::I32, Item % Fast) * lanes() + Part % lanes();
    ExprRef High =
        cast(Type::I32, Item / Fast) + Part / lanes() * (Shape.items() / Fast);
    return S.Crosswise ? std::pair(Low, High) : std::pair(High, Low);
  }

  /// Runs \p Inside for this work-item's part of each slab.
  void forEachShare(
      llvm::function_ref<void(const Stream &, const ExprRef &Own,
                              const ExprRef &Step, const ExprRef &Level)>
          Inside) {
    for (const Stream &S : Streams)
      Out.unrolled("part", share(S.Along), [&](const ExprRef &Part) {
        auto [Step, Level] = placeOf(S, Part);
        Inside(S, element(S.Ahead, S.Value->Ty, Part), Step, Level);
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

  /// There are two sets of registers for a work-item's shared values.
  ExprRef mine(const Stream &S, const ExprRef &Set,
               const ExprRef &Point) const {
    return element(S.Mine, S.Value->Ty, Set * Shape.Points[S.Along] + Point);
  }

  void readLevel(const ExprRef &Slab, const ExprRef &Level,
                 const ExprRef &Set) {
    for (const Stream &S : Streams)
      Out.unrolled("point", Shape.Points[S.Along], [&](const ExprRef &Point) {
        Out.add(Store{mine(S, Set, Point),
                      inSlab(S, Slab, Level, stepOf(S.Along, Point))});
      });
  }

  /// One iteration for all points.
  void iterate(const For &Loop, const ExprRef &Iteration, const ExprRef &Set) {
    forEachPoint(
        [&](const ExprRef &StepX, const ExprRef &StepY, const ExprRef &Slot) {
          ExprRef Point[] = {Slot % Shape.Points[X], Slot / Shape.Points[X]};
          Body Step = Loop.Stmts;
          for (const Stream &S : Streams)
            replaceValue(Step, S.Value, mine(S, Set, Point[S.Along]));
          substitute(Step, {{Dims[X]->Counter, clamped(X, StepX)},
                            {Dims[Y]->Counter, clamped(Y, StepY)},
                            {Loop.Counter, Iteration}});
          Out.append(atSlot(std::move(Step), Slot));
        });
  }

  /// For the iterations from \p Level on, of which each work-item loads one.
  void readFactors(const ExprRef &Slab, const ExprRef &Level,
                   const ExprRef &Set) {
    for (const Stream &S : Streams)
      Units->forEachFactor(
          S.Along, Level, [&](auto &Number, auto &Own, auto &Step) {
            Out.add(Store{mine(S, Set, Number), inSlab(S, Slab, Own, Step)});
          });
  }

  void multiplyTiles(llvm::ArrayRef<Product> Products, const ExprRef &Set) {
    for (const Product &P : Products)
      Units->multiply(
          Kept.lookup(P.Sum), [&](int Along, const ExprRef &Number) {
            const Stream &S = *llvm::find_if(Streams, [&](const Stream &Each) {
              return same(Each.Value, P.Factors[Along]);
            });
            ExprRef Value = mine(S, Set, Number);
            return Along == X && P.Subtracted ? unary(Op::Neg, Value) : Value;
          });
  }

  void openStreams(const For &Loop, const Shared &Values) {
    Streams.clear();
    for (Side S : {Y, X})
      for (const ExprRef &Value : Values.Along[S]) {
        std::string Name = sourceOf(Value);
        bool Crosswise = isCrosswise(Value, *Dims[S], Loop);
        Streams.push_back(
            {S, Value,
             Out.array(Name + "_slabs", Storage::Group, Value->Ty,
                       slabsAtOnce() * Depth * pitch(S)),
             Out.array(Name + "_ahead", Storage::Private, Value->Ty, share(S)),
             Out.array(Name + "_mine", Storage::Private, Value->Ty,
                       2 * Shape.Points[S]),
             Crosswise});
        if (Said)
          Said->Notes[Loop.Counter].push_back(
              Crosswise ? msg::CachedBlock(Depth, side(S), Name)
                        : msg::CachedBlock(side(S), Depth, Name));
      }
    if (Said && Shape.ForUnits)
      Said->Notes[Loop.Counter].push_back(msg::MatrixUnits());
  }

  ExprRef iterationAt(const For &Loop, const ExprRef &Slab,
                      const ExprRef &Level) const {
    return Loop.Begin + Slab * Depth + cast(Loop.Counter->Ty, Level);
  }

  void fetchVectors(const For &Loop, const ExprRef &Slab) {
    for (const Stream &S : Streams)
      Out.unrolled("part", share(S.Along) / MaxLanes, [&](const ExprRef &Part) {
        auto [Step, Level] = placeOf(S, Part * MaxLanes);
        if (S.Crosswise)
          Step = minOf(Step, Left[S.Along] - MaxLanes);
        Type Ty = S.Value->Ty;
        Var *Vector = Out.Names.makeVar(sourceOf(S.Value) + "_vector", Ty);
        Vector->Lanes = MaxLanes;
        Out.define(Vector, call(Ty, Intrinsic::LoadAligned,
                                {i32(MaxLanes),
                                 fromSource(S, Loop, Step,
                                            iterationAt(Loop, Slab, Level))}));
        for (int64_t I = 0; I < MaxLanes; ++I)
          Out.add(Store{element(S.Ahead, Ty, Part * MaxLanes + I),
                        call(Ty, Intrinsic::Lane, {use(Vector), i32(I)})});
      });
  }

  /// Starts to load \p Slab: to its place \p Into, or into registers.
  void fetch(const For &Loop, const ExprRef &Slab, const ExprRef &Into) {
    if (Shape.InVectors)
      return fetchVectors(Loop, Slab);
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
        Shape.ForUnits ? call(Type::Bool, Intrinsic::HasMatrixUnits)
                       : boolean(false),
        [&] {
          Out.unrolled("level", Depth / MatrixUnits::Depth,
                       [&](const ExprRef &Level) {
                         readFactors(From, Level * MatrixUnits::Depth, i32(0));
                         multiplyTiles(productsOf(Loop, Values), i32(0));
                       });
        },
        [&] {
          computeLevels(Loop, Slab, From, i32(Depth)).Hints.Unroll =
              unrolledLevels(Loop);
        });
  }

  int64_t unrolledLevels(const For &Loop) const {
    Body Step = Loop.Stmts;
    for (const Stream &S : Streams)
      replaceValue(Step, S.Value, use(Out.Names.makeVar("", S.Value->Ty)));
    return copiesOf(std::max<int64_t>(workOf(Step), 1) * Shape.points(), Depth);
  }

  /// Few warps fit beside many points. So each reads a level ahead, also across
  /// the barrier, and need not wait for local memory.
  bool readsAhead(const For &Loop) const {
    if (Shape.ForUnits)
      return Shape.points() >= 64 && Copies;
    return Shape.points() >= 64 && Needs.KeptBytes == 4 &&
           Needs.SharedBytes[X] + Needs.SharedBytes[Y] <= 8 &&
           unrolledLevels(Loop) == Depth;
  }

  void computeAhead(const For &Loop, const ExprRef &Slab, const ExprRef &From) {
    Out.unrolled("level", Depth - 1, [&](const ExprRef &Level) {
      readLevel(From, Level + 1, (Level + 1) % 2);
      iterate(Loop, iterationAt(Loop, Slab, Level), Level % 2);
    });
    receive(i32(1) - From);
    readLevel(i32(1) - From, i32(0), i32(0));
    iterate(Loop, iterationAt(Loop, Slab, i32(Depth - 1)), i32(1));
  }

  void multiplyAhead(const For &Loop, const Shared &Values, const ExprRef &Slab,
                     const ExprRef &From, const ExprRef &Next) {
    ExprRef HasUnits = call(Type::Bool, Intrinsic::HasMatrixUnits);
    Out.when(
        HasUnits,
        [&] {
          Out.unrolled("level", Depth / MatrixUnits::Depth - 1,
                       [&](const ExprRef &Level) {
                         readFactors(From, (Level + 1) * MatrixUnits::Depth,
                                     (Level + 1) % 2);
                         multiplyTiles(productsOf(Loop, Values), Level % 2);
                       });
        },
        [&] { computeLevels(Loop, Slab, From, i32(Depth)).Hints.Unroll = 1; });
    receive(Next);
    Out.when(HasUnits, [&] {
      readFactors(Next, i32(0), i32(0));
      multiplyTiles(productsOf(Loop, Values), i32(1));
    });
  }

  For &computeLevels(const For &Loop, const ExprRef &Slab, const ExprRef &From,
                     const ExprRef &Count) {
    return Out.loop("level", i32(0), Count, [&](const ExprRef &Level) {
      readLevel(From, Level, i32(0));
      iterate(Loop, iterationAt(Loop, Slab, Level), i32(0));
    });
  }

  /// The \p Count iterations that the \p Slabs have left over.
  void finishSweep(const For &Loop, const ExprRef &Slabs,
                   const ExprRef &Count) {
    forEachShare([&](auto &S, auto &, auto &Step, auto &Level) {
      ExprRef Iteration = iterationAt(Loop, Slabs, minOf(Level, Count - 1));
      Out.add(Store{inSlab(S, i32(0), Level, Step),
                    fromSource(S, Loop, Step, Iteration)});
    });
    Out.add(Effect{Intrinsic::Barrier});
    computeLevels(Loop, Slabs, i32(0), Count).Hints.Unroll = 1;
    Out.add(Effect{Intrinsic::Barrier});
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
    bool IsAhead = readsAhead(Loop);
    Out.when(lt(constant(Ty, 0), Slabs), [&] {
      for (int64_t Slab = 0; Slab < Lead; ++Slab)
        Fetch(constant(Ty, Slab));
      if (IsAhead) {
        receive(i32(0));
        Shape.ForUnits ? readFactors(i32(0), i32(0), i32(0))
                       : readLevel(i32(0), i32(0), i32(0));
      }
    });
    Out.loop("slab", i32(0), Slabs,
             [&](const ExprRef &Slab) {
               ExprRef From = PlaceOf(Slab);
               if (!IsAhead)
                 receive(From);
               Fetch(Slab + Lead);
               if (!IsAhead)
                 compute(Loop, Values, Slab, From);
               else if (Shape.ForUnits)
                 multiplyAhead(Loop, Values, Slab, From, PlaceOf(Slab + 1));
               else
                 computeAhead(Loop, Slab, From);
             })
        .Hints.Unroll = 1;
    if (Copies)
      Out.add(Effect{Intrinsic::AwaitCopies, {i32(0)}});
    Out.add(Effect{Intrinsic::Barrier});
    ExprRef Rest = Out.let(
        "rest", cast(Type::I32, passesBetween(Loop.Begin, Loop.End) % Depth));
    Out.when(lt(i32(0), Rest), [&] { finishSweep(Loop, Slabs, Rest); });
  }

  unsigned Widest = 4;
  /// Each shared value is an element of global memory as it stands.
  bool OnlyLoads = true;

  TileShape Shape = {};
  std::array<int64_t, 2> Neighbours = {}, Apart = {};
  int64_t Depth = 0;
  /// Slabs go to local memory without passing through registers.
  bool Copies = false;
  bool IsRolled = false;
  ExprRef Item, Place[2];
  std::optional<MatrixUnits> Units;
  std::vector<Stream> Streams;
  NestRemarks *Said = nullptr;
};

} // namespace

TileNeeds needsOf(ProgramWriter &W, const Nest &N, Reuse Tile) {
  return GpuTileWriter(W, N, Tile).Needs;
}

/// Whether \p Value fills vectors along \p Fast, at each point of \p Loops.
static ExprRef fillsVectors(ProgramWriter &W, const ExprRef &Value,
                            const Var *Fast, llvm::ArrayRef<LoopRange> Loops,
                            const VarSet &Varying) {
  // The check of a likely size would pass a vector that is partly beyond it.
  if (Value->Kind != Op::Load || sizeOf(Value->Ty) != 4 ||
      isEmbedded(Value->Memory) || Value->Memory->LikelyBytes ||
      Value->Ops.size() > 1 || !isSpeculatable(Value->Ops[0]) ||
      constantSlope(Value->Ops[0], Fast) != 4)
    return boolean(false);
  auto IsAligned = [&](const ExprRef &Bytes) {
    return mentions(Bytes, Varying)
               ? boolean(false)
               : eq(binary(Op::BitAnd, Bytes, i64(VectorBytes - 1)), i64(0));
  };
  Polynomial Offset = W.P.Known.expand(Value->Ops[0]);
  ExprRef Aligned = boolean(true);
  Substitution Firsts;
  for (const LoopRange &Loop : Loops) {
    std::optional<Polynomial> Slope = Offset.slope(Loop.Counter);
    if (!Slope)
      return boolean(false);
    if (Loop.Counter != Fast)
      Aligned = both(Aligned, IsAligned(Slope->toExpr()));
    Firsts[Loop.Counter] =
        Loop.Counter == Fast ? Loop.Begin : constant(Loop.Counter->Ty, 0);
  }
  return both(Aligned, IsAligned(call(Type::I64, Intrinsic::OffsetOf,
                                      {addressOf(Value->Memory)}) +
                                 substitute(Offset.toExpr(), Firsts)));
}

ExprRef fillsVectors(ProgramWriter &W, const Nest &N, Reuse Tile) {
  VarSet Varying = varsWritten(N.Point);
  std::vector<LoopRange> Loops;
  ExprRef Fills = boolean(true);
  for (const Dim &D : N.Band) {
    Varying.insert(D.Counter);
    Loops.push_back({D.Counter, D.Begin, D.End});
    Fills = both(Fills, boolean(N.isRectangular(D)));
  }
  Loops.emplace_back();
  ReuseFinder(N, Tile).forEachSweep(N.Point, [&](auto &Loop, auto &Values) {
    Loops.back() = LoopRange::of(Loop);
    for (int Side : {0, 1})
      for (const ExprRef &Value : Values.Along[Side]) {
        const Dim &D = N.Band[Side ? Tile.Y : Tile.X];
        bool Crosswise = isCrosswise(Value, D, Loop);
        Fills = both(Fills, fillsVectors(W, Value,
                                         Crosswise ? D.Counter : Loop.Counter,
                                         Loops, Varying));
        if (Crosswise)
          Fills = both(Fills, eq(D.Extent % MaxLanes, i64(0)));
      }
  });
  return Fills;
}

void writeGpuTiles(ProgramWriter &W, const Nest &N, Reuse Tile,
                   const TileShape &Shape, NestRemarks *Said) {
  GpuTileWriter(W, N, Tile).write(Shape, Said);
}

} // namespace accc::schedule
