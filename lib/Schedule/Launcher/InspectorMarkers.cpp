//===- InspectorMarkers.cpp - What an inspector touches -------------------===//

#include "Schedule/Launcher/InspectorMarkers.h"

#include "Analysis/Liveness.h"
#include "Analysis/Shields.h"
#include "Analysis/Slice.h"
#include "IR/Edit.h"
#include "IR/Intrinsics.h"
#include "IR/Parts.h"
#include "IR/Sorts.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

bool isMarker(const Stmt &S) {
  return asEffect(S, Intrinsic::Touch) != nullptr;
}

/// \p Guard, with each test of \p Running given the result that leads to
/// \p Outcome.
static ExprRef assuming(const ExprRef &Guard, const Var *Running,
                        bool Outcome) {
  if (!mentions(Guard, Running))
    return Guard;
  if (Guard->Kind == Op::Not)
    return negate(assuming(Guard->Ops[0], Running, !Outcome));
  if (Guard->Kind != Op::And && Guard->Kind != Op::Or)
    return boolean(Outcome);
  return binary(Guard->Kind, assuming(Guard->Ops[0], Running, Outcome),
                assuming(Guard->Ops[1], Running, Outcome));
}

namespace {

class Marking {
public:
  explicit Marking(llvm::ArrayRef<Sought> All) {
    for (const Sought &Each : All) {
      Sought &Known = Places.try_emplace(Each.Place.get(), Each).first->second;
      Known.Reads |= Each.Reads;
      Known.Writes |= Each.Writes;
    }
  }

  /// A guard was left out.
  bool Loose = false;

  Body list(Stmts List) {
    Body Result;
    for (const Stmt &S : List) {
      if (S.is<Sort>()) {
        append(Result, list(loopOverKeys(S)));
        continue;
      }
      Body Markers;
      forEachUse(S, [&](const ExprRef &E, const Sought &Used) {
        append(Markers, markersIn(E, Used, S));
      });
      append(Result, Markers);
      Stmt Copy = S;
      if (S.is<For>())
        Loops.push_back(S.as<For>());
      if (!markRiders(S, Result))
        for (auto [To, From] : llvm::zip(bodiesOf(Copy), bodiesOf(S)))
          *To = list(*From);
      if (S.is<For>())
        Loops.pop_back();
      if (auto *Loop = Copy.as<While>())
        append(Loop->Stmts, Markers);
      Result.push_back(std::move(Copy));
    }
    return Result;
  }

private:
  /// Whether \p Node is sought, and for the same bytes and use as \p Used.
  bool isLike(const ExprRef &Node, const Sought &Used) const {
    auto Found = Places.find(Node.get());
    return Found != Places.end() && Found->second.Reads == Used.Reads &&
           Found->second.Writes == Used.Writes && same(Node, Used.Place);
  }

  /// Visits each expression of \p S with each of the different places in it.
  void
  forEachUse(const Stmt &S,
             llvm::function_ref<void(const ExprRef &, const Sought &)> Visit) {
    for (const ExprRef &E : exprsOf(S)) {
      std::vector<Sought> Seen;
      forEachNode(E, [&](const ExprRef &Node) {
        auto Found = Places.find(Node.get());
        if (Found == Places.end() ||
            llvm::any_of(Seen, [&](auto &Old) { return isLike(Node, Old); }))
          return;
        Seen.push_back(Found->second);
        Visit(E, Found->second);
      });
    }
  }

  /// Adds the markers of what \p S sets beside a new minimum or maximum, if
  /// kernels may take that branch more often than the source.
  bool markRiders(const Stmt &S, Body &To) {
    const auto *Branch = S.as<If>();
    if (!Branch || !passedValue(Branch->Condition, S))
      return false;
    for (const Stmt &Part : Branch->Then)
      forEachUse(Part, [&](const ExprRef &E, const Sought &Used) {
        append(To, guarded(markersIn(E, Used, S), Branch->Condition, Used, S));
      });
    return true;
  }

