//===- Checks.cpp - Kernels that are safe outside their ranges ------------===//

#include "Schedule/Checks.h"

#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Frames.h"

using namespace accc::ir;

namespace accc::schedule {

/// The error branch that would stop a loop may be waiting for the loop's core.
/// So a loop gives up after this many steps, and leaves the region to the host.
constexpr int64_t MostSteps = 1 << 24;

static bool synchronizes(Stmts List) {
  return anyCall(List, trait::Synchronizes);
}

static bool mayLackAtFirst(Stmts List) {
  return linkedDataIn(List) || hasEffect(List, Intrinsic::NoRoom);
}

static ExprRef mayRun() {
  return call(Type::Bool, Intrinsic::MayRun, {i32(0), i32(0)});
}

static bool dependsOn(const ExprRef &E, const VarSet &FromData) {
  return readsMemory(E) || mentions(E, FromData);
}

/// The variables whose values do not follow from the launch alone. One that
/// builds on its own value may do so as often as the data says.
static VarSet findFromData(Stmts List) {
  VarSet Found;
  for (bool Grew = true; std::exchange(Grew, false);)
    forEachStmt(List, [&](const Stmt &S) {
      const Var *V = varSetBy(S);
      if (V && llvm::any_of(exprsOf(S), [&](const ExprRef &E) {
            return dependsOn(E, Found) || mentions(E, V);
          }))
        Grew |= Found.insert(V);
    });
  return Found;
}

namespace {

class KernelChecker {
public:
  KernelChecker(Kernel &K, const Plan &Result, Region &R, bool MayGiveUp)
      : K(K), Result(Result), Out(R.Names), FromData(findFromData(K.Stmts)),
        Frames(R, K.Stmts), MayGiveUp(MayGiveUp) {
    bool IsParallel = false;
    forEachNode(K.Stmts, [&](const ExprRef &E) {
      IsParallel |=
          E->Callee == Intrinsic::GlobalId || E->Callee == Intrinsic::GroupId;
    });
    K.Checks = hasEffect(K.Stmts, Intrinsic::ErrorBranch);
    Overshoots = K.Checks && IsParallel;
    K.Checks |= mayLackAtFirst(K.Stmts);
  }

  void run() {
    chooseArrays();
    if (HasBarriers) {
      while (findUneven(K.Stmts))
        ;
      keepTogether(K.Stmts);
    }
    replaceStmts(K.Stmts, [&](Stmt &S) {
      stopAtMiss(std::move(S));
      return Out.take();
    });
    rewrite(K.Stmts, [&](const ExprRef &E) {
      return E->Kind == Op::Load ? confineOwn(E) : divideSafely(E);
    });
    K.Checks |= !K.Checked.empty();
  }

  /// A task ends at a link that it lacks, and so takes no wild value from it.
  void runOnTask() {
    if (Overshoots || llvm::any_of(Result.Transfers, [&](const Transfer &T) {
          return !T.IsExact && (!T.Memory->Bytes || T.IsSpeculated) &&
                 llvm::is_contained(K.Arrays, T.Memory);
        }))
      return run();
    // Its parameters are those of the kernel.
    chooseArrays();
    K.Checks |= !K.Checked.empty();
  }

private:
  bool dependsOnData(const ExprRef &E) const { return dependsOn(E, FromData); }

  /// Whether \p E may have a value that it never has in the source.
  bool mayBeWild(const ExprRef &E) const {
    return Overshoots ? !asInt(E) : dependsOnData(E);
  }

  void chooseArrays() {
    ArraySet Wild;
    forEachNode(K.Stmts, [&](const ExprRef &E) {
      if (E->Kind == Op::Load && mayBeWild(E->Ops[0]) && !Frames.isSafe(E))
        Wild.insert(E->Memory);
    });
    for (const Array *Memory : K.Arrays) {
      auto Moved =
          std::ranges::find(Result.Transfers, Memory, &Transfer::Memory);
      bool IsMoved = Moved != Result.Transfers.end();
      // Only a row's own table can hold its bounds. Links have their own test.
      if ((Memory->Parent && Memory->Parent->Parent) ||
          Memory->Kind == Storage::Linked)
        continue;
      if (IsMoved ? !Moved->IsExact || Overshoots : Wild.contains(Memory))
        K.Checked[Memory] =
            IsMoved ? Moved - Result.Transfers.begin() : UINT_MAX;
    }
  }

