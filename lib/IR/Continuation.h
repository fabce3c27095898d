//===- Continuation.h - What follows a call in its function -----*- C++ -*-===//

#ifndef ACCC_IR_CONTINUATION_H
#define ACCC_IR_CONTINUATION_H

#include "IR/Escapes.h"
#include "IR/Region.h"

namespace accc::ir {

struct Continuation {
  /// All that runs from the call's return to the function's. A loop around the
  /// call is there twice, with one counter: the rest of the iteration, and then
  /// the others.
  Body Stmts;
  /// The variables and arrays that it takes over from before the call.
  VarSet Vars;
  ArraySet Arrays;
};

/// \p Call lies within \p Function, whose first statement is its Parameters.
Continuation continuationOf(const Stmt &Call, Stmts Function, Symbols &Names);

/// Whether \p Rest changes nothing but the function's own objects. It may copy
/// a result into those, and back.
bool onlyReturns(Stmts Rest, const Escapes &Addresses);

} // namespace accc::ir

#endif // ACCC_IR_CONTINUATION_H
