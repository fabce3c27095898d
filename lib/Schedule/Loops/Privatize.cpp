//===- Privatize.cpp - An array of its own for each iteration -------------===//
//
//   for i in [b, e):            for i in [b, e - 1):
//     t[..] = ..         =>       declare t'; t'[..] = ..; .. = t'[..]
//     .. = t[..]                if b < e: the body for i = e - 1, on t itself
//
//===----------------------------------------------------------------------===//

#include "IR/Sorts.h"
#include "Schedule/Loops/Prepare.h"

#include "Analysis/Footprints.h"
#include "IR/Messages.h"
#include "IR/Print.h"
#include "Schedule/Builder.h"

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
        if (std::optional<Stmt> Last = privatize(List[I], Positions[I])) {
          List.insert(List.begin() + I + 1, std::move(*Last));
          Positions = At.ofEach(List);
        }
      for (auto [Index, Inner] : llvm::enumerate(bodiesOf(List[I])))
        list(*Inner, Positions[I].into(List[I], Index));
    }
  }

private:
  /// Whether every iteration writes the same elements, so that the last one
  /// leaves them all as the loop would.
  bool writesAlike(const Stmt &S, const Position &At, const Array *Memory) {
    const For &Loop = *S.as<For>();
    Knowledge::Scope Changing(Loop.Stmts);
    auto Varies = [&](const ExprRef &E) {
      return mentions(E, Loop.Counter) || Changing.changes(E);
    };
    bool AnyAlike = false;
    std::vector<ExprRef> Unlike;
    for (const Access &A : accessesOf(Loop.Stmts, Memory)) {
      if (A.Writes && A.Reach.Certain && !Varies(A.offset()) &&
          llvm::none_of(A.Reach.conditions(), Varies))
        AnyAlike = true;
      else if (A.Writes)
        Unlike.push_back(A.Place);
    }
    if (Unlike.empty() || !AnyAlike)
      return Unlike.empty();
    // The others must hit elements that are already written, as reads must.
    Body AsReads = {S};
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

  bool outlives(const Stmt &Loop, const Array *Memory) const {
    return Memory->Kind != Storage::Private ||
           accessesOf(Loop, Memory).size() !=
               accessesOf(P.R.Stmts, Memory).size();
  }

  /// Enough bytes for all that \p Loop writes of \p Memory, from offset 0.
  ExprRef sizeOf(const Stmt &Loop, const Path &Around, const Array *Memory) {
    Footprint Touched = footprintOf(P.Known, Loop, Around, Memory);
    ExprRef Bytes = i64(0);
    for (const ByteRange &Written : Touched.Writes) {
      if (P.Known.solver().mayHold(
              {Written.Reached, lt(Written.Begin, i64(0))}))
        return nullptr;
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

  using Copies = llvm::MapVector<const Array *, ExprRef>;

  /// The arrays of \p Carried with their sizes, if all can be private.
  std::optional<Copies> findCopies(const Stmt &S, const Position &At,
                                   llvm::ArrayRef<Dependence> Carried) {
    Copies Sizes;
    for (const Dependence &Dep : Carried) {
      const Array *Memory = Dep.memory();
      if ((outlives(S, Memory) && !writesAlike(S, At, Memory)) ||
          !Dependences(P.Known, S, At.Around).writesBeforeReading(Memory, 1))
        return std::nullopt;
      Sizes[Memory] = sizeOf(S, At.Around, Memory);
      if (!Sizes[Memory])
        return std::nullopt;
    }
    return Sizes;
  }

  /// As findCopies, with a launch test where that helps.
  std::optional<Copies> chooseCopies(const Stmt &S, const Position &At,
                                     llvm::ArrayRef<Dependence> Carried) {
    std::optional<Copies> Sizes = findCopies(S, At, Carried);
    ExprRef Natural = Sizes ? boolean(true) : countsAreNatural(S);
    if (asInt(Natural))
      return Sizes;
    Sizes = findCopies(S, {At.Around.under(Natural), At.Live}, Carried);
    if (Sizes)
      P.R.Assumptions.push_back({Natural, toString(Natural), S.Where});
    return Sizes;
  }

  /// Returns the last iteration, if it has to be split off.
  std::optional<Stmt> privatize(Stmt &S, const Position &At) {
    For &Loop = *S.as<For>();
    if (contains<Atomic>(Loop.Stmts) ||
        llvm::none_of(arraysWritten(Loop.Stmts), [&](const Array *A) {
          return A->Kind == Storage::Private || writesAlike(S, At, A);
        }))
      return std::nullopt;
    Verdict Now = P.judge(S, At);
    if (Now.Forbidden || Now.Dependences.empty() ||
        !Now.Scalars.Carried.empty() || readsMemory(Loop.End))
      return std::nullopt;

    std::optional<Copies> Sizes = chooseCopies(S, At, Now.Dependences);
    if (!Sizes)
      return std::nullopt;
    bool NeedsLast = llvm::any_of(
        Now.Dependences, [&](auto &Dep) { return outlives(S, Dep.memory()); });

    Stmt Last = {If{lt(Loop.Begin, Loop.End), Loop.Stmts, {}}, S.Where};
    substitute(Last.as<If>()->Then, {{Loop.Counter, Loop.End - 1}});
    renewCounters(Last.as<If>()->Then, P.R.Names);
    for (const auto &[Memory, Bytes] : *Sizes) {
      Array *Copy = P.R.Names.makeArray(Memory->Name, Storage::Private);
      Copy->Bytes = Bytes;
      Copy->ElementBytes = Memory->ElementBytes;
      Copy->RowBytes = Memory->RowBytes;
      redirect(Loop.Stmts, Memory, Copy, i64(0));
      P.R.AssumesApart |= Memory->Kind != Storage::Private;
      Loop.Stmts.insert(Loop.Stmts.begin(), Stmt{Declare{nullptr, Copy}});
      Remarks.push_back({S.Where, msg::PrivatizedArray(Memory->Name)});
    }
    if (!NeedsLast)
      return std::nullopt;
    Loop.End = onePassBefore(Loop.End);
    return Last;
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
