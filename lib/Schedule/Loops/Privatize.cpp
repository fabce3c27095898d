//===- Privatize.cpp - An array of its own for each iteration -------------===//
//
//   for i in [b, e):            for i in [b, e - 1):
//     t[..] = ..         =>       declare t'; t'[..] = ..; .. = t'[..]
//     .. = t[..]                if b < e: the body for i = e - 1, on t itself
//
// Where only one arm of a branch uses the array, a pass ahead of the loop finds
// the last iteration that takes that arm. None needs the real array if nothing
// reads it afterwards.
//
//===----------------------------------------------------------------------===//

#include "IR/Sorts.h"
#include "Schedule/Loops/Prepare.h"

#include "Analysis/Footprints.h"
#include "Analysis/Liveness.h"
#include "IR/Links.h"
#include "IR/Messages.h"
#include "IR/Print.h"
#include "Schedule/Builder.h"
#include "Schedule/Loops/Scratch.h"
#include "Schedule/Transformations/Survey.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

namespace {

class Privatizer {
public:
  explicit Privatizer(Planner &P) : P(P) {}

  std::vector<Remark> Remarks;

  void list(Body &List, const Position &At) {
    std::vector<Position> Positions = At.ofEach(List);
    for (size_t I = 0; I < List.size(); ++I) {
      if (bodiesOf(List[I]).empty())
        continue;
      if (List[I].is<For>() && !leaves(List[I]))
        if (auto [Before, After] = privatize(List[I], Positions[I]);
            !Before.empty() || !After.empty()) {
          List.insert(List.begin() + I + 1, After.begin(), After.end());
          List.insert(List.begin() + I, Before.begin(), Before.end());
          I += Before.size();
          Positions = At.ofEach(List);
        }
      for (auto [Index, Inner] : llvm::enumerate(bodiesOf(List[I])))
        list(*Inner, Positions[I].into(List[I], Index));
    }
  }

private:
  /// Whether every run of \p Arm, in the For \p S, writes the same elements, so
  /// that the last one leaves them all as the loop would.
  bool writesAlike(const Stmt &S, const Body &Arm, const Position &At,
                   const Array *Memory) {
    const For &Loop = *S.as<For>();
    Knowledge::Scope Changing(Loop.Stmts);
    auto Varies = [&](const ExprRef &E) {
      return mentions(E, Loop.Counter) || Changing.changes(E);
    };
    bool AnyAlike = false;
    std::vector<ExprRef> Unlike;
    for (const Access &A : accessesOf(Arm, Memory)) {
      if (A.Writes && A.Reach.Certain && !Varies(A.offset()) &&
          llvm::none_of(A.Reach.conditions(), Varies))
        AnyAlike = true;
      else if (A.Writes)
        Unlike.push_back(A.Place);
    }
    if (Unlike.empty() || !AnyAlike)
      return Unlike.empty();
    // The others must hit elements that are already written, as reads must.
    Body AsReads = {{For{Loop.Counter, Loop.Begin, Loop.End, Arm}}};
    replaceStmts(AsReads, [](Stmt &Part) {
      return Body{Part.is<Sort>() ? loopOverKeys(Part) : std::move(Part)};
    });
    replaceStmts(AsReads, [&](Stmt &Part) {
      if (ExprRef Place = placeWrittenBy(Part);
          llvm::is_contained(Unlike, Place))
        Part.Node = Effect{Intrinsic::Reads, {Place}};
      return Body{std::move(Part)};
    });
    return Dependences(P.Known, AsReads, At.Around)
        .writesBeforeReading(Memory, 1);
  }

  /// \p List without the assignments that give a variable its only value, so
  /// that analysis takes all its uses for equal.
  static Body withSteadyVars(Stmts List) {
    VarSet Exposed = exposedIn(List);
    Body Steady = List.vec();
    for (Stmt &S : Steady)
      if (const auto *Set = S.as<Assign>();
          Set && !Exposed.contains(Set->Target) &&
          assignmentsTo(Set->Target, List) == 1)
        S.Node = Effect{Intrinsic::Reads, {ExprRef(Set->Value)}};
    return Steady;
  }

