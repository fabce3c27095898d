//===- Walk.h - Visiting and rewriting the IR -------------------*- C++ -*-===//

#ifndef ACCC_IR_WALK_H
#define ACCC_IR_WALK_H

#include "IR/Stmt.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVector.h"

namespace accc::ir {

using Stmts = llvm::ArrayRef<Stmt>;
/// Ordered by insertion, so that output does not depend on addresses.
using VarSet = llvm::SetVector<const Var *>;
using ArraySet = llvm::SetVector<const Array *>;
using Substitution = llvm::DenseMap<const Var *, ExprRef>;
using ExprRewriter = llvm::function_ref<ExprRef(const ExprRef &)>;

/// The bodies directly inside \p S.
llvm::SmallVector<Body *, 2> bodiesOf(Stmt &S);
llvm::SmallVector<const Body *, 2> bodiesOf(const Stmt &S);
/// The expressions of \p S itself, with placeAccessedBy first.
llvm::SmallVector<ExprRef *, 2> exprsOf(Stmt &S);
llvm::SmallVector<ExprRef, 2> exprsOf(const Stmt &S);
/// Of a For or a While; else null.
LoopHints *hintsOf(Stmt &S);
/// The Load that names the place of a Store, an Atomic or a Sort; or null.
ExprRef placeAccessedBy(const Stmt &S);
/// The same, but null for an atomic read.
ExprRef placeWrittenBy(const Stmt &S);
/// The counter of a For or the index of a Sort, or null.
const Var *counterOf(const Stmt &S);
/// The variable that \p S itself sets (a counter too), or null.
const Var *varSetBy(const Stmt &S);

/// Parents are visited before their children.
void forEachStmt(Stmts List, llvm::function_ref<void(const Stmt &)> Visit);
void forEachNode(const ExprRef &E,
                 llvm::function_ref<void(const ExprRef &)> Visit);
void forEachNode(Stmts List, llvm::function_ref<void(const ExprRef &)> Visit);
/// Every Load that is read, which leaves out the place of a Store.
void forEachRead(Stmts List, llvm::function_ref<void(const ExprRef &)> Visit);
/// Calls \p Special for each statement that \p IsSpecial, and \p Plain for each
/// run of others.
void forEachPart(Stmts List, llvm::function_ref<bool(const Stmt &)> IsSpecial,
                 llvm::function_ref<void(Stmts)> Plain,
                 llvm::function_ref<void(const Stmt &)> Special);
bool anyStmt(Stmts List, llvm::function_ref<bool(const Stmt &)> Test);
bool anyNode(const ExprRef &E, llvm::function_ref<bool(const Expr &)> Test);

template <typename T> bool contains(Stmts List) {
  return anyStmt(List, [](const Stmt &S) { return S.is<T>(); });
}
/// A For, a While, or a Sort, which is a loop over its keys.
inline bool isLoop(const Stmt &S) { return counterOf(S) || S.is<While>(); }
bool mentions(const ExprRef &E, const Var *V);
bool mentions(const ExprRef &E, const VarSet &Vars);
bool readsMemory(const ExprRef &E);
/// Whether some division in \p E may trap.
bool mayFault(const ExprRef &E);
/// Whether \p E may be evaluated ahead of the tests that guard it.
inline bool isSpeculatable(const ExprRef &E) {
  return !readsMemory(E) && !mayFault(E);
}

VarSet varsRead(Stmts List);
/// With the counters of loops.
VarSet varsWritten(Stmts List);
/// Read or written.
VarSet varsUsed(Stmts List);
unsigned assignmentsTo(const Var *V, Stmts List);
ArraySet arraysUsed(Stmts List);
ArraySet arraysWritten(Stmts List);
/// Whether a Leave in \p List jumps out of it.
bool leaves(Stmts List);

/// Rebuilds from the leaves up; \p Rewrite sees each node with its new operands
/// and returns it or its replacement. Places of stores are rewritten too.
ExprRef rewrite(const ExprRef &E, ExprRewriter Rewrite);
/// Returns whether anything changed.
bool rewrite(Body &List, ExprRewriter Rewrite);
/// Puts \p Value in \p Slot. Returns whether that is a change.
bool replaceExpr(ExprRef &Slot, ExprRef Value);
ExprRef substitute(const ExprRef &E, const Substitution &Values);
void substitute(Body &List, const Substitution &Values);

void append(Body &To, Stmts More);

} // namespace accc::ir

#endif // ACCC_IR_WALK_H
