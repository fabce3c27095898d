//===- CpuTiles.cpp - Packed panels and vector registers ------------------===//
//
// A work-item has a tall, narrow tile. It packs the values that run along x
// into a panel that stays in the second cache, and takes its rows a few at a
// time, with their results in vector registers.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Kernels/Tiles.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// One register of AVX-512, or two of AVX2.
constexpr int64_t VectorBytes = 64;
/// 24 of AVX-512's registers of results, with four vectors to a row; or 12 of
/// AVX2's, with one.
constexpr int64_t MaxRows = 6;
constexpr int64_t VectorsAcross = 4;
/// A lower tile would spend too much of its time on packing.
constexpr int64_t LeastHeight = 48, MostHeight = 258;
constexpr int64_t TilesPerCore = 4;
constexpr int64_t PanelBytes = 96 * 1024;

namespace {

class CpuTileWriter : public TileWriter {
public:
  CpuTileWriter(ProgramWriter &W, const Nest &N, Reuse Tile)
      : TileWriter(W, N, Tile) {}

  bool write(NestRemarks &Said) {
    if (Kept.empty() || Kept.size() > 4)
      return false;
    Finder.forEachSweep(N.Point, [&](const For &, const Shared &Values) {
      Ty = Values.Along[X].front()->Ty;
    });
    bool Fits = sizeOf(Ty) >= 4;
    Finder.forEachSweep(N.Point, [&](const For &Loop, const Shared &Values) {
      Fits &= fitsVectors(Loop, Values);
    });
    if (!Fits)
      return false;
    Lanes = VectorBytes / sizeOf(Ty);
    std::vector<ExprRef> Extents = extentsOf(W, N);
    ExprRef Height = heightFor(Extents);
    W.launch(N.Source.front().Where,
             kernel(workItem(Intrinsic::GlobalId), Extents, width(), Height,
                    width() * MostHeight),
             Grid::line(countTiles(Tile, Extents, width(), Height), 1), 1);
    Said.OnCpu = msg::PackedTiles(MostHeight, width());
    return true;
  }

private:
  int64_t width() const { return Lanes * VectorsAcross; }

  /// Tiles of like height, and enough of them for all the cores.
  ExprRef heightFor(llvm::ArrayRef<ExprRef> Extents) {
    ExprRef Rows = maxOf(Extents[Tile.Y], i64(1));
    ExprRef Strips = W.Host.let(
        "strips", maxOf(countTiles(Tile, Extents, width(), Rows), i64(1)));
    ExprRef Wanted = ceilDiv(W.coresFor(N) * TilesPerCore, Strips);
    ExprRef Parts =
        W.Host.let("parts", maxOf(ceilDiv(Rows, i64(MostHeight)),
                                  minOf(Wanted, Rows / LeastHeight)));
    return W.Host.let("height", ceilDiv(Rows, Parts * MaxRows) * MaxRows);
  }

  /// The statements of \p Loop as assignments alone, if they can be.
  static std::optional<std::vector<Assign>> assignmentsOf(const For &Loop) {
    std::vector<Assign> Steps;
    for (const Stmt &S : Loop.Stmts) {
      const auto *Branch = S.as<If>();
      const Assign *Set =
          Branch && Branch->Then.size() == 1 && Branch->Else.empty()
              ? Branch->Then[0].as<Assign>()
              : S.as<Assign>();
      if (Set && Branch)
        Steps.push_back({Set->Target, select(Branch->Condition, Set->Value,
                                             use(Set->Target))});
      else if (Set)
        Steps.push_back(*Set);
      else if (!S.is<Declare>())
        return std::nullopt;
    }
    return Steps;
  }

  bool variesAlongX(const ExprRef &E) const {
    return mentions(E, Dims[X]->Counter) || mentions(E, Assigned);
  }

