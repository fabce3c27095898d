//===- Inspector.cpp - Footprints that depend on data ---------------------===//
//
// An inspector is the slice of a region that leads to some accesses, as code
// for the host.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Launcher/Inspector.h"

#include "Analysis/Liveness.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Launcher/InspectorMarkers.h"
#include "Schedule/Launcher/Programs.h"
#include "Schedule/Launcher/SmallArrays.h"
#include "Schedule/Loops/Cost.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// \p List, reading the program's memory where it lies, which is the host's
/// unless \p HasCopies. A \p Loose inspector may follow stale subscripts.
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

static const Array *privateArrayIn(Stmts List) {
  for (const Array *Memory : arraysUsed(List))
    if (Memory->Kind == Storage::Private)
      return Memory;
  return nullptr;
}

/// Whether \p Code may change what \p Slice reads of the written \p Memory. It
/// does not if the rows are objects of which they touch different members, such
/// as the pointer to a virtual table.
static bool changesWhatIsRead(Stmts Code, Stmts Slice, const Array *Memory) {
  if (Memory->Kind != Storage::Rows)
    return true;
  return anyStmt(Code, [&](const Stmt &S) {
    ExprRef Place = placeWrittenBy(S);
    if (!Place || Place->Memory != Memory)
      return false;
    std::optional<int64_t> To = asInt(Place->Ops[0]);
    bool Meets = false;
    forEachNode(Slice, [&](const ExprRef &Read) {
      if (Read->Kind != Op::Load || Read->Memory != Memory)
        return;
      std::optional<int64_t> From = asInt(Read->Ops[0]);
      Meets |=
          !To || !From ||
          (*From < *To + sizeOf(Place->Ty) && *To < *From + sizeOf(Read->Ty));
    });
    return Meets;
  });
}

static std::optional<Inspection> inspect(Planner &P,
                                         const Reordering &Reordered,
                                         llvm::ArrayRef<Sought> Places,
                                         bool Speculate) {
  bool LacksGuard = false;
  Body Marked = withMarkers(P.R.Stmts, Places, LacksGuard);
  // A full stack changes no subscript, and a guess may pass any error branch.
  eraseStmts(Marked, isLackOfRoom);
  LacksGuard |= Speculate &&
                eraseStmts(Marked, [](const Stmt &S) { return S.is<Trap>(); });
  Inspection Result = {.Loose = LacksGuard};
  Body List = sliceForMarkers(Marked, Speculate, Result.Loose);
  while (const Array *Own = privateArrayIn(List)) {
    if (!turnIntoVariables(Marked, Own, P.R.Names))
      return std::nullopt;
    if (Reordered.Arrays.contains(Own))
      Result.WithKernels = Agreement::Likely;
    Result.Loose = LacksGuard;
    List = sliceForMarkers(Marked, Speculate, Result.Loose);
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
    if (Memory->Kind == Storage::Linked ||
        (Written.contains(Memory) &&
         changesWhatIsRead(P.R.Stmts, List, Memory)))
      return std::nullopt;
    if (!isProgramMemory(Memory))
      continue;
    Out.add(Effect{Intrinsic::Inspect, {addressOf(Memory)}});
    if (!rootOf(Memory)->HostCopy)
      Peeks = call(Type::Bool, Intrinsic::HasCopies);
  }

  // The region's own variables must keep their starting values.
  VarSet Exposed = exposedIn(List), Changed = Knowledge::Scope(List).Vars;
  Substitution Copies = renewVars(List, Changed, P.R.Names);
  for (const Var *V : Changed)
    if (Exposed.contains(V))
      Out.define(asVar(Copies[V]), use(V));
  replaceStmts(List, [&](Stmt &S) -> Body {
    if (S.is<Trap>())
      return {{declineForTrap()}};
    return {std::move(S)};
  });
  if (Speculate)
    boundWalks(List, P.R.Names);
  // The usual inspector is kept free of calls, so that it runs at the memory's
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
  // Whether a loop goes on may rest on what the region computes. To assume that
  // it does costs checks, so that is done only for a place that needs it.
  bool MayStop = anyStmt(P.R.Stmts, [](const Stmt &S) {
    return S.is<While>() || S.is<Trap>() || (S.is<For>() && leaves(S));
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
