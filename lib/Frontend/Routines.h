//===- Routines.h - What `routine` directives say of functions --*- C++ -*-===//

#ifndef ACCC_FRONTEND_ROUTINES_H
#define ACCC_FRONTEND_ROUTINES_H

namespace clang {
class FunctionDecl;
} // namespace clang

namespace accc::frontend {

struct Unit;

/// Finds the function of each `routine` directive, or reports an error, and
/// notes in the AST what its `bind` clause names.
void resolveRoutines(const Unit &U);

/// The function that a device runs for a call of \p Callee: the one that it is
/// bound to, or else itself. Either may be the call operator of a lambda.
const clang::FunctionDecl *deviceVersionOf(const clang::FunctionDecl *Callee);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_ROUTINES_H
