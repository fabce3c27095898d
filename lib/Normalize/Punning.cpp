//===- Punning.cpp - Pointers that are also seen as other data ------------===//
//
// Types do not keep accesses apart: memcpy, a union or -fno-strict-aliasing may
// reach a pointer's bytes. So this goes by where in an element each access is.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Punning.h"

#include "Normalize/Naming.h"
#include "Symbolic/Polynomial.h"

#include <numeric>
#include <set>

namespace accc::norm {
namespace {

/// So many bytes from each offset `Begin + k * Stride` in a root.
struct Window {
  int64_t Begin = 0;
  int64_t Stride = 0;
  int64_t Bytes = 0;

  auto operator<=>(const Window &) const = default;
};

/// A place lies in all of these. The first is its own, and the others are those
/// of the member arrays around it. Empty if a pointer never gets a value.
using Position = std::vector<Window>;

/// Where in its root each pointer may point.
class Positions {
public:
  Positions(const Context &C, PointsTo &Pointers);
  Position of(const ExprRef &Pointer) const;

private:
  bool isInOwnArray(const ExprRef &Access) const;
  llvm::SmallVector<const void *, 2> holdersOf(const ExprRef &Pointer) const;
  void advance(Position &Place, const Polynomial &Step) const;

  const Context &C;
  PointsTo &Pointers;
  /// By variable; and by root, for all the pointers in an array of the
  /// region's.
  std::map<const void *, Position> Held;
  /// Of the loops from 0 to a constant, by which lowering copies or fills an
  /// array.
  llvm::DenseMap<const Var *, int64_t> Trips;
};

struct Accesses {
  std::set<Position> ToPointers;
  /// With whether they may be to an array that ends a struct.
  std::set<std::pair<Position, bool>> ToOthers;
};

} // namespace

static Position join(Position A, const Position &B) {
  if (A.empty() || B.empty())
    return A.empty() ? B : A;
  A.resize(std::min(A.size(), B.size()));
  for (auto [Own, Other] : llvm::zip(A, B)) {
    Own.Stride =
        std::gcd(std::gcd(Own.Stride, Other.Stride), Own.Begin - Other.Begin);
    Own.Bytes = std::max(Own.Bytes, Other.Bytes);
  }
  return A;
}

Positions::Positions(const Context &C, PointsTo &Pointers)
    : C(C), Pointers(Pointers) {
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    if (const auto *Loop = S.as<For>(); Loop && asInt(Loop->Begin) == 0)
      Trips[Loop->Counter] = asInt(Loop->End).value_or(0);
  });
  for (bool Grew = true; std::exchange(Grew, false);)
    forEachStmt(C.R.Stmts, [&](const Stmt &S) {
      ExprRef Place = placeWrittenBy(S);
      if (!(S.is<Assign>() || (Place && isInOwnArray(Place))) ||
          exprsOf(S).back()->Ty != Type::Ptr)
        return;
      for (const void *Holder : holdersOf(Place ? Place : use(varSetBy(S)))) {
        Position Wider = join(Held[Holder], of(exprsOf(S).back()));
        Grew |= std::exchange(Held[Holder], Wider) != Wider;
      }
    });
}

bool Positions::isInOwnArray(const ExprRef &Access) const {
  return Access->Ty == Type::Ptr &&
         llvm::any_of(
             Pointers.targetsOf(Access->Ops[0]),
             [](const MemoryRange &Holder) { return Holder.Object->Memory; });
}

/// \p Pointer is a variable or a Load.
llvm::SmallVector<const void *, 2>
Positions::holdersOf(const ExprRef &Pointer) const {
  if (Pointer->Variable)
    return {Pointer->Variable};
  llvm::SmallVector<const void *, 2> Holders;
  for (const MemoryRange &Target : Pointers.targetsOf(Pointer->Ops[0]))
    Holders.push_back(Target.Object);
  return Holders;
}

