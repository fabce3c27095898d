//===- Statements.h - Lowering each kind of statement -----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_STATEMENTS_H
#define ACCC_FRONTEND_LOWER_STATEMENTS_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

// Statements.cpp
/// With a \p Selector, starts at the matching case, or leaves \p NoMatch.
void lowerSequence(Lowering &L, ArrayRef<const Stmt *> List,
                   const ExprRef &Selector = nullptr, unsigned NoMatch = 0);

// Loops.cpp
void lowerLoop(Lowering &L, const Stmt *S);

// Returns.cpp
/// \p S lies in an inlined function.
void lowerReturn(Lowering &L, const ReturnStmt *S);

// Declarations.cpp
void declare(Lowering &L, const Decl *D);
/// Makes \p Variable a name for \p P.
void bindVariable(Lowering &L, const ValueDecl *Variable, Place P);
/// Gives \p Variable new storage, with no value.
Place newVariable(Lowering &L, const ValueDecl *Variable);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_STATEMENTS_H