  bool fitsVectors(const ExprRef &E, const Shared &Values) const {
    auto Fits = [&](const ExprRef &Part) { return fitsVectors(Part, Values); };
    if (E->Ty != Ty)
      return false;
    if (!variesAlongX(E) || Assigned.contains(E->Variable) ||
        llvm::any_of(Values.Along[X],
                     [&](auto &Value) { return same(Value, E); }))
      return true;
    switch (E->Kind) {
    case Op::Select:
      // Vectors evaluate both sides, so neither may need its condition.
      return llvm::is_contained({Op::Lt, Op::Le, Op::Eq, Op::Ne},
                                E->Ops[0]->Kind) &&
             variesAlongX(E->Ops[0]) && llvm::all_of(E->Ops[0]->Ops, Fits) &&
             llvm::all_of(llvm::drop_begin(E->Ops), [&](const ExprRef &Side) {
               Body Own = {{Assign{nullptr, Side}}};
               for (const std::vector<ExprRef> &Along : Values.Along)
                 for (const ExprRef &Value : Along)
                   replaceValue(Own, Value, constant(Value->Ty, 1));
               return arraysUsed(Own).empty() && Fits(Side);
             });
    case Op::Call:
      return has(E->Callee, trait::Math) && E->Callee != Intrinsic::BesselJ &&
             E->Callee != Intrinsic::BesselY && llvm::all_of(E->Ops, Fits);
    case Op::Var:
    case Op::Load:
    case Op::Cast:
    case Op::Bitcast:
    case Op::Rem:
      return false;
    default:
      return (isFloat(Ty) || E->Kind != Op::Div) && llvm::all_of(E->Ops, Fits);
    }
  }

  bool fitsVectors(const For &Loop, const Shared &Values) const {
    std::optional<std::vector<Assign>> Steps = assignmentsOf(Loop);
    return Steps &&
           llvm::all_of(Values.Along[X],
                        [&](auto &E) { return E->Ty == Ty; }) &&
           llvm::all_of(*Steps, [&](auto &Set) {
             return fitsVectors(Set.Value, Values);
           });
  }

  void forEachPoint(PointBody Inside) override {
    // A block of rows may begin at the last one.
    ExprRef Rows = minOf(Left[Y] + (MaxRows - 1), i32(MostHeight));
    Out.loop("y", i32(0), Rows, [&](const ExprRef &Row) {
      Out.loop("x", i32(0), i32(width()), [&](const ExprRef &Column) {
        Inside(Column, Row, Row * width() + Column);
      });
    });
  }

  const Var *vector(const std::string &Name, const ExprRef &Value) {
    Var *V = Out.Names.makeVar(Name, Ty);
    V->Lanes = Lanes;
    Out.define(V, Value);
    return V;
  }

  ExprRef loadVector(const Array *Memory, const ExprRef &Index) const {
    return call(Ty, Intrinsic::LoadVector,
                {i32(Lanes), element(Memory, Ty, Index)});
  }

  /// The registers of one vector of points.
  struct Registers {
    ExprRef Row, Slot;
    llvm::MapVector<const Var *, const Var *> Vars;
    std::vector<ExprRef> FromPanels;
  };

  ExprRef vectorOf(const ExprRef &E, const For &Loop, const Shared &Values,
                   const Registers &Own, const ExprRef &Iteration) const {
    if (const Var *V = Own.Vars.lookup(E->Variable))
      return use(V);
    for (auto [Value, Loaded] : llvm::zip(Values.Along[X], Own.FromPanels))
      if (same(Value, E))
        return Loaded;
    if (!variesAlongX(E))
      return call(Ty, Intrinsic::Splat,
                  {i32(Lanes), valueAt(Y, E, Own.Row, Loop, Iteration)});
    Expr Copy = *E;
    for (ExprRef &Operand : Copy.Ops)
      Operand = vectorOf(Operand, Loop, Values, Own, Iteration);
    return std::make_shared<Expr>(std::move(Copy));
  }

  /// \p Rows rows from \p Top and \p Count vectors from \p First, through one
  /// panel.
  void block(const For &Loop, const Shared &Values, const ExprRef &Top,
             int64_t Rows, const ExprRef &First, int64_t Count,
             const ExprRef &From, const ExprRef &Levels) {
    std::vector<Registers> All;
    for (int64_t Row = 0; Row < Rows; ++Row) {
      ExprRef Counter = Out.let(Dims[Y]->Counter->Name, clamped(Y, Top + Row));
      for (int64_t I = 0; I < Count; ++I) {
        Registers &Own = All.emplace_back(Counter, (Top + Row) * width() +
                                                       (First + I) * Lanes);
        for (const auto &[V, Memory] : Kept)
          if (Used.contains(V))
            Own.Vars[V] = vector(V->Name, loadVector(Memory, Own.Slot));
      }
    }
    Out.loop("level", i32(0), Levels, [&](const ExprRef &Level) {
      ExprRef Iteration =
          Out.let(Loop.Counter->Name, From + cast(From->Ty, Level));
      std::vector<std::vector<ExprRef>> Loaded(Count);
      for (int64_t I = 0; I < Count; ++I)
        for (const Array *Panel : Panels)
          Loaded[I].push_back(use(vector(
              "packed",
              loadVector(Panel, Level * width() + (First + I) * Lanes))));
      for (auto [Index, Lasting] : llvm::enumerate(All)) {
        Registers Own = Lasting;
        Own.FromPanels = Loaded[Index % Count];
        for (const Assign &Set : Steps) {
          ExprRef Value = vectorOf(Set.Value, Loop, Values, Own, Iteration);
          if (const Var *V = Own.Vars.lookup(Set.Target))
            Out.add(Assign{V, Value});
          else
            Own.Vars[Set.Target] = vector(Set.Target->Name, Value);
        }
      }
    });
    for (const Registers &Own : All)
      for (const auto &[V, Register] : Own.Vars)
        Out.add(Effect{Intrinsic::StoreVector,
                       {i32(Lanes), element(Kept.lookup(V), Ty, Own.Slot),
                        use(Register)}});
  }

