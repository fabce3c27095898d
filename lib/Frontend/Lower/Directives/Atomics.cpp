//===- Atomics.cpp - The atomic directive ---------------------------------===//
//
// The statement is lowered as usual, except that each mention of the target
// reads the value that the Atomic fetches, and the write becomes that Atomic.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Directives/Directives.h"

#include "IR/Messages.h"
#include "IR/Walk.h"

namespace accc::frontend::lowering {

void lowerAtomic(Lowering &L, const AtomicForm &Form) {
  auto Refuse = [&] {
    L.Obstacles.refuse(msg::AtomicForm(), msg::UseAtomicForm());
  };
  if (!Form.Target || !Form.Target->isGLValue() ||
      !scalarTypeOf(L.Context, Form.Target->getType()) ||
      Form.Target->refersToBitField())
    return Refuse();
  Place Target = L.place(Form.Target);
  Target.Address = L.Out.stable(L.Mem.addressOf(Target));
  const ir::Var *Old = L.Out.declare("old", typeOf(L.Context, Target.Ty));
  L.Out.markFixed(Old);
  AtomicAccess Access{Form.Target, Target, Old, ir::use(Old)};
  llvm::SaveAndRestore Intercept(L.frame().Atomic, &Access);
  ir::Body Update = L.Out.collect([&] {
    if (Form.Update)
      L.discard(Form.Update);
    else
      L.Out.add(ir::Atomic{L.Mem.loadAt(Old->Ty, Target.Address, Target), Old,
                           nullptr});
  });
  ir::Stmts Before = ir::Stmts(Update).take_until(
      [&](const ir::Stmt &S) { return ir::varSetBy(S) == Old; });
  if (ir::varsRead(Before).contains(Old))
    Refuse();
  L.Out.append(std::move(Update));
  if (Form.FetchesFirst)
    Access.Seen = ir::use(Old);
  if (Form.Fetch)
    L.discard(Form.Fetch);
}

} // namespace accc::frontend::lowering
