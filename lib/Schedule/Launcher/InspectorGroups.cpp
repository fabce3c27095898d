//===- InspectorGroups.cpp - Which accesses share an inspector ------------===//
//
// One inspector serves all of an array's accesses if it can: they mostly share
// what leads to them, as in `p[j].x` and `p[j].y`.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Launcher/InspectorGroups.h"

#include "llvm/ADT/StringSet.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Whether \p Inner is at the place of \p Outer, under all its conditions.
static bool covers(const Access &Outer, const Access &Inner) {
  if (!same(Outer.Place, Inner.Place))
    return false;
  Conditions Given = Inner.Reach.conditions();
  return llvm::all_of(Outer.Reach.conditions(), [&](const ExprRef &Needed) {
    return llvm::any_of(Given, [&](auto &C) { return same(C, Needed); });
  });
}

/// Whether each statement of \p List that makes \p Write also makes \p Read
/// there.
static bool isUpdate(const Access &Read, const Access &Write, Stmts List) {
  return !Read.Writes && Write.Writes && same(Read.Place, Write.Place) &&
         !anyStmt(List, [&](const Stmt &S) {
           const auto *Set = S.as<Store>();
           return placeWrittenBy(S) == Write.Place &&
                  !(Set && Set->Value->Kind != Op::Select &&
                    Set->Value->Ty != Type::Bool &&
                    llvm::is_contained(Set->Value->Ops, Read.Place));
         });
}

namespace {

class Grouper {
public:
  Grouper(Planner &P, const Reordering &Reordered,
          llvm::ArrayRef<Access> Unbounded, int64_t &Room)
      : P(P), Reordered(Reordered), Room(Room),
        Assigned(Knowledge::Scope(P.R.Stmts).Vars) {
    llvm::StringSet<> Seen;
    for (const Access &A : Unbounded) {
      std::string Key = keyOf(A) + (A.Writes && !isRow(A) ? "w" : "r");
      if (isSteady(A) && !Seen.insert(Key).second)
        continue;
      if (!Accesses.empty() && isUpdate(*Accesses.back(), A, P.R.Stmts)) {
        Places.back().Writes = true;
        continue;
      }
      Accesses.push_back(&A);
      Places.push_back({A.Place, !A.Writes, A.Writes});
    }
  }

  bool find() {
    if (add(Places))
      return Room >= 0;
    size_t Tried = Places.size();
    bool Loose = dropHidden();
    if (!(Places.size() < Tried ? findInParts(Places) : findInHalves(Places)))
      return false;
    Inspectors.front().Loose |= Loose;
    return true;
  }

  std::vector<Inspection> Inspectors;

private:
  static bool isRow(const Access &A) {
    return A.memory()->Kind == Storage::Rows;
  }

  bool isSteady(const Access &A) const {
    return A.Reach.Certain && !mentions(A.Place, Assigned) &&
           llvm::none_of(A.Reach.conditions(),
                         [&](auto &C) { return mentions(C, Assigned); });
  }

  bool add(llvm::ArrayRef<Sought> Some) {
    std::optional<Inspection> Inspector = inspect(P, Reordered, Some);
    if (!Inspector)
      return false;
    forEachNode(Inspector->Stmts, [&](const ExprRef &) { --Room; });
    Inspectors.push_back(std::move(*Inspector));
    return true;
  }

  bool findInParts(llvm::ArrayRef<Sought> Some) {
    return add(Some) ? Room >= 0 : findInHalves(Some);
  }

  bool findInHalves(llvm::ArrayRef<Sought> Some) {
    size_t Half = Some.size() / 2;
    return Half > 0 && findInParts(Some.take_front(Half)) &&
           findInParts(Some.drop_front(Half));
  }

  /// A guard that the host cannot know does not matter, if the element is
  /// touched without it too. Returns whether a read now stands for a write.
  bool dropHidden() {
    bool Loose = false;
    for (size_t Index = Places.size(); Index-- > 0;) {
      const Access *Hidden = Accesses[Index];
      auto *Wider = llvm::find_if(Accesses, [&](const Access *Other) {
        return Other != Hidden && covers(*Other, *Hidden) && isSteady(*Other);
      });
      if (Wider == Accesses.end() || inspect(P, Reordered, Places[Index]))
        continue;
      Sought &Kept = Places[Wider - Accesses.begin()];
      Loose |= Places[Index].Writes && !Kept.Writes && !isRow(*Hidden);
      Kept.Reads |= Places[Index].Reads;
      Kept.Writes |= Places[Index].Writes;
      Accesses.erase(Accesses.begin() + Index);
      Places.erase(Places.begin() + Index);
    }
    return Loose;
  }

  Planner &P;
  const Reordering &Reordered;
  int64_t &Room;
  VarSet Assigned;
  llvm::SmallVector<const Access *> Accesses;
  /// One for each of Accesses.
  llvm::SmallVector<Sought> Places;
};

} // namespace

std::vector<Inspection> inspectAll(Planner &P, const Reordering &Reordered,
                                   llvm::ArrayRef<Access> Unbounded,
                                   int64_t &Room) {
  if (Unbounded.empty() || Room < 0)
    return {};
  Grouper Finder(P, Reordered, Unbounded, Room);
  if (!Finder.find())
    return {};
  return std::move(Finder.Inspectors);
}

} // namespace accc::schedule
