//===- Atomics.cpp - The atomic directive ---------------------------------===//
//
// The statement is lowered as usual, except that each mention of the target
// reads the value that the Atomic fetches, and the write becomes that Atomic.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Lowering.h"

#include "IR/Messages.h"
#include "IR/Walk.h"

namespace accc::frontend::lowering {

bool Lowering::isAtomicTarget(const Expr *E) const {
  return Atomically && Atomically->Owner == Current && E->isGLValue() &&
         isSameExpression(Context, E, Atomically->Target);
}

void Lowering::atomic(const AtomicForm &Form) {
  auto Refuse = [&] { refuse(msg::AtomicForm(), msg::UseAtomicForm()); };
  if (!Form.Target || !Form.Target->isGLValue() ||
      !scalarTypeOf(Context, Form.Target->getType()) ||
      Form.Target->refersToBitField())
    return Refuse();
  Place Memory = place(Form.Target);
  Memory.Address = Out.stable(addressOf(Memory));
  const ir::Var *Old = Out.declare("old", typeOf(Memory.Ty));
  Out.markFixed(Old);
  AtomicAccess Access{Form.Target, Current, Memory, Old, ir::use(Old)};
  llvm::SaveAndRestore Intercept(Atomically, &Access);
  ir::Body Update = Out.collect([&] {
    if (Form.Update)
      discard(Form.Update);
    else
      Out.add(
          ir::Atomic{loadAt(Old->Ty, Memory.Address, Memory), Old, nullptr});
  });
  ir::Stmts Before = ir::Stmts(Update).take_until(
      [&](const ir::Stmt &S) { return ir::varSetBy(S) == Old; });
  if (ir::varsRead(Before).contains(Old))
    Refuse();
  Out.append(std::move(Update));
  if (Form.FetchesFirst)
    Access.Seen = ir::use(Old);
  if (Form.Fetch)
    discard(Form.Fetch);
}

} // namespace accc::frontend::lowering