  /// Holds where \p List is sure to end in a jump.
  static ExprRef jumps(Stmts List) {
    const If *Branch = List.empty() ? nullptr : List.back().as<If>();
    if (!Branch)
      return boolean(!List.empty() && List.back().is<Leave>());
    return either(both(Branch->Condition, jumps(Branch->Then)),
                  both(negate(Branch->Condition), jumps(Branch->Else)));
  }

  /// \p List with the guard spelled out that each `continue` puts on what
  /// follows it.
  static Body withGuards(Body List) {
    for (size_t Next = List.size(); Next-- > 1;)
      if (ExprRef Skips = jumps(List[Next - 1]); !asInt(Skips)) {
        Body Rest = Stmts(List).drop_front(Next).vec();
        List.resize(Next);
        List.push_back({If{negate(Skips), std::move(Rest), {}}});
      }
    return List;
  }

  static bool readsItself(const Stmt &S, const Array *Memory) {
    return llvm::any_of(exprsOf(S), [&](const ExprRef &E) {
      return anyNode(E, [&](const Expr &N) { return N.Memory == Memory; });
    });
  }

  /// Whether each read of \p Memory finds a value that \p List has written.
  bool writesFirst(Stmts List, const Path &Around, const Array *Memory) {
    if (!arraysUsed(List).contains(Memory) ||
        Dependences(P.Known, withGuards(withSteadyVars(List)), Around)
            .writesBeforeReading(Memory))
      return true;
    // Whatever decides a branch, its arm may keep to itself.
    return llvm::all_of(List, [&](const Stmt &S) {
      return !readsItself(S, Memory) &&
             llvm::all_of(llvm::enumerate(bodiesOf(S)), [&](auto Inner) {
               return writesFirst(*Inner.value(), Around.into(S, Inner.index()),
                                  Memory);
             });
    });
  }

  /// Whether \p List, outside \p Loop, may read what that has left in \p
  /// Memory.
  bool readsResult(Stmts List, const Path &Around, const Stmt &Loop,
                   const Array *Memory) {
    return llvm::any_of(List, [&](const Stmt &S) {
      if (!anyStmt(S, [&](const Stmt &Part) { return &Part == &Loop; }))
        return !writesFirst(S, Around, Memory);
      return readsItself(S, Memory) ||
             (&S != &Loop &&
              llvm::any_of(llvm::enumerate(bodiesOf(S)), [&](auto Inner) {
                return readsResult(*Inner.value(),
                                   Around.into(S, Inner.index()), Loop, Memory);
              }));
    });
  }

  /// How sure it is that an iteration reads only what it has written.
  enum class Proof { Whole, AfterTest, Watched };

  /// If a test can fail, the next run may want what this one has left.
  bool outlives(const Stmt &Loop, const Array *Memory, Proof How) {
    return !(How == Proof::Whole ? isRegionsOwn : servesOneRun)(P.R, Memory) ||
           readsResult(P.R.Stmts, {}, Loop, Memory);
  }

  /// Enough bytes for all that \p Loop writes of \p Memory, from offset 0.
  ExprRef sizeOf(const Stmt &Loop, const Path &Around, const Array *Memory) {
    Footprint Touched = footprintOf(P.Known, Loop, Around, Memory);
    ExprRef Bytes = i64(0);
    for (const ByteRange &Written : Touched.Writes) {
      if (P.Known.solver().mayHold(
              {Written.Reached, lt(Written.Begin, i64(0))}))
        return Memory->Bytes;
      // The ends of a span that is not reached may be anything.
      Bytes = maxOf(Bytes, asInt(Written.End)
                               ? Written.End
                               : select(Written.Reached, Written.End, i64(0)));
    }
    if (Memory->Bytes && asInt(Memory->Bytes) && !asInt(Bytes))
      return Memory->Bytes;
    return llvm::any_of(Touched.Unbounded, [](auto &A) { return A.Writes; })
               ? Memory->Bytes
               : Bytes;
  }