  void pack(const For &Loop, const Shared &Values, const ExprRef &From,
            const ExprRef &Levels, const ExprRef &Vectors) {
    auto Fill = [&](bool Whole) {
      Out.loop("level", i32(0), Levels, [&](const ExprRef &Level) {
        ExprRef Columns = Whole ? i32(width()) : Vectors * Lanes;
        Out.loop("x", i32(0), Columns, [&](const ExprRef &Step) {
          ExprRef Counter =
              Whole ? Corner[X] + cast(Corner[X]->Ty, Step) : clamped(X, Step);
          for (auto [Value, Panel] : llvm::zip(Values.Along[X], Panels))
            Out.add(Store{element(Panel, Ty, Level * width() + Step),
                          valueAt(X, Value, Counter, Loop,
                                  From + cast(From->Ty, Level))});
        });
      });
    };
    Out.when(
        eq(Left[X], i32(width())), [&] { Fill(true); }, [&] { Fill(false); });
  }

  void sweep(const For &Loop, const Shared &Values) override {
    Steps = *assignmentsOf(Loop);
    Used = varsUsed(Loop.Stmts);
    int64_t Depth = PanelBytes /
                    (VectorsAcross * VectorBytes * std::ssize(Values.Along[X]));
    int64_t Results = llvm::count_if(
        Kept, [&](auto &Entry) { return Used.contains(Entry.first); });
    int64_t Rows =
        std::max<int64_t>(MaxRows / std::max<int64_t>(Results, 1), 1);
    Panels.clear();
    for (const ExprRef &Value : Values.Along[X])
      Panels.push_back(Out.array(sourceOf(Value) + "_panel", Storage::Private,
                                 Ty, Depth * width()));

    ExprRef AllAtOnce =
        Out.let("all_at_once", both(call(Type::Bool, Intrinsic::WideVectors),
                                    lt(i32(width() / 2), Left[X])));
    ExprRef Vectors = Out.let("vectors", select(AllAtOnce, i32(VectorsAcross),
                                                ceilDiv(Left[X], i32(Lanes))));
    ExprRef Count =
        Out.let("panels", ceilDiv(passesBetween(Loop.Begin, Loop.End),
                                  constant(Loop.End->Ty, Depth)));
    Out.loop("panel", i32(0), Count, [&](const ExprRef &Panel) {
      ExprRef From = Out.let("from", Loop.Begin + Panel * Depth);
      ExprRef Levels = Out.let(
          "levels",
          cast(Type::I32, minOf(Loop.End - From, constant(From->Ty, Depth))));
      pack(Loop, Values, From, Levels, Vectors);
      Out.loop("top", i32(0), Left[Y],
               [&](const ExprRef &Top) {
                 Out.when(
                     AllAtOnce,
                     [&] {
                       block(Loop, Values, Top, Rows, i32(0), VectorsAcross,
                             From, Levels);
                     },
                     [&] {
                       Out.loop("part", i32(0), Vectors,
                                [&](const ExprRef &Part) {
                                  block(Loop, Values, Top, Rows, Part, 1, From,
                                        Levels);
                                });
                     });
               })
          .Step = i32(Rows);
    });
  }

  VarSet Assigned = Knowledge::Scope(N.Point).Vars;
  Type Ty = Type::Bool;
  int64_t Lanes = 0;
  // Of the loop at hand.
  std::vector<Assign> Steps;
  VarSet Used;
  std::vector<const Array *> Panels;
};

} // namespace

bool writeCpuTiles(ProgramWriter &W, const Nest &N, NestRemarks &Said) {
  std::optional<Contraction> Product = findProduct(W.P, N);
  if (!Product || !CpuTileWriter(W, Product->Form, Product->Tile).write(Said))
    return false;
  for (const Var *Sum : Product->Reordered)
    W.Effects.Reordered.add(Sum, N.AtPoint.Given);
  return true;
}

} // namespace accc::schedule
