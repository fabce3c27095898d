//===- Walks.cpp - What each call of a recursion would read again ---------===//
//
// The loop that stands for recursive calls always starts with its first piece.
// So what that surely reads, and nothing changes, can be read ahead of it.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Walks.h"

#include "IR/Messages.h"
#include "Normalize/Changes.h"

namespace accc::norm {

static std::vector<ExprRef> readAtStart(const Stmt &S) {
  const auto *Loop = S.as<While>();
  if (!Loop || !Loop->Uncounted.is(msg::RunsRecursion))
    return {};
  auto First = llvm::find_if(
      Loop->Stmts, [](const Stmt &Part) { return !Part.is<Declare>(); });
  const If *Piece = First == Loop->Stmts.end() ? nullptr : First->as<If>();
  if (!Piece || Piece->Condition->Kind != Op::Eq ||
      asInt(Piece->Condition->Ops[1]) != 1 ||
      !mentions(Loop->Condition, asVar(Piece->Condition->Ops[0])))
    return {};
  std::vector<ExprRef> Loads;
  for (const Stmt &Part : Piece->Then)
    if (const auto *Set = Part.as<Assign>())
      llvm::append_range(Loads, unguardedLoads(Set->Value));
    else if (!Part.is<Declare>())
      break;
  return Loads;
}

bool hoistFromRecursion(Context &C) {
  bool Changed = false;
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    for (const ExprRef &Read : readAtStart(S)) {
      Changes InLoop(S);
      if (!isFloat(Read->Ty) || !InLoop.preserves(Read))
        continue;
      InLoop.relyOnPreserving(Read, C.R);
      const Var *Value = C.makeVar(Read->Memory->Name, Read->Ty);
      append(Out, {{Declare{Value}, S.Where}, {Assign{Value, Read}, S.Where}});
      replaceValue(S.as<While>()->Stmts, Read, use(Value));
      Changed = true;
    }
    Out.push_back(std::move(S));
  });
  return Changed;
}

} // namespace accc::norm