  /// A launch test that no loop inside \p S has a count below 0. After
  /// `t[0] = ..` and a loop from 1 to n, only then is `t[n - 1]` written.
  ExprRef countsAreNatural(const Stmt &S) const {
    Tests All;
    forEachStmt(S.as<For>()->Stmts, [&](const Stmt &Part) {
      const auto *Inner = Part.as<For>();
      if (Inner && P.Known.isFixed(Inner->Begin) &&
          P.Known.isFixed(Inner->End) && !mayFault(Inner->Begin) &&
          !mayFault(Inner->End))
        addTests(All, {{atMost(wide(Inner->Begin), wide(Inner->End)), ""}});
    });
    ExprRef Holds = boolean(true);
    for (const Assumption &Test : All)
      if (P.Known.solver().mayHold({Holds, negate(Test.Holds)}))
        Holds = both(Holds, Test.Holds);
    return Holds;
  }

  /// A launch test that the For \p S reads no further into \p Memory than the
  /// first statement to use it has written.
  ExprRef firstFillIsLongest(const Stmt &S, const Path &Around,
                             const Array *Memory) {
    Stmts List = S.as<For>()->Stmts;
    Footprint First =
        footprintOf(P.Known, List[accessesOf(List, Memory)[0].Item],
                    Around.into(S, 0), Memory);
    ExprRef Holds = boolean(true);
    if (First.Writes.empty())
      return Holds;
    ExprRef Filled = First.Writes[0].End;
    for (const ByteRange &Written : llvm::drop_begin(First.Writes))
      Filled = maxOf(Filled, Written.End);
    for (const ByteRange &Read : footprintOf(P.Known, S, Around, Memory).Reads)
      if (P.Known.solver().mayHold({Holds, Read.Reached, lt(Filled, Read.End)}))
        Holds = both(Holds, atMost(Read.End, Filled));
    return mayFault(Holds) || !P.Known.solver().mayHold({Holds}) ? boolean(true)
                                                                 : Holds;
  }

  struct Copy {
    ExprRef Bytes;
    bool IsWatched = false;
  };
  struct Copies {
    llvm::MapVector<const Array *, Copy> Of;
    /// The passes that find sizes.
    Body Before = {};
    /// The last iteration must use the real arrays.
    bool Outlive = false;
  };

  /// Whether atomics or a test at launch may still lift \p Dep. With \p
  /// Strictly, the iterations must also seem to have places of their own.
  static bool mayBeLifted(const Stmt &S, const Verdict &Now,
                          const Dependence &Dep, bool Strictly) {
    const Access &Write = Dep.First.Writes ? Dep.First : Dep.Second;
    VarSet Assigned = Knowledge::Scope(S).Vars;
    auto IsData = [&](const ExprRef &E) {
      return readsMemory(E) || mentions(E, Assigned);
    };
    auto Moves = [&](const ExprRef &E) {
      return mentions(E, counterOf(S)) || mentions(E, Assigned);
    };
    bool HasPlace = Moves(Write.Place), Irregular = IsData(Write.offset());
    for (const LoopRange &Inner : llvm::drop_begin(Write.Reach.Loops)) {
      Irregular |= IsData(Inner.Begin) || (HasPlace && IsData(Inner.End));
      HasPlace |= Moves(Inner.Begin);
    }
    return (HasPlace || !Strictly) &&
           (Irregular || Now.Updates.contains(Dep.memory()));
  }

