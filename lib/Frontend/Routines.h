//===- Routines.h - What `routine` directives say of functions --*- C++ -*-===//

#ifndef ACCC_FRONTEND_ROUTINES_H
#define ACCC_FRONTEND_ROUTINES_H

#include <string>

namespace clang {
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace accc::frontend {

struct Unit;

/// Finds the function of each `routine` directive, or reports an error, and
/// notes in the AST what its `bind` clause names.
void resolveRoutines(const Unit &U);

/// The function that a device runs for a call of \p Callee: the one that it is
/// bound to, or else itself. Either may be the call operator of a lambda.
const clang::FunctionDecl *deviceVersionOf(const clang::FunctionDecl *Callee);

bool isRoutine(const clang::FunctionDecl *Function);
/// Whether a region of another file can call \p Function.
bool isLinkable(const clang::FunctionDecl *Function);
/// Whether it is linkable, and this file is the one that defines it.
bool isExported(const clang::FunctionDecl *Function);
bool isGangRoutine(const clang::FunctionDecl *Function);
/// The name by which the linker knows \p D.
std::string symbolOf(const clang::NamedDecl *D);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_ROUTINES_H
