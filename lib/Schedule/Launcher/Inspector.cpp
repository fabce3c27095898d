//===- Inspector.cpp - Footprints that depend on data ---------------------===//
//
//   for r:                                  for r:
//     for k in [from[r], from[r+1]):    =>    if from[r] < from[r+1]:
//       y[r] += val[k]                          touch val[from[r] : from[r+1]]
//
//===----------------------------------------------------------------------===//

#include "Schedule/Launcher/Inspector.h"

#include "Analysis/Liveness.h"
#include "Analysis/Reductions.h"
#include "Analysis/Slice.h"
#include "IR/Intrinsics.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Launcher/Programs.h"
#include "Schedule/Launcher/SmallArrays.h"
#include "Schedule/Loops/Cost.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static bool isMarker(const Stmt &S) {
  return asEffect(S, Intrinsic::Touch) != nullptr;
}

/// \p Guard with each test of \p Running made to favour \p Outcome.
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

/// Puts a marker ahead of each use of some places, under the guards that it
/// has.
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

static Body without(Body List, llvm::function_ref<bool(const Stmt &)> Drops) {
  eraseStmts(List, Drops);
  return List;
}

/// The least or greatest value of \p E in \p Loop; or \p E, if that is not
/// known.
static ExprRef overAll(const ExprRef &E, const For &Loop, bool Greatest) {
  if (ExprRef Hull = extreme(E, {Loop.Counter, Loop.Begin, Loop.End}, Greatest))
    return Hull;
  Polynomial Line(E);
  if (!Line.slope(Loop.Counter))
    return E;
  auto At = [&](const ExprRef &Count) {
    return substitute(Line.toExpr(), {{Loop.Counter, Count}});
  };
  return binary(Greatest ? Op::Max : Op::Min, At(Loop.Begin), At(Loop.End - 1));
}

