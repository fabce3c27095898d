//===- Concessions.cpp - What is worth it only in a parallel loop ---------===//

#include "Concessions.h"

#include "IR/Build.h"
#include "IR/Edit.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Messages.h"

using namespace llvm;
using namespace accc::ir;

namespace accc::tool {

bool isAnyParallel(ArrayRef<Location> Loops, ArrayRef<Remark> Said) {
  auto IsMapped = [&](const Remark &R) {
    return R.is(msg::Mapped) && R.Says != msg::Mapped(msg::Seq()) &&
           is_contained(Loops, R.Where);
  };
  return any_of(Said,
                [&](const Remark &R) { return any_of(R.Details, IsMapped); });
}

void Allocations::note(const Region &R) {
  forEachStmt(R.Stmts, [&](const Stmt &S) {
    if (const Effect *Request = asEffect(S, Intrinsic::Allocate)) {
      Requested[Request->Args.front()->Memory] = {S.Where, Request->Text};
      UsesNew |= asInt(Request->Args.back()) == 1;
    }
  });
}

/// Calls \p Visit with each statement and the loops around it. It returns
/// whether to look inside.
static void
visitInLoops(Stmts List,
             function_ref<bool(const Stmt &, ArrayRef<Location>)> Visit,
             std::vector<Location> Loops = {}) {
  for (const Stmt &S : List) {
    if (!Visit(S, Loops))
      continue;
    if (isLoop(S))
      Loops.push_back(S.Where);
    for (const Body *Inner : bodiesOf(S))
      visitInLoops(*Inner, Visit, Loops);
    if (isLoop(S))
      Loops.pop_back();
  }
}

void Allocations::locate(Region &R) {
  if (Requested.empty())
    return;
  visitInLoops(R.Stmts, [&](const Stmt &S, ArrayRef<Location> Loops) {
    const Array *Memory = S.is<Declare>() ? S.as<Declare>()->Memory : nullptr;
    if (auto Found = Requested.find(Memory); Found != Requested.end())
      Made.emplace_back(Found->second).Loops = Loops;
    return true;
  });
  if (UsesNew)
    R.Assumptions.push_back({negate(call(Type::Bool, Intrinsic::ReplacesNew)),
                             "the program does not replace 'operator new'",
                             R.Where});
}

/// A split region's report has no verdict on \p Loops.
static void addVerdict(Stmt &Refusal, ArrayRef<Location> Loops,
                       ArrayRef<Remark> Said) {
  const auto *Verdict = find_if(Said, [&](const Remark &R) {
    return R.kind() == RemarkKind::Refusal && is_contained(Loops, R.Where);
  });
  std::vector<Remark> &Details = Refusal.as<Obstacle>()->Why.Details;
  if (Verdict != Said.end())
    Details.insert(
        Details.begin() + 1,
        {Refusal.Where, msg::SeeObstacle(Verdict->Where.Line, Verdict->Says)});
}

Body Allocations::refuseStray(ArrayRef<Remark> Said) const {
  Body Refusals;
  for (const Site &Each : Made) {
    if (isAnyParallel(Each.Loops, Said))
      continue;
    Stmt Refusal = obstacle(Each.Where, msg::CallTo(Each.Function),
                            msg::AllocatesOutsideLoops(Each.Function),
                            msg::AllocateOutside());
    addVerdict(Refusal, Each.Loops, Said);
    Refusals.push_back(std::move(Refusal));
  }
  return Refusals;
}

std::vector<Remark> Allocations::explain() const {
  std::vector<Remark> Said;
  Said.reserve(Made.size());
  for (const Site &Each : Made)
    Said.push_back({Each.Where, msg::OwnMemory(Each.Function)});
  return Said;
}

bool Allocations::isAboutInsides(const Remark &Said) const {
  return Said.kind() == RemarkKind::Refusal && Said.Says.has(AtLoop) &&
         any_of(make_second_range(Requested),
                [&](const Site &Each) { return Each.Where == Said.Where; });
}

static bool followsLink(const Stmt &S) {
  return any_of(exprsOf(S), [](const ExprRef &E) {
    return E && anyNode(E, [](const Expr &Node) {
             return Node.Kind == Op::Load && Node.Memory &&
                    Node.Memory->Kind == Storage::Linked;
           });
  });
}

static bool mayBeLongLoop(const Stmt &S) {
  // Its bound may lie in linked data, and be fixed once the host has the link.
  if (S.is<While>())
    return contains<Store>(S) && !anyStmt(S, isLackOfRoom);
  constexpr int64_t Short = 64;
  return S.is<For>() && asInt(S.as<For>()->End).value_or(Short + 1) > Short;
}

void Walks::locate(Stmts List) {
  visitInLoops(List, [&](const Stmt &S, ArrayRef<Location> Loops) {
    if (Loops.empty())
      return !isLoop(S) || any_of(bodiesOf(S), [](const Body *Inner) {
        return anyStmt(*Inner, mayBeLongLoop);
      });
    if (isLackOfRoom(S) || followsLink(S))
      Steps.push_back({isLackOfRoom(S), Loops});
    return true;
  });
}

Body Walks::refuseStray(ArrayRef<Remark> Said) const {
  for (const Step &Each : Steps) {
    if (isAnyParallel(Each.Loops, Said))
      continue;
    Stmt Refusal = obstacle(
        Each.Loops.back(), Each.IsCall ? msg::Recursion() : msg::WalkOfLinks(),
        msg::OutsideParallelLoops(), msg::VouchForLoopAround());
    addVerdict(Refusal, Each.Loops, Said);
    return {std::move(Refusal)};
  }
  return {};
}

bool keepsInvariants(Region &R) {
  VarSet Read;
  bool Keeps = true;
  auto Note = [&](const ExprRef &Node) {
    Keeps &= !Node->Memory;
    if (Node->Variable)
      Read.insert(Node->Variable);
  };
  eraseStmts(R.Stmts, [&](const Stmt &S) {
    if (!asEffect(S, Intrinsic::Unchanged))
      return false;
    forEachNode(S, Note);
    return true;
  });
  // The launch reads a device's copy, where there is one.
  ExprRef Agree = boolean(true);
  std::vector<Input> OnHost;
  for (const Input &In : reverse(R.Entry)) {
    if (!Read.contains(In.Target))
      continue;
    forEachNode(In.Value, Note);
    if (In.Value->Kind != Op::Load || In.HostCopy || In.Target->Ty == Type::Ptr)
      continue;
    const Var *Own = R.Names.makeVar(In.Target->Name, In.Target->Ty);
    OnHost.push_back({Own, In.Value, /*HostCopy=*/true});
    Agree = both(Agree, eq(use(Own), use(In.Target)));
  }
  append_range(R.Entry, OnHost);
  if (!OnHost.empty())
    R.Assumptions.push_back(
        {Agree, "the host has the values that the loop prints", R.Where});
  for (const Result &Last : R.Results)
    Keeps &= !Read.contains(Last.Source);
  return Keeps && none_of(varsWritten(R.Stmts),
                          [&](const Var *V) { return Read.contains(V); });
}

} // namespace accc::tool
