//===- Patches.cpp - A few neighbouring points as one ---------------------===//
//
// One light point keeps too few bytes in flight to fill a GPU's memory bus. A
// patch is a few rows of one vector of points. It loads all that they read,
// each element once; then computes; then stores.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Schedule/Kernels/Flat.h"
#include "Schedule/Kernels/Interior.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Movable.h"
#include "Schedule/Kernels/Runs.h"
#include "Schedule/Loops/Cost.h"
#include "Schedule/Loops/Shape.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The registers that a patch's loads may fill.
constexpr int64_t MaxLoadedBytes = 480;
/// Heavier patches are bound by arithmetic, and take long to build.
constexpr int64_t MaxNodes = 3000, MaxCalls = 8;

namespace {

struct Patches {
  /// Each of its points is a patch.
  Nest Coarse;
  /// For the host.
  ExprRef Possible;
  int64_t Columns, Rows;
  /// The dimension of the rows.
  size_t Y;
};

struct Shape {
  size_t X, Y;
  int64_t Columns, Rows;
};

class PatchWriter {
public:
  PatchWriter(ProgramWriter &W, const Nest &N, const Interior &Inner,
              const Movables &Moves, Shape Size)
      : W(W), N(N), Inner(Inner), Moves(Moves), Size(Size), Out(W.P.R.Names),
        Loads(Out.Names), Stores(Out.Names), Bodies(Size.Columns) {
    chooseShift();
    for (int64_t Row = 0; Row < Size.Rows; ++Row)
      for (int64_t Column = 0; Column < Size.Columns; ++Column)
        addPoint(Column, Row);
  }

  double bytesPerPoint() const {
    return static_cast<double>(Loads.bytes()) /
           static_cast<double>(Size.Columns * Size.Rows);
  }

  bool fits() const {
    int64_t Nodes = 0, Calls = 0;
    forEachNode(Bodies[0][0], [&](const ExprRef &E) {
      ++Nodes;
      Calls += rowOf(E->Callee).Cost > Cheap;
    });
    int64_t Points = Size.Columns * Size.Rows;
    return !Collides && Loads.bytes() <= MaxLoadedBytes &&
           Nodes * Points <= MaxNodes && Calls * Points <= MaxCalls;
  }

  Patches write() {
    Patches Result = {N, Moves.Possible, Size.Columns, Size.Rows, Size.Y};
    for (auto [I, D] : llvm::enumerate(Result.Coarse.Band))
      coarsen(I, D);
    ExprRef Inside = Out.let("inside", isInside());
    Out.when(Inside, [&] { interior(); });
    if (Size.Rows > 1 || llvm::is_contained(Inner.HasMargins, true))
      edges(Inside);
    Result.Coarse.Point = Out.take();
    for (const Dim &D : N.Band)
      Result.Possible = both(Result.Possible, lt(D.Begin, D.End));
    for (const Runs *Each : {&Loads, &Stores})
      Result.Possible =
          both(Result.Possible, Each->areAligned(W, N, Size.X, Size.Columns));
    return Result;
  }

private:
  /// Puts the first column of each patch at the start of a stored vector.
  void chooseShift() {
    for (bool Written : {false, true})
      for (const Movable &Place : Moves.Places)
        if (Place.WrittenLate == Written && Place.isContiguous(N.Band[Size.X]))
          Shift = Place.Offset.coefficientOf({}) / sizeOf(Place.place()->Ty) &
                  (Size.Columns - 1);
  }

  void addPoint(int64_t Column, int64_t Row) {
    Body Point = Inner.Point;
    Builder Own(Out.Names);
    for (const Movable &Place : Moves.Places) {
      Polynomial Offset =
          Place.Offset +
          Place.slope(N.Band[Size.X]) * Term{Column - Shift, {}} +
          Place.slope(N.Band[Size.Y]) * Term{Row, {}};
      const Var *Holder =
          Place.ReadEarly ? Loads.hold(Place.place(), Offset, Column) : nullptr;
      if (Place.WrittenLate) {
        int64_t Before = Stores.bytes();
        const Var *New = Stores.hold(Place.place(), Offset, Column);
        Collides |= Stores.bytes() == Before;
        if (Holder)
          Own.add(Assign{New, use(Holder)});
        Holder = New;
      }
      keepIn(Point, Place, Holder);
    }
    Own.append(Point);
    Bodies[Column].push_back(Own.take());
  }

