//===- Edit.h - Changing statements in place --------------------*- C++ -*-===//

#ifndef ACCC_IR_EDIT_H
#define ACCC_IR_EDIT_H

#include "IR/Region.h"
#include "IR/Walk.h"

namespace accc::ir {

/// Replaces each statement, inner ones first, by what \p Expand appends.
void expandStmts(Body &List, llvm::function_ref<void(Stmt &, Body &)> Expand);
/// Removes the statements, at any depth, that pass \p Test. Returns whether any
/// did.
bool eraseStmts(Body &List, llvm::function_ref<bool(const Stmt &)> Test);
/// Calls \p Change on each statement, inner ones first; it returns what is to
/// stand in the statement's place.
void replaceStmts(Body &List, llvm::function_ref<Body(Stmt &)> Change);
/// \p List as code that accc made up, which the report passes over.
Body withoutLines(Body List);
/// Gives the loops of a copy counters of their own.
void renewCounters(Body &List, Symbols &Names);
/// Gives a copy variables of its own for \p Vars. Returns what stands for each.
Substitution renewVars(Body &List, const VarSet &Vars, Symbols &Names);
const Var *renewVar(Body &List, const Var *V, Symbols &Names);
/// Keeps the variables of \p Places there instead.
void moveToMemory(Body &List, const Substitution &Places);
/// Puts \p New wherever \p List has \p Old.
void replaceValue(Body &List, const ExprRef &Old, const ExprRef &New);
void undeclare(Body &List, const Array *Memory);
/// Rewrites loads and stores of \p From to go to \p To, \p Shift bytes further.
void redirect(Body &List, const Array *From, const Array *To,
              const ExprRef &Shift);

/// \p What is the phrase for what prevents parallelization.
Stmt obstacle(const Location &Where, const Message &What, Message Cause,
              Message Remedy);

} // namespace accc::ir

#endif // ACCC_IR_EDIT_H