  /// Adds \p Memory to \p Found, if each run of \p Arm can have a copy of it.
  bool addCopy(Copies &Found, const Stmt &S, const Body &Arm,
               const Position &At, const Array *Memory, Proof How) {
    if (isScattered(Memory) ||
        accessesOf(Arm, Memory).size() != accessesOf(S, Memory).size())
      return false;
    bool Outlives = outlives(S, Memory, How);
    if (Outlives && !writesAlike(S, Arm, At, Memory))
      return false;
    bool IsProved = writesFirst(Arm, At.Around.into(S, 0), Memory);
    if (!IsProved && (How != Proof::Watched || Outlives))
      return false;
    ExprRef Bytes = sizeOf(S, At.Around, Memory);
    if (!IsProved && !isWorthWatching(S, Memory, Bytes))
      return false;
    if (!Bytes) {
      const Var *Size = P.R.Names.makeVar(Memory->Name + "_bytes", Type::I64);
      std::optional<Body> Pass = isRegionsOwn(P.R, Memory)
                                     ? measureWrites(P, S, Memory, Size)
                                     : std::nullopt;
      if (!Pass)
        return false;
      append(Found.Before, *Pass);
      Bytes = use(Size);
    }
    Found.Of[Memory] = {Bytes, !IsProved};
    Found.Outlive |= Outlives;
    return true;
  }

  /// The arrays that can be private, if the loop may then run in parallel.
  std::optional<Copies> findCopies(const Stmt &S, const Body &Arm,
                                   const Position &At, const Verdict &Now,
                                   Proof How = Proof::Whole) {
    Copies Found;
    for (const Dependence &Dep : Now.Dependences)
      if (!addCopy(Found, S, Arm, At, Dep.memory(), How) &&
          !mayBeLifted(S, Now, Dep, How == Proof::Watched))
        return std::nullopt;
    // A last iteration on the real arrays would read them unwatched.
    bool IsBlind = How == Proof::Watched && Found.Outlive;
    return Found.Of.empty() || IsBlind ? std::nullopt : std::optional(Found);
  }

  /// As findCopies, with a launch test where that helps.
  std::optional<Copies> chooseCopies(const Stmt &S, const Position &At,
                                     const Verdict &Now) {
    const Body &All = S.as<For>()->Stmts;
    if (std::optional<Copies> Found = findCopies(S, All, At, Now))
      return Found;
    auto Given = [&](const ExprRef &Test) {
      std::optional<Copies> Found =
          asInt(Test) ? std::nullopt
                      : findCopies(S, All, {At.Around.under(Test), At.Live},
                                   Now, Proof::AfterTest);
      if (Found)
        P.R.Assumptions.push_back({Test, toString(Test), S.Where});
      return Found;
    };
    ExprRef Natural = countsAreNatural(S), Filled = boolean(true);
    if (std::optional<Copies> Found = Given(Natural))
      return Found;
    for (const Dependence &Dep : Now.Dependences)
      if (!isScattered(Dep.memory()) && hasReads(All, Dep.memory()) &&
          !writesFirst(All, At.Around.under(Natural).into(S, 0), Dep.memory()))
        Filled = both(Filled, firstFillIsLongest(S, At.Around, Dep.memory()));
    return asInt(Filled) ? std::nullopt : Given(both(Natural, Filled));
  }

  /// The innermost arm of branches in \p List that holds all its uses of
  /// \p Memory; or the list itself.
  static Body &armWith(Body &List, const Array *Memory) {
    auto Uses = [&](Stmts Part) { return arraysUsed(Part).contains(Memory); };
    auto Users = llvm::make_filter_range(List, Uses);
    auto *Branch =
        llvm::hasSingleElement(Users) ? Users.begin()->as<If>() : nullptr;
    if (!Branch || Uses(Branch->Then) == Uses(Branch->Else))
      return List;
    return armWith(Uses(Branch->Then) ? Branch->Then : Branch->Else, Memory);
  }

  void useCopies(Body &List, const Copies &Found, const Location &Where) {
    for (const auto &[Memory, Wanted] : Found.Of) {
      Array *Own = P.R.Names.makeArray(Memory->Name, Storage::Private);
      Own->Bytes = Wanted.Bytes;
      Own->ElementBytes = Memory->ElementBytes;
      Own->RowBytes = Memory->RowBytes;
      P.R.AssumesApart |= !isRegionsOwn(P.R, Memory);
      redirect(List, Memory, Own, i64(0));
      if (Wanted.IsWatched)
        watchReads(List, Own, P.R.Names);
      List.insert(List.begin(), Stmt{Declare{nullptr, Own}});
      Remarks.push_back({Where, Wanted.IsWatched
                                    ? msg::WatchedArray(Memory->Name)
                                    : msg::PrivatizedArray(Memory->Name)});
    }
  }