  /// Makes dimension \p I count patches, and finds where this one starts.
  void coarsen(size_t I, Dim &D) {
    int64_t Each = I == Size.X ? Size.Columns : I == Size.Y ? Size.Rows : 1;
    ExprRef Start = wide(D.Begin), End = wide(D.End);
    if (I == Size.X) {
      Start = binary(Op::BitAnd, Start + Shift, i64(-Each));
      End = End + Shift;
    } else if (Each > 1) {
      // The patch that lacks rows is slow, so it starts first.
      Start = End - ceilDiv(End - Start, i64(Each)) * Each;
    }
    ExprRef Count =
        ceilDiv(End - (I == Size.X ? Start : wide(D.Begin)), i64(Each));
    const std::string &Name = D.Counter->Name;
    if (D.Counter->Ty == Type::I64)
      Count = select(lt(D.Begin, D.End), Count, i64(0));
    D.Counter = Out.Names.makeVar(Name + "_patch", Type::I64);
    D.Begin = i64(0);
    D.End = D.Extent = expanded(Count);
    Corner.push_back(Out.let(Name + "_corner", Start + use(D.Counter) * Each));
  }

  ExprRef column(const ExprRef &Step) const {
    return Corner[Size.X] + wide(Step) - Shift;
  }

  ExprRef isInner(const ExprRef &Column) const {
    const auto &[Begin, End] = Inner.Bounds[Size.X];
    return both(le(Begin, Column), lt(Column, End));
  }

  /// Whether all rows, and some columns, are in the interior.
  ExprRef isInside() const {
    ExprRef Inside = boolean(true);
    for (auto [I, Bounds] : llvm::enumerate(Inner.Bounds)) {
      const auto &[Begin, End] = Bounds;
      int64_t Rows = I == Size.Y ? Size.Rows : 1;
      if (I == Size.X && Inner.HasMargins[I])
        Inside = both(Inside, lt(maxOf(Begin, column(i64(0))),
                                 minOf(End, column(i64(Size.Columns)))));
      else if (I != Size.X && (Inner.HasMargins[I] || Rows > 1))
        Inside =
            both(Inside, both(le(Begin, Corner[I]), le(Corner[I] + Rows, End)));
    }
    return Inside;
  }

  void runPoint(const ExprRef &Column, const ExprRef &Row, Stmts Point) {
    VarSet Read = varsRead(Point);
    for (auto [I, D] : llvm::enumerate(N.Band))
      if (Read.contains(D.Counter))
        Out.define(D.Counter, I == Size.X   ? column(Column)
                              : I == Size.Y ? Corner[I] + wide(Row)
                                            : Corner[I]);
    Out.append(Point);
  }

  /// Whether a point past the edge may compute, from zeros, what nobody stores.
  bool isHarmless(Stmts Point) const {
    return N.Reductions.empty() && !anyStmt(Point, [](const Stmt &S) {
             return llvm::any_of(exprsOf(S), [](const ExprRef &E) {
               return mayFault(E) || anyNode(E, [](const Expr &Node) {
                        return Node.Memory && (!isEmbedded(Node.Memory) ||
                                               !asInt(Node.Ops[0]));
                      });
             });
           });
  }

  void interior() {
    llvm::SmallVector<ExprRef> Valid;
    for (int64_t Column = 0; Column < Size.Columns; ++Column)
      Valid.push_back(Size.Columns == 1
                          ? boolean(true)
                          : Out.let("valid", isInner(column(i64(Column)))));
    for (Runs *Each : {&Loads, &Stores})
      Each->declare(Out, N, Corner);
    Loads.load(Out, N.Band[Size.X], Valid);
    for (auto [Column, Rows] : llvm::enumerate(Bodies))
      Out.when(isHarmless(Rows[0]) ? boolean(true) : Valid[Column], [&] {
        for (auto [Row, Point] : llvm::enumerate(Rows))
          runPoint(i64(static_cast<int64_t>(Column)),
                   i64(static_cast<int64_t>(Row)), Point);
      });
    Stores.store(Out, N.Band[Size.X], Valid);
  }

  /// Runs the points that the interior has left out, as they were written.
  void edges(const ExprRef &Inside) {
    const Dim &X = N.Band[Size.X], &Y = N.Band[Size.Y];
    ExprRef Done = Inside;
    if (Inner.HasMargins[Size.X])
      Done = both(Done, both(isInner(column(i64(0))),
                             isInner(column(i64(Size.Columns - 1)))));
    ExprRef Lacking =
        Size.Rows == 1 ? i64(0) : maxOf(wide(Y.Begin) - Corner[Size.Y], i64(0));
    Out.when(negate(Done), [&] {
      Out.loop("row", Lacking, i64(Size.Rows),
               [&](const ExprRef &Row) {
                 Out.loop("column", i32(0), i32(Size.Columns),
                          [&](auto &Column) {
                            ExprRef At = column(Column);
                            Out.when(both(both(le(wide(X.Begin), At),
                                               lt(At, wide(X.End))),
                                          negate(both(Inside, isInner(At)))),
                                     [&] { runPoint(Column, Row, N.Point); });
                          })
                     .Hints.Unroll = 1;
               })
          .Hints.Unroll = 1;
    });
  }