  /// The kernel's own arrays are missed only after another miss.
  ExprRef confineOwn(const ExprRef &Load) const {
    const Array *Memory = Load->Memory;
    if (llvm::is_contained(K.Arrays, Memory) || !mayBeWild(Load->Ops[0]) ||
        Frames.isSafe(Load))
      return Load;
    int64_t Size = sizeOf(Load->Ty), Bytes = *asInt(Memory->Bytes);
    ExprRef Index = inElements(Load->Ops[0], Size);
    return withOps(Load, {Index ? call(Type::I64, Intrinsic::SafeIndex,
                                       {Index, i64(Bytes / Size)}) *
                                      Size
                                : call(Type::I64, Intrinsic::SafeIndex,
                                       {Load->Ops[0], i64(Bytes - Size + 1)})});
  }

  ExprRef divideSafely(const ExprRef &E) const {
    bool HasLanes = mayDivideBadly(*E) && anyNode(E, [](const Expr &Node) {
                      return Node.Variable && Node.Variable->Lanes > 1;
                    });
    if (!mayDivideBadly(*E) || !mayBeWild(E->Ops[1]) || HasLanes)
      return E;
    return call(E->Ty,
                E->Kind == Op::Div ? Intrinsic::SafeDiv : Intrinsic::SafeRem,
                E->Ops);
  }

  ExprRef goesOn() {
    K.Checks = true;
    return call(Type::Bool, Intrinsic::GoesOn,
                {use(Out.variable("steps", constant(Type::U32, 0))),
                 constant(Type::U32, Overshoots && MayGiveUp ? MostSteps : 0)});
  }

  bool endsAtMiss(const Stmt &S) const {
    const auto *Loop = S.as<For>();
    return S.is<While>() ||
           (Loop && (dependsOnData(Loop->Begin) || dependsOnData(Loop->End)));
  }

  bool readsUneven(const Stmt &S) const {
    return llvm::any_of(exprsOf(S),
                        [&](const ExprRef &E) { return mentions(E, Uneven); });
  }

  /// For \p S, which has no barrier: whether a miss of one member of a team
  /// could make it end otherwise than for the others.
  bool isUneven(const Stmt &S) const {
    return anyStmt(S, [&](const Stmt &Part) {
      return endsAtMiss(Part) || readsUneven(Part);
    });
  }

  /// Returns whether Uneven grew.
  bool findUneven(Stmts List) {
    bool Grew = false;
    for (const Stmt &S : List)
      if (synchronizes(S))
        for (const Body *Inner : bodiesOf(S))
          Grew |= findUneven(*Inner);
      else if (isUneven(S))
        Grew |= Uneven.set_union(varsWritten(S));
    return Grew;
  }

  /// Skips, once any member has missed, what could lead them to different
  /// barriers.
  void keepTogether(Body &List) {
    for (Stmt &S : List) {
      bool Synchronizes = synchronizes(S);
      if (Synchronizes)
        for (Body *Inner : bodiesOf(S))
          keepTogether(*Inner);
      if (Synchronizes ? bodiesOf(S).empty() || !readsUneven(S)
                       : !leaves(S) || !isUneven(S))
        continue;
      Body Guarded = Out.nested([&] {
        Ballot Team = openBallot();
        vote(Team, mayRun());
        Out.when(negate(use(Team.Stops)), [&] { Out.append(S); });
      });
      S = {Block{Out.Names.makeLabel(), std::move(Guarded)}};
    }
  }

  struct Ballot {
    ExprRef Votes;
    const Var *Stops;
  };

  Ballot openBallot() {
    K.Checks = true;
    ExprRef Votes = element(Out.array("missed", Storage::Group, Type::I32, 1),
                            Type::I32, i32(0));
    const Var *Stops = Out.variable("stops", boolean(false));
    Out.when(call(Type::Bool, Intrinsic::IsChecked), [&] {
      Out.add(Store{Votes, i32(0)});
      Out.add(Effect{Intrinsic::Barrier});
    });
    return {Votes, Stops};
  }