void Positions::advance(Position &Place, const Polynomial &Step) const {
  Place.front().Begin += Step.constantTerm();
  auto Terms = llvm::to_vector(Step.variableTerms());
  llvm::sort(Terms,
             [](auto &A, auto &B) { return A.Coefficient > B.Coefficient; });
  for (const Term &T : Terms) {
    Window Start = Place.front();
    Place.front().Stride = std::gcd(Start.Stride, T.Coefficient);
    Start.Bytes = Trips.lookup(asVar(T.atom())) * T.Coefficient;
    if (Start.Bytes > 0)
      Place.push_back(Start);
  }
}

Position Positions::of(const ExprRef &Pointer) const {
  const Var *V = asVar(Pointer);
  if (V ? !C.isInput(V) : Pointer->Kind == Op::Load && isInOwnArray(Pointer)) {
    Position All;
    for (const void *Holder : holdersOf(Pointer))
      if (auto Found = Held.find(Holder); Found != Held.end())
        All = join(All, Found->second);
    return All;
  }
  if (Pointer->Kind == Op::Int)
    return {};
  if (Pointer->Kind == Op::Select)
    return join(of(Pointer->Ops[1]), of(Pointer->Ops[2]));
  if (Pointer->Kind != Op::Add && !isSubarray(Pointer))
    return {Window()};
  Position Place = of(Pointer->Ops[0]);
  if (Place.empty())
    return Place;
  if (isSubarray(Pointer))
    Place.push_back({Place[0].Begin, Place[0].Stride, Pointer->Ops[1]->Int});
  else
    advance(Place, Polynomial::linear(asOffset(Pointer->Ops[1])));
  return Place;
}

static bool mayMeet(const Window &Pointer, const Window &Other,
                    bool MayEndStruct) {
  int64_t Gap = Other.Begin - Pointer.Begin;
  if (MayEndStruct && !Pointer.Stride && Gap >= Pointer.Bytes)
    return false;
  return mayOverlap(Pointer.Bytes, Other.Bytes, Gap,
                    std::gcd(Pointer.Stride, Other.Stride));
}

static bool mayMeet(const Position &Pointer, const Position &Other,
                    bool MayEndStruct) {
  for (const Window &A : Pointer)
    for (const Window &B : Other)
      if (!mayMeet(A, B, MayEndStruct))
        return false;
  return true;
}

llvm::DenseSet<const Root *> findPunnedRoots(const Context &C,
                                             PointsTo &Pointers) {
  Positions Places(C, Pointers);
  llvm::DenseMap<const Root *, Accesses> ByRoot;
  auto Note = [&](const ExprRef &Access, bool Writes) {
    Position Place = Places.of(Access->Ops[0]);
    if (Place.empty())
      return;
    bool IsPointer = Access->Ty == Type::Ptr;
    llvm::StringRef Array = llvm::StringRef(Access->Spelling).rsplit('[').first;
    bool MayEndStruct = isFloat(Access->Ty) || namesMember(Array);
    Place.front().Bytes = sizeOf(Access->Ty);
    for (const MemoryRange &Target : Pointers.targetsOf(Access->Ops[0])) {
      if (!Target.Object->Memory && Writes == IsPointer)
        continue;
      if (IsPointer)
        ByRoot[Target.Object].ToPointers.insert(Place);
      else
        ByRoot[Target.Object].ToOthers.emplace(Place, MayEndStruct);
    }
  };
  forEachRead(C.R.Stmts, [&](const ExprRef &Read) { Note(Read, false); });
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    if (ExprRef Place = placeWrittenBy(S))
      Note(Place, true);
  });

  llvm::DenseSet<const Root *> Punned;
  for (const auto &[Object, Found] : ByRoot)
    for (const Position &Pointer : Found.ToPointers)
      for (const auto &[Other, MayEndStruct] : Found.ToOthers)
        if (mayMeet(Pointer, Other, MayEndStruct))
          Punned.insert(Object);
  return Punned;
}

} // namespace accc::norm