  /// The running value of \p S, if kernels may get past its test in \p Guard
  /// where the source does not.
  const Var *passedValue(const ExprRef &Guard, const Stmt &S) const {
    ExprRef Old = runningValueOf(S);
    const Var *Running = Old ? asVar(Old) : nullptr;
    auto Restarts = [&](auto *Loop) { return startsAfresh(*Loop, Running); };
    return Running && mentions(Guard, Running) && llvm::any_of(Loops, Restarts)
               ? Running
               : nullptr;
  }

  Body guarded(Body Markers, ExprRef Guard, const Sought &Used, const Stmt &S) {
    if (Markers.empty() || !Guard)
      return Markers;
    if (const Var *Running = passedValue(Guard, S)) {
      Loose = true;
      // The other tests may keep the host from a bad subscript. If it reads
      // none, they could only make it fault.
      if (llvm::none_of(Used.Place->Ops, readsMemory))
        return Markers;
      Guard = assuming(Guard, Running, true);
    }
    return {{If{Guard, std::move(Markers), {}}}};
  }

  Body markersIn(const ExprRef &E, const Sought &Used, const Stmt &S) {
    if (isLike(E, Used)) {
      Effect Mark = {Intrinsic::Touch,
                     {E->Ops[0], E->Ops[0] + sizeOf(E->Ty), boolean(Used.Reads),
                      boolean(Used.Writes)}};
      if (E->Ops.size() > 1)
        llvm::append_values(Mark.Args, E->Ops[1], E->Ops[1]->Ops[0]);
      return {{std::move(Mark)}};
    }
    Body Markers;
    for (auto [Index, Operand] : llvm::enumerate(E->Ops))
      append(Markers, guarded(markersIn(Operand, Used, S),
                              guardOfOperand(E, Index), Used, S));
    // One without a guard covers all the others.
    auto Sure = llvm::find_if(Markers, isMarker);
    return Sure == Markers.end() ? Markers : Body{*Sure};
  }

  llvm::DenseMap<const Expr *, Sought> Places;
  std::vector<const For *> Loops;
};

} // namespace

Body withMarkers(Stmts List, llvm::ArrayRef<Sought> Places, bool &Loose) {
  Marking Marks(Places);
  Body Marked = Marks.list(List);
  Loose |= Marks.Loose;
  return Marked;
}

static bool isMarkerOrTrap(const Stmt &S) {
  return isMarker(S) || S.is<Trap>();
}

/// Markers and traps that stand for those of all the iterations of the loop \p
/// S, if that can be done.
static std::optional<Stmt> foldMarkers(const Stmt &S, bool Speculate,
                                       bool &Loose) {
  const auto *Counted = S.as<For>();
  Body Inner = *bodiesOf(S)[0];
  bool Stops = leaves(Inner);
  // The loop may end ahead of its trap.
  if (contains<Trap>(S) && (Stops || !Counted))
    return std::nullopt;
  llvm::erase_if(Inner, [](const Stmt &Part) {
    return leaves(Part) && !anyStmt(Part, isMarker);
  });
  Inner = sliceFor(Inner, {}, isMarkerOrTrap);
  if (leaves(Inner))
    return std::nullopt;
  bool Folds = true;
  replaceStmts(Inner, [&](Stmt &Part) {
    if (Counted && isMarker(Part))
      for (bool End : {false, true}) {
        ExprRef &Bound = Part.as<Effect>()->Args[End];
        if (ExprRef Widest =
                extremeAtEitherEnd(Bound, LoopRange::of(*Counted), End))
          Bound = Widest;
      }
    return Body{std::move(Part)};
  });
  VarSet Changing = varsWritten(S), Declared;
  forEachStmt(Inner, [&](const Stmt &Part) {
    if (const auto *Fresh = Part.as<Declare>())
      Declared.insert(Fresh->Variable);
    Folds &= !Part.is<Assign>() || Declared.contains(varSetBy(Part));
  });
  if (!Folds || llvm::any_of(exposedIn(Inner),
                             [&](auto *V) { return Changing.contains(V); }))
    return std::nullopt;
  // What a loop that does not run would have read may not be there.
  ArraySet Read = arraysUsed(Inner);
  ExprRef Runs = Counted ? lt(Counted->Begin, Counted->End) : boolean(true);
  if (Counted && !Stops)
    return Stmt{If{Runs, std::move(Inner), {}}};
  if (Speculate) {
    for (const Array *Memory : Read)
      if (Memory->Kind == Storage::Host)
        Runs = both(Runs, ne(cast(Type::I64, Memory->Base), i64(0)));
  } else if (!Read.empty()) {
    if (Stops)
      return std::nullopt;
    Runs = S.as<While>()->Condition;
  }
  Loose = true;
  return Stmt{If{Runs, std::move(Inner), {}}};
}