/// The markers of the loop \p S, run once for all its iterations, if they can
/// be. With \p Unasked, also if the loop would not get to them.
static std::optional<Stmt> once(const Stmt &S, bool Unasked, bool &Loose) {
  const auto *Counted = S.as<For>();
  Body Inner = *bodiesOf(S)[0];
  bool Stops = leaves(Inner);
  llvm::erase_if(Inner, [](const Stmt &Part) {
    return leaves(Part) && !anyStmt(Part, isMarker);
  });
  Inner = sliceFor(Inner, {}, isMarker);
  if (leaves(Inner))
    return std::nullopt;
  bool Folds = true;
  replaceStmts(Inner, [&](Stmt &Part) {
    if (Counted && isMarker(Part))
      for (bool End : {false, true}) {
        ExprRef &Bound = Part.as<Effect>()->Args[End];
        Bound = overAll(Bound, *Counted, End);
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
  if (Unasked) {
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

/// \p List, reading the program's memory where it lies, which is the host's
/// unless \p HasCopies. A \p Loose pass may follow stale subscripts.
static Body inPlace(Body List, bool HasCopies, bool Loose) {
  rewrite(List, [&](const ExprRef &Node) {
    if (Node->Kind != Op::Load || !isProgramMemory(Node->Memory))
      return Node;
    ExprRef Start = Node->Ops.size() > 1 ? Node->Ops[1] : Node->Memory->Base;
    ExprRef Address = cast(Type::Ptr, Start) + Node->Ops[0];
    bool MayBeResident = HasCopies && !rootOf(Node->Memory)->HostCopy;
    if (!MayBeResident && !Loose)
      return load(Node->Ty, nullptr, Address);
    return call(Node->Ty, Intrinsic::Peek,
                {Address, addressOf(Node->Memory), boolean(MayBeResident),
                 boolean(Loose)});
  });
  return List;
}

/// Stale links may form a cycle, which the source would never have entered.
static void boundWalks(Body &List, Symbols &Names) {
  constexpr int64_t MostSteps = 1 << 28;
  replaceStmts(List, [&](Stmt &S) {
    Builder Out(Names);
    if (auto *Loop = S.as<While>()) {
      const Var *Steps = Out.variable("steps", i64(0));
      append(Loop->Stmts, Out.nested([&] {
        Out.add(Assign{Steps, use(Steps) + 1});
        Out.when(eq(use(Steps), i64(MostSteps)), [&] {
          Out.add(Effect{
              Intrinsic::Decline, {}, "the pass over subscripts found no end"});
        });
      }));
    }
    Out.append(S);
    return Out.take();
  });
}

/// Whether \p S can be computed also where it would not have run.
static bool isHarmless(const Stmt &S) {
  const auto *Set = S.as<Assign>();
  return S.is<Declare>() ||
         (Set && Set->Target->Ty >= Type::I32 && Set->Target->Ty <= Type::U64 &&
          !anyNode(Set->Value, [](const Expr &E) {
            return E.Kind == Op::Load || E.Kind == Op::Call ||
                   E.Kind == Op::Div || E.Kind == Op::Rem;
          }));
}

/// \p Branch as arithmetic, since a filter's test is mispredicted half the
/// time.
static Body withoutBranch(const If &Branch, Symbols &Names) {
  Builder Out(Names);
  ExprRef Taken = Out.let("taken", call(Type::I64, Intrinsic::Hidden,
                                        {i64(0) - wide(Branch.Condition)}));
  for (const Stmt &S : Branch.Then)
    if (const auto *Set = S.as<Assign>()) {
      ExprRef Old = use(Set->Target);
      ExprRef Change = binary(Op::BitAnd, binary(Op::BitXor, Old, Set->Value),
                              cast(Old->Ty, Taken));
      Out.add(Assign{Set->Target, binary(Op::BitXor, Old, Change)});
    }
  return Out.take();
}

/// What leads to the markers of \p List.
static Body sliceForMarkers(Body List, bool Unasked, bool &Loose) {
  replaceStmts(List, [&](Stmt &S) {
    std::optional<Stmt> Folded;
    if ((S.is<For>() || S.is<While>()) && anyStmt(S, isMarker) &&
        !contains<Trap>(S))
      Folded = once(S, Unasked, Loose);
    if (!Folded)
      return Body{std::move(S)};
    Body Both = without({std::move(S)}, isMarker);
    Both.insert(Both.begin(), std::move(*Folded));
    return Both;
  });
  return sliceFor(List, {},
                  [](const Stmt &S) { return isMarker(S) || S.is<Trap>(); });
}

static const Array *privateArrayIn(Stmts List) {
  for (const Array *Memory : arraysUsed(List))
    if (Memory->Kind == Storage::Private)
      return Memory;
  return nullptr;
}

static std::optional<Inspection> inspect(Planner &P,
                                         const Reordering &Reordered,
                                         llvm::ArrayRef<Sought> Places,
                                         bool Unasked) {
  Marking Marks(Places);
  Body Marked = Marks.list(P.R.Stmts);
  Inspection Result = {.Loose = Marks.Loose};
  Body List = sliceForMarkers(Marked, Unasked, Result.Loose);
  while (const Array *Own = privateArrayIn(List)) {
    if (!turnIntoVariables(Marked, Own, P.R.Names))
      return std::nullopt;
    if (Reordered.Arrays.contains(Own))
      Result.WithKernels = Agreement::Likely;
    Result.Loose = Marks.Loose;
    List = sliceForMarkers(Marked, Unasked, Result.Loose);
  }
  Result.WithKernels =
      std::max(Result.WithKernels, agreementOn(List, Reordered.Vars));
  Result.Work = costOfSerial(P, List, {}).SerialWork;
  Result.RoundsApart = restsOnFusing(List);
  if (Result.RoundsApart)
    roundProducts(List);

  Builder Out(P.R.Names);
  ArraySet Written = arraysWritten(P.R.Stmts);
  ExprRef Peeks = boolean(false);
  for (const Array *Memory : arraysUsed(List)) {
    if (Written.contains(Memory))
      return std::nullopt;
    if (!isProgramMemory(Memory))
      continue;
    Out.add(Effect{Intrinsic::Inspect, {addressOf(Memory)}});
    if (!rootOf(Memory)->HostCopy)
      Peeks = call(Type::Bool, Intrinsic::HasCopies);
  }

  // The region's own variables must keep their starting values.
  Substitution Copies;
  VarSet Exposed = exposedIn(List);
  for (const Var *V : Knowledge::Scope(List).Vars) {
    Copies[V] = use(P.R.Names.makeVar(V->Name, V->Ty));
    if (Exposed.contains(V))
      Out.define(asVar(Copies[V]), use(V));
  }
  substitute(List, Copies);
  replaceStmts(List, [&](Stmt &S) -> Body {
    if (auto *Set = S.as<Assign>())
      Set->Target = asVar(Copies[Set->Target]);
    if (S.is<Trap>())
      return {{declineForTrap()}};
    return {std::move(S)};
  });
  if (Unasked)
    boundWalks(List, P.R.Names);
  // The usual pass is kept free of calls, so that it runs at the memory's
  // speed.
  Out.when(
      Peeks, [&] { Out.append(inPlace(List, true, Result.Loose)); },
      [&] { Out.append(inPlace(List, false, Result.Loose)); });
  Result.Stmts = Out.take();
  return Result;
}

std::optional<Inspection> inspect(Planner &P, const Reordering &Reordered,
                                  llvm::ArrayRef<Sought> Places) {
  std::optional<Inspection> Exact = inspect(P, Reordered, Places, false);
  if (Exact || Places.size() > 1)
    return Exact;
  // Whether a solver takes a step rests on what the region computes. Passing
  // over that costs checks, so it is done only for a place that needs it.
  bool MayStop = anyStmt(P.R.Stmts, [](const Stmt &S) {
    return S.is<While>() || (S.is<For>() && leaves(S));
  });
  return MayStop ? inspect(P, Reordered, Places, true) : std::nullopt;
}

Body Inspection::with(llvm::function_ref<Body(const Touch &)> Note,
                      Symbols &Names) const {
  Body List = Stmts;
  replaceStmts(List, [&](Stmt &S) -> Body {
    if (const auto *Branch = S.as<If>(); Branch && Branch->Else.empty() &&
                                         readsMemory(Branch->Condition) &&
                                         llvm::all_of(Branch->Then, isHarmless))
      return withoutBranch(*Branch, Names);
    if (!isMarker(S))
      return {std::move(S)};
    std::vector<ExprRef> Args = S.as<Effect>()->Args;
    Args.resize(6);
    return Note({Args[0], Args[1], asInt(Args[2]) == 1, asInt(Args[3]) == 1,
                 Args[4], Args[5]});
  });
  return List;
}

} // namespace accc::schedule