  ProgramWriter &W;
  const Nest &N;
  const Interior &Inner;
  const Movables &Moves;
  Shape Size;
  Builder Out;
  Runs Loads, Stores;
  /// By column and row.
  std::vector<std::vector<Body>> Bodies;
  /// The corner along x is a multiple of the columns, and this far past the
  /// first of them.
  int64_t Shift = 0;
  std::vector<ExprRef> Corner;
  /// Two points store to one element.
  bool Collides = false;
};

} // namespace

/// The points in a vector along \p X; or 1, if neighbouring work-items would
/// then be far apart in what does not move.
static int64_t columnsFor(const Interior &Inner, const Movables &Moves,
                          const Dim &X, Symbols &Names) {
  Body Rest = Inner.Point;
  unsigned Widest = 0;
  for (const Movable &Place : Moves.Places) {
    keepIn(Rest, Place, Names.makeVar("moved", Place.place()->Ty));
    if (Place.isContiguous(X))
      Widest = std::max(Widest, sizeOf(Place.place()->Ty));
    else if (Place.slope(X).asConstant() != 0)
      return 1;
  }
  bool Walks = llvm::any_of(accessesOf(Rest), [&](const Access &A) {
    return constantSlope(A.offset(), X.Counter).value_or(0) != 0;
  });
  return Walks || !Widest ? 1 : std::min(VectorBytes / Widest, MaxLanes);
}

/// Patches for \p N, whose contiguous dimension is \p X: first with vectors,
/// then without; each only if it is of use.
static std::vector<Patches> findPatches(ProgramWriter &W, const Nest &N,
                                        size_t X) {
  if (!isPlainBox(W.P, N))
    return {};
  Interior Inner = interiorOf(N);
  Movables Moves = findMovables(W.P, N, Inner.Point);
  int64_t PointBytes = 0;
  for (const Movable &Place : Moves.Places)
    PointBytes += Place.ReadEarly ? sizeOf(Place.place()->Ty) : 0;
  if (PointBytes > MaxLoadedBytes ||
      llvm::none_of(Moves.Places, [&](const Movable &Place) {
        return Place.isContiguous(N.Band[X]);
      }))
    return {};
  std::vector<Patches> Found;
  llvm::SmallSetVector<int64_t, 2> Widths;
  Widths.insert(columnsFor(Inner, Moves, N.Band[X], W.P.R.Names));
  Widths.insert(1);
  for (int64_t Columns : Widths) {
    // Two vectors or four points keep the bus busy. More rows must save loads.
    int64_t Enough = Columns > 1 ? 2 : 4;
    std::unique_ptr<PatchWriter> Best;
    int64_t BestRows = 0;
    auto Try = [&](Shape Size, double Gain) {
      auto Next = std::make_unique<PatchWriter>(W, N, Inner, Moves, Size);
      if (Best && BestRows == Size.Rows)
        Gain = 1;
      if (Next->fits() &&
          (!Best || Next->bytesPerPoint() * Gain <= Best->bytesPerPoint())) {
        Best = std::move(Next);
        BestRows = Size.Rows;
      }
    };
    if (Columns > 1)
      Try({X, X, Columns, 1}, 1);
    // A work-group shares the rows of a plane in its cache, but not the planes.
    bool ByPlanes = Columns > 1 && N.Band.size() > 2;
    for (int64_t Rows = 2; Rows <= 2 * Enough; Rows *= 2)
      for (size_t I = 0; I < N.Band.size(); ++I)
        if (size_t Y = ByPlanes ? N.Band.size() - 1 - I : I;
            Y != X && asInt(N.Band[Y].Extent).value_or(INT64_MAX) >= 4 * Rows)
          Try({X, Y, Columns, Rows}, Rows <= Enough ? 1
                                     : ByPlanes     ? 1.05
                                                    : 1.15);
    if (Best)
      Found.push_back(Best->write());
  }
  return Found;
}

void addPatchWays(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                  std::vector<Way> &Ways) {
  // Patches would read across the rows that a transposition stages.
  if (llvm::any_of(Ways,
                   [](const Way &Other) { return Other.Name == "transposed"; }))
    return;
  size_t X = contiguousDim(N);
  for (Patches &Each : findPatches(W, N, X)) {
    if (asInt(Each.Possible) == 0)
      continue;
    Way &New =
        Ways.emplace_back(flatWay(W, N, Each.Columns > 1 ? "vectors" : "rows",
                                  std::move(Each.Coarse), Grain::Patch));
    ExprRef Full = both(le(residentItems(W) * 2, pointsOf(N)),
                        le(i64(Each.Columns * Warp / 2), N.Band[X].Extent));
    New.Possible = Each.Possible;
    New.Preferred = both(Full, le(i64(Each.Rows > 1 ? 4 * Each.Rows : 0),
                                  N.Band[Each.Y].Extent));
    Said.note(N.Band[X], (Each.Columns > 1 ? msg::VectorPatches : msg::Patches)(
                             Each.Rows, Each.Columns));
  }
}

} // namespace accc::schedule
