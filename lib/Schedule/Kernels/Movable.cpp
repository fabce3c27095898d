//===- Movable.cpp - Accesses that may leave their point ------------------===//

#include "Schedule/Kernels/Movable.h"
#include "IR/Links.h"

#include "llvm/ADT/Sequence.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

bool Movable::isContiguous(const Dim &D) const {
  return slope(D).asConstant() == sizeOf(place()->Ty);
}

bool isOpenBox(const Planner &P, const Nest &N) {
  auto IsOpen = [&](const Dim &D) {
    const LoopHints &Hints = D.Hints;
    return N.isRectangular(D) && !readsMemory(D.Begin) && !readsMemory(D.End) &&
           !Hints.GangWidth && !Hints.VectorWidth && !Hints.SeqWidth &&
           !Hints.Tile && !Hints.Unroll && !Hints.Short;
  };
  // Moving a place rewrites the whole point, so the cost is its size squared.
  constexpr size_t MaxNodes = 5000;
  size_t Nodes = 0;
  forEachNode(N.Point, [&](const ExprRef &) { ++Nodes; });
  return Nodes <= MaxNodes && llvm::all_of(N.Band, IsOpen) &&
         !P.R.VectorLength && N.Updates.empty() && !N.needsOrder() &&
         !contains<Trap>(N.Point) && !contains<Atomic>(N.Point) &&
         !contains<Effect>(N.Point);
}

bool isPlainBox(const Planner &P, const Nest &N) {
  return isOpenBox(P, N) && arraysDeclared(N.Point).empty() &&
         llvm::none_of(arraysUsed(N.Point), isScattered);
}

bool surelyStores(Stmts List, const ExprRef &Place) {
  for (const Stmt &S : List.take_until([](auto &S) { return leaves(S); })) {
    const auto *Branch = S.as<If>();
    if (Branch ? surelyStores(Branch->Then, Place) &&
                     surelyStores(Branch->Else, Place)
               : S.is<Store>() && same(placeWrittenBy(S), Place))
      return true;
  }
  return false;
}

static bool isCertain(const Access &A) {
  return A.Reach.Certain && A.Reach.Guards.empty() && A.Reach.Loops.empty();
}

namespace {

class Finder {
public:
  Finder(Planner &P, const Nest &N, Stmts Point)
      : P(P), N(N), Point(Point), All(accessesOf(Point)),
        Assigned(varsWritten(Point)) {
    for (const Access &A : All)
      Offsets.push_back(steadyOffset(A));
  }

  Movables run() {
    Movables Found = {{}, boolean(true)};
    ArraySet Stored;
    for (size_t I = 0; I < All.size(); ++I) {
      if (llvm::any_of(Stored, [&](auto *A) { return A != All[I].memory(); }))
        Found.Possible = negate(call(Type::Bool, Intrinsic::ArraysOverlap));
      if (All[I].Writes)
        Stored.insert(All[I].memory());
      if (!Offsets[I] || llvm::any_of(llvm::seq(I), [&](size_t Earlier) {
            return relate(Earlier, I) == Same;
          }))
        continue;
      if (Movable Place = examine(I); Place.ReadEarly || Place.WrittenLate)
        Found.Places.push_back(std::move(Place));
    }
    return Found;
  }

private:
  enum Relation { Apart, Same, MayMeet };

  std::optional<Polynomial> steadyOffset(const Access &A) const {
    if (isEmbedded(A.memory()) || isScattered(A.memory()) ||
        mentions(A.offset(), Assigned) || readsMemory(A.offset()) ||
        mayFault(A.offset()))
      return std::nullopt;
    Polynomial Offset = P.Known.expand(A.offset());
    for (const Dim &D : N.Band) {
      std::optional<Polynomial> Slope = Offset.slope(D.Counter);
      if (!Slope || llvm::any_of(N.Band, [&](const Dim &Other) {
            return mentions(Slope->toExpr(), Other.Counter);
          }))
        return std::nullopt;
    }
    return Offset.dividedBy(A.bytes()) ? std::optional(Offset) : std::nullopt;
  }

  Relation relate(size_t A, size_t B) const {
    if (All[A].memory() != All[B].memory())
      return Apart;
    if (!Offsets[A] || !Offsets[B])
      return MayMeet;
    std::optional<int64_t> Gap = (*Offsets[B] - *Offsets[A]).asConstant();
    if (Gap == 0 && All[A].Place->Ty == All[B].Place->Ty)
      return Same;
    return Gap && (*Gap >= All[A].bytes() || -*Gap >= All[B].bytes()) ? Apart
                                                                      : MayMeet;
  }

  /// Follows the element of access \p First through the point.
  Movable examine(size_t First) const {
    Movable Place = {{}, *Offsets[First]};
    bool Touched = false, Stored = false, SurelyStored = false;
    bool ReadsOld = false, ReadsOwn = false;
    bool OthersStored = false, Tangled = false, Watched = false;
    for (auto [I, A] : llvm::enumerate(All)) {
      Relation Is = relate(First, I);
      if (Is == MayMeet) {
        OthersStored |= A.Writes;
        Watched |= Stored;
      }
      if (Is != Same)
        continue;
      Place.Spellings.push_back(A.Place);
      Touched |= isCertain(A);
      Stored |= A.Writes;
      SurelyStored |= A.Writes && isCertain(A);
      if (!A.Writes) {
        ReadsOld |= !SurelyStored;
        ReadsOwn |= Stored;
        Tangled |= OthersStored;
      }
    }
    SurelyStored |= Stored && !ReadsOld && surelyStores(Point, Place.place());
    Place.WrittenLate = SurelyStored && !Tangled && !Watched;
    Place.ReadEarly =
        ReadsOld && Touched && !Tangled && (Place.WrittenLate || !ReadsOwn);
    return Place;
  }

  Planner &P;
  const Nest &N;
  Stmts Point;
  std::vector<Access> All;
  VarSet Assigned;
  std::vector<std::optional<Polynomial>> Offsets;
};

} // namespace

Movables findMovables(Planner &P, const Nest &N, Stmts Point) {
  // In a loop, a store comes before the loads that stand above it.
  if (contains<For>(Point) || contains<While>(Point))
    return {{}, boolean(false)};
  return Finder(P, N, Point).run();
}

void keepIn(Body &Point, const Movable &Moved, const Var *Holder) {
  auto IsMoved = [&](const ExprRef &E) {
    return E->Memory && llvm::any_of(Moved.Spellings, [&](const ExprRef &Own) {
             return same(Own, E);
           });
  };
  auto Replace = [&](const ExprRef &E) { return IsMoved(E) ? use(Holder) : E; };
  replaceStmts(Point, [&](Stmt &S) -> Body {
    if (const auto *Write = S.as<Store>(); Write && IsMoved(Write->Place)) {
      ExprRef Value = rewrite(Write->Value, Replace);
      return {Moved.WrittenLate ? Stmt{Assign{Holder, Value}, S.Where}
                                : Stmt{Store{Write->Place, Value}, S.Where}};
    }
    for (ExprRef *E : exprsOf(S))
      *E = rewrite(*E, Replace);
    return {std::move(S)};
  });
}

} // namespace accc::schedule