  /// Gives copies to all runs of \p Arm but the last. Returns the pass that
  /// finds that one; or nothing, and then changes nothing.
  Body privatizeInArm(Stmt &S, Body &Arm, const Copies &Sizes) {
    ExprRef Me = wide(use(counterOf(S)));
    Builder Out(P.R.Names);
    const Var *Last = Out.variable("last_to_fill", i64(INT64_MIN));
    Arm.insert(Arm.begin(), Stmt{Assign{Last, maxOf(use(Last), Me)}});
    std::optional<Body> Pass =
        maySurvey(S) ? survey(P, S, VarSet(&Last, &Last + 1), arraysWritten(S))
                     : std::nullopt;
    Arm.erase(Arm.begin());
    if (!Pass)
      return {};
    Body OnReal = withoutLines(Arm);
    renewCounters(OnReal, P.R.Names);
    useCopies(Arm, Sizes, S.Where);
    Arm = {{If{eq(Me, use(Last)), std::move(OnReal), std::move(Arm)}}};
    *Pass = withoutLines(std::move(*Pass));
    Pass->front().Where = S.Where;
    Out.append(*Pass);
    Out.append(Sizes.Before);
    return Out.take();
  }

  /// Returns what is to run before the loop, and after it.
  std::pair<Body, Body> privatize(Stmt &S, const Position &At) {
    For &Loop = *S.as<For>();
    if (contains<Atomic>(Loop.Stmts) ||
        llvm::none_of(arraysWritten(Loop.Stmts), [&](const Array *A) {
          return isRegionsOwn(P.R, A) ||
                 writesAlike(S, armWith(Loop.Stmts, A), At, A);
        }))
      return {};
    Verdict Now = P.judge(S, At);
    if (Now.Forbidden || Now.Dependences.empty() ||
        !Now.Scalars.Carried.empty() || readsMemory(Loop.End))
      return {};

    std::optional<Copies> Sizes = chooseCopies(S, At, Now);
    if (!Sizes) {
      for (const Dependence &Dep : Now.Dependences)
        if (Body &Arm = armWith(Loop.Stmts, Dep.memory());
            &Arm != &Loop.Stmts && hasReads(Arm, Dep.memory()))
          if (std::optional<Copies> InArm = findCopies(S, Arm, At, Now))
            return {privatizeInArm(S, Arm, *InArm), {}};
      Sizes = findCopies(S, Loop.Stmts, At, Now, Proof::Watched);
    }
    if (!Sizes)
      return {};
    Body Last;
    if (Sizes->Outlive) {
      Last = Loop.Stmts;
      substitute(Last, {{Loop.Counter, Loop.End - 1}});
      renewCounters(Last, P.R.Names);
      Last = {{If{lt(Loop.Begin, Loop.End), std::move(Last), {}}, S.Where}};
      Loop.End = onePassBefore(Loop.End);
    }
    useCopies(Loop.Stmts, *Sizes, S.Where);
    return {Sizes->Before, Last};
  }

  static bool hasReads(Stmts List, const Array *Memory) {
    return llvm::any_of(accessesOf(List, Memory),
                        [](const Access &A) { return !A.Writes; });
  }

  Planner &P;
};

} // namespace

std::vector<Remark> privatizeArrays(Planner &P) {
  Privatizer Pass(P);
  Pass.list(P.R.Stmts, P.top());
  return Pass.Remarks;
}

bool dropUnusedArrays(Body &List) {
  ArraySet Unused = arraysDeclared(List);
  Unused.set_subtract(arraysUsed(List));
  for (const Array *Memory : Unused)
    undeclare(List, Memory);
  return !Unused.empty();
}

} // namespace accc::schedule