  /// The whole team stops unless \p GoesOn holds for each member.
  void vote(const Ballot &Team, const ExprRef &GoesOn) {
    Out.when(call(Type::Bool, Intrinsic::IsChecked), [&] {
      // PoCL would send every member the first one's way through a branch here.
      Out.append(atomically(Out.Names, Op::BitOr, Team.Votes,
                            cast(Type::I32, negate(GoesOn))));
      Out.add(Effect{Intrinsic::Barrier});
      Out.add(Assign{Team.Stops, ne(Team.Votes, i32(0))});
      Out.add(Effect{Intrinsic::Barrier});
    });
  }

  /// The members of a team must all leave a loop at the same step.
  void stopTogether(While &Loop) {
    Ballot Team = openBallot();
    ExprRef GoesOn = goesOn();
    append(Loop.Stmts, Out.nested([&] { vote(Team, GoesOn); }));
    Loop.Condition = both(negate(use(Team.Stops)), Loop.Condition);
  }

  void leaveTogether(Stmt Loop) {
    Ballot Team = openBallot();
    append(Loop.as<For>()->Stmts, Out.nested([&] { vote(Team, mayRun()); }));
    leaveUnless(negate(use(Team.Stops)), std::move(Loop));
  }

  void stopAtMiss(Stmt S) {
    if (auto *Loop = S.as<While>()) {
      if (synchronizes(Loop->Stmts))
        stopTogether(*Loop);
      else
        Loop->Condition = both(Loop->Condition, goesOn());
    }
    auto *Loop = S.as<For>();
    // A first run may miss every link or fill its stack, and is not to take as
    // long as a real one.
    if (Loop && mayLackAtFirst(Loop->Stmts) && anyStmt(Loop->Stmts, isLoop)) {
      if (!HasBarriers && !endsAtMiss(S))
        return leaveUnless(mayRun(), std::move(S));
      if (contains<While>(Loop->Stmts) && synchronizes(Loop->Stmts) && !Posts)
        return leaveTogether(std::move(S));
    }
    if (!Loop || !endsAtMiss(S) || synchronizes(Loop->Stmts))
      return Out.append(S);
    K.Checks = true;
    if (!Overshoots)
      return Out.when(
          call(Type::Bool, Intrinsic::MayRun, {Loop->Begin, Loop->End}),
          [&] { Out.append(S); });
    leaveUnless(goesOn(), std::move(S));
  }

  void leaveUnless(const ExprRef &GoesOn, Stmt Loop) {
    unsigned Label = Out.Names.makeLabel();
    Body &Inside = Loop.as<For>()->Stmts;
    Inside.insert(Inside.begin(), {If{negate(GoesOn), {{Leave{Label}}}, {}}});
    Out.add(Block{Label, {std::move(Loop)}});
  }

  Kernel &K;
  const Plan &Result;
  Builder Out;
  VarSet FromData;
  FrameOffsets Frames;
  /// After a miss, these may differ among the members of a team.
  VarSet Uneven;
  bool MayGiveUp;
  const bool HasBarriers = synchronizes(K.Stmts);
  /// Other groups wait for its values.
  const bool Posts = hasEffect(K.Stmts, Intrinsic::Post);
  /// It may run iterations that lie past an error branch.
  bool Overshoots = false;
};

} // namespace

bool addChecks(Region &R, Plan &Result) {
  Result.HasChecks =
      Result.Undoable ||
      !llvm::all_of(Result.Transfers, std::mem_fn(&Transfer::IsExact));
  if (!Result.HasChecks)
    return false;
  // Outside `kernels`, rows may be attached ones, of which no copy is kept.
  bool MayGiveUp =
      R.Kind == ConstructKind::Kernels || mayRunAgain(R.Stmts) ||
      llvm::none_of(arraysWritten(R.Stmts), [](const Array *Memory) {
        return Memory->Kind == Storage::Rows;
      });
  for (Program *Device : {&Result.Gpu, &Result.Cpu})
    for (Kernel &K : Device->Kernels)
      KernelChecker(K, Result, R, MayGiveUp).run();
  // The threads can reach all that the source can, and go further only past an
  // error branch.
  if (Result.Undoable)
    for (Kernel &K : Result.Tasks)
      KernelChecker(K, Result, R, MayGiveUp).runOnTask();
  return true;
}

} // namespace accc::schedule