/// Whether the marker \p Old stands for \p New too. With \p MayWiden, it grows
/// for that.
static bool absorbs(Effect &Old, const Effect &New, bool MayWiden) {
  if (!std::ranges::equal(llvm::drop_begin(Old.Args, 2),
                          llvm::drop_begin(New.Args, 2), same))
    return false;
  std::optional<int64_t> Lower = distance(Old.Args[0], New.Args[0]),
                         Higher = distance(New.Args[1], Old.Args[1]);
  if (!Lower || !Higher || (!MayWiden && (*Lower > 0 || *Higher > 0)))
    return false;
  if (*Lower > 0)
    Old.Args[0] = New.Args[0];
  if (*Higher > 0)
    Old.Args[1] = New.Args[1];
  return true;
}

/// Gives the members of one element one marker. \p Passed are those on the way
/// to \p List that still mean the same.
static void joinMarkers(Body &List, std::vector<Effect *> Passed) {
  // Each marker is compared with so many earlier ones.
  constexpr size_t MostKept = 16;
  // After these, the marker at hand is sure to be reached.
  llvm::SmallPtrSet<const Effect *, 8> Certain;
  Body Kept;
  Kept.reserve(List.size());
  for (Stmt &S : List) {
    if (isMarker(S) && llvm::any_of(Passed, [&](Effect *Old) {
          return absorbs(*Old, *S.as<Effect>(), Certain.contains(Old));
        }))
      continue;
    Stmt &Own = Kept.emplace_back(std::move(S));
    if (isMarker(Own)) {
      if (Passed.size() == MostKept)
        Passed.erase(Passed.begin());
      Certain.insert(Passed.emplace_back(Own.as<Effect>()));
      continue;
    }
    VarSet Changed = varsWritten(Own);
    bool Stores = !arraysWritten(Own).empty();
    llvm::erase_if(Passed, [&](const Effect *Old) {
      return Stores || llvm::any_of(Old->Args, [&](const ExprRef &E) {
               return mentions(E, Changed);
             });
    });
    for (Body *Inner : bodiesOf(Own))
      joinMarkers(*Inner, Passed);
    if (leaves(Own) || contains<Trap>(Own))
      Certain.clear();
  }
  List = std::move(Kept);
}

Body sliceForMarkers(Body List, bool Speculate, bool &Loose) {
  replaceStmts(List, [&](Stmt &S) {
    std::optional<Stmt> Folded;
    if ((S.is<For>() || S.is<While>()) && anyStmt(S, isMarker))
      Folded = foldMarkers(S, Speculate, Loose);
    if (!Folded)
      return Body{std::move(S)};
    Body Both = {std::move(S)};
    eraseStmts(Both, isMarkerOrTrap);
    Both.insert(Both.begin(), std::move(*Folded));
    return Both;
  });
  List = sliceFor(List, {}, isMarkerOrTrap);
  joinMarkers(List, {});
  return sliceFor(List, {}, isMarkerOrTrap);
}

} // namespace accc::schedule
