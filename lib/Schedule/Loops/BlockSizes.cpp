//===- BlockSizes.cpp - Blocks that are as large as data says -------------===//

#include "Schedule/Loops/BlockSizes.h"

#include "IR/Blocks.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Survey.h"

#include "llvm/ADT/SetOperations.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The Input that gives the room for the block whose size \p S tests, or null.
static const Var *roomTestedBy(const Region &R, const Stmt &S) {
  const auto *Test = S.as<If>();
  if (!Test || Test->Condition->Kind != Op::Lt ||
      Test->Condition->Ops[0]->Kind != Op::Cast || Test->Then.size() != 1 ||
      !Test->Then[0].is<Trap>() || !Test->Else.empty() ||
      Test->Then[0].as<Trap>()->Kind != Trap::NoRoom)
    return nullptr;
  const Var *Room = asVar(Test->Condition->Ops[0]->Ops[0]);
  auto Source = std::ranges::find(R.Entry, Room, &Input::Target);
  // The factor itself sizes stacks and arenas too.
  return Source != R.Entry.end() && Source->Value->Kind == Op::Mul ? Room
                                                                   : nullptr;
}

/// The U64 that \p S holds against a block's room or a container's limit.
static ExprRef requestIn(const Region &R, const Stmt &S) {
  if (S.is<If>() && !S.as<If>()->Else.empty())
    return nullptr;
  return roomTestedBy(R, S) ? S.as<If>()->Condition->Ops[1] : countTestedBy(S);
}

VarSet measureBlocks(Planner &P) {
  Region &R = P.R;
  auto Loop = llvm::find_if(R.Stmts, [](const Stmt &S) {
    return anyStmt(S, isLoop) || contains<Trap>(S) || hasEffects(S);
  });
  if (Loop == R.Stmts.end() || !Loop->is<For>() ||
      !anyStmt(*Loop, [&](const Stmt &S) { return roomTestedBy(R, S); }))
    return {};

  VarSet Sizes;
  Substitution SizeFor;
  std::vector<std::pair<ExprRef, ExprRef>> Requests;
  Body Marked = {*Loop};
  replaceStmts(Marked, [&](Stmt &S) {
    ExprRef Request = requestIn(R, S);
    if (!Request)
      return Body{std::move(S)};
    // The limits of all containers share the entry of no room, and equal
    // requests share a size, since the host has to fetch each.
    const Var *Room = roomTestedBy(R, S);
    ExprRef &Size = SizeFor[Room];
    for (const auto &[Earlier, Its] : Requests)
      if (!Size && Room && same(Earlier, Request))
        Size = Its;
    if (!Size)
      Size = use(R.Names.makeVar(Room ? Room->Name : "elements", Type::I64));
    if (Room)
      Requests.emplace_back(Request, Size);
    Sizes.insert(asVar(Size));
    ExprRef Bounded =
        wide(minOf(Request, constant(Type::U64, MostBlockBytes + 1)));
    return Body{{Assign{asVar(Size), maxOf(Size, alignedBlock(Bounded))}}};
  });
  // With another error branch, the region is undoable anyway.
  std::optional<Body> Pass =
      contains<Trap>(Marked) ? std::nullopt
                             : survey(P, Marked, Sizes, arraysWritten(*Loop));
  if (!Pass || !P.judge(Pass->front(), P.top()).parallel())
    return {};

  Pass->front().as<For>()->Hints = {.Independent = true};
  *Pass = withoutLines(std::move(*Pass));
  Builder Out(R.Names);
  for (const Var *Size : Sizes)
    Out.define(Size, i64(BlockAlignment));
  Out.append(*Pass);

  SizeFor.erase(nullptr);
  for (const Array *Block : arraysDeclared(*Loop))
    const_cast<Array *>(Block)->Bytes = substitute(Block->Bytes, SizeFor);
  eraseStmts(Loop->as<For>()->Stmts,
             [&](const Stmt &S) { return requestIn(R, S) != nullptr; });
  Body Ahead = Out.take();
  R.Stmts.insert(Loop, Ahead.begin(), Ahead.end());
  return Sizes;
}

void limitBlocks(Outline &Cut, const VarSet &Sizes, const Location &Where) {
  if (Sizes.empty())
    return;
  ExprRef IsTooLarge = boolean(false);
  for (const Var *Size : Sizes)
    IsTooLarge = either(IsTooLarge, lt(i64(MostBlockBytes), use(Size)));
  auto Pass = llvm::find_if(llvm::reverse(Cut.Stmts), [&](const Stmt &S) {
    return llvm::set_intersects(varsWritten(S), Sizes);
  });
  // The pass has no line, so that no verdict is taken for that of the loop.
  for (Nest &N : llvm::make_second_range(Cut.Kernels))
    if (llvm::set_intersects(varsWritten(N.Source), Sizes))
      N.Source.front().Where = Where;
  Stmt Decline = {
      Effect{Intrinsic::Decline, {}, "an iteration allocates more than 1 GiB"}};
  Cut.Stmts.insert(Pass.base(), {If{IsTooLarge, {Decline}, {}}});
}

} // namespace accc::schedule
