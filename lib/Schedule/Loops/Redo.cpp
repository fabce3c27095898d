//===- Redo.cpp - Making a loop's results again, in order -----------------===//

#include "Schedule/Loops/Redo.h"

#include "Analysis/Knowledge.h"
#include "Analysis/Slice.h"
#include "IR/Build.h"
#include "IR/Edit.h"
#include "Schedule/Plan.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

namespace {

/// Finds the stores that follow reads of a slice.
struct Overwrites {
  llvm::function_ref<bool(const Stmt &)> InSlice;
  const VarSet &Parallel;
  /// The slice sees these as the source did.
  ArraySet Exempt;
  ArraySet Read = {};
  bool OfSameArray = false, OfAnyArray = false;

  void list(Stmts List) {
    for (const Stmt &S : List) {
      if (anyStmt(S, InSlice))
        for (const ExprRef &E : exprsOf(S))
          forEachNode(E, [&](const ExprRef &Node) {
            if (Node->Memory && !Exempt.contains(Node->Memory))
              Read.insert(Node->Memory);
          });
      if (ExprRef Place = placeWrittenBy(S)) {
        OfSameArray |= Read.contains(Place->Memory);
        OfAnyArray |= !Read.empty() && Place->Memory->Kind != Storage::Private;
      }
      for (const Body *Inner : bodiesOf(S))
        list(*Inner);
      if (S.is<While>() || (S.is<For>() && !Parallel.contains(varSetBy(S))))
        nextIteration(S);
    }
  }

  /// Its stores also follow the reads of earlier iterations.
  void nextIteration(const Stmt &Loop) {
    for (const Array *Memory : arraysWritten(Loop)) {
      OfSameArray |= Read.contains(Memory);
      OfAnyArray |= !Read.empty() && Memory->Kind != Storage::Private;
    }
  }
};

} // namespace

/// Turns `t = f(x[i]); ..; x[i] = t` in \p List into `x[i] = f(x[i]); t = x[i];
/// ..`, so that a redo finds `t` in memory. Returns whether a store has passed
/// an access to another array.
static bool readBack(Body &List) {
  bool Passed = false;
  for (Stmt &S : List)
    for (Body *Inner : bodiesOf(S))
      Passed |= readBack(*Inner);
  for (auto Write = List.begin(); Write != List.end(); ++Write) {
    const Var *V =
        Write->is<Store>() ? asVar(Write->as<Store>()->Value) : nullptr;
    auto Earlier = llvm::reverse(llvm::make_range(List.begin(), Write));
    auto Set = llvm::find_if(
        Earlier, [&](const Stmt &S) { return varsWritten(S).contains(V); });
    if (Set == Earlier.end() || !Set->is<Assign>())
      continue;
    ExprRef Place = placeWrittenBy(*Write);
    Stmts Both(&*Set, &*Write + 1), Between = Both.drop_front().drop_back();
    Knowledge::Scope Changing(Both);
    if (leaves(Between) || Place->Memory->Kind == Storage::Private ||
        arraysUsed(Between).contains(Place->Memory) ||
        llvm::any_of(Place->Ops, [&](auto &E) { return Changing.changes(E); }))
      continue;
    Passed |= !arraysUsed(Between).empty();
    Write->as<Store>()->Value = std::exchange(Set->as<Assign>()->Value, Place);
    std::rotate(std::prev(Set.base()), Write, std::next(Write));
  }
  return Passed;
}

/// As findRedo, for \p Form as it stands.
static std::optional<Redo> redoOf(Stmts Form, VarSet Wanted, ArraySet Stored,
                                  const VarSet &Parallel) {
  ArraySet Own = arraysDeclared(Form);
  auto IsRoot = [&](const Stmt &S) {
    ExprRef Place = placeWrittenBy(S);
    const auto *Fresh = S.as<Declare>();
    return S.is<Trap>() || (Place && Stored.contains(Place->Memory)) ||
           (Fresh && Stored.contains(Fresh->Memory));
  };
  // The arrays of an iteration's own are filled again.
  Body Slice;
  for (bool Grew = true; std::exchange(Grew, false);) {
    Slice = sliceFor(Form, Wanted, IsRoot);
    for (const Array *Memory : arraysUsed(Slice))
      Grew |= Own.contains(Memory) && Stored.insert(Memory);
  }
  Wanted.set_union(varsRead(Slice));
  auto InSlice = [&](const Stmt &S) {
    return IsRoot(S) || S.is<Leave>() ||
           (!S.is<For>() && Wanted.contains(varSetBy(S)));
  };
  Overwrites Later = {InSlice, Parallel, Stored};
  Later.list(Form);
  if (Later.OfSameArray ||
      anyStmt(Slice,
              [&](const Stmt &S) { return S.is<Atomic>() && !IsRoot(S); }) ||
      llvm::any_of(arraysDeclared(Slice), [](const Array *Memory) {
        return asInt(Memory->Bytes).value_or(INT64_MAX) > GpuPrivateBytes;
      }))
    return std::nullopt;

  // It is rare, so its code is kept small.
  replaceStmts(Slice, [](Stmt &S) {
    if (auto *Loop = S.as<For>())
      Loop->Hints = {.Unroll = 1};
    return Body{std::move(S)};
  });
  return Redo{withoutLines(std::move(Slice)), Later.OfAnyArray};
}

std::optional<Redo> findRedo(Stmts Source, const VarSet &Results,
                             const ArraySet &Arrays, const VarSet &Parallel) {
  std::optional<Redo> Plain = redoOf(Source, Results, Arrays, Parallel);
  if (Plain && !Plain->NeedsApart)
    return Plain;
  Body Form = Source.vec();
  bool Passed = readBack(Form);
  std::optional<Redo> FromMemory = redoOf(Form, Results, Arrays, Parallel);
  if (!FromMemory)
    return Plain;
  FromMemory->NeedsApart |= Passed;
  return FromMemory;
}

} // namespace accc::schedule
