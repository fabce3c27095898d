//===- Models.h - What the models of library functions share ----*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LIBRARY_MODELS_H
#define ACCC_FRONTEND_LOWER_LIBRARY_MODELS_H

#include "Frontend/Lower/Library/Library.h"

namespace accc::frontend::lowering {

/// Declines with nothing, and must then have emitted nothing.
using CallModel = std::optional<Value>(Lowering &L, const CallExpr *E,
                                       const FunctionDecl *Callee);
/// Finds its call in L.frame(), and leaves its result there. Declines with
/// false.
using BodyModel = bool(Lowering &L);

#define BUILTIN(Names, Model) CallModel Model;
#define LIBC(Names, Model) CallModel Model;
#define INNER(Names, Model) CallModel Model;
#define ALGORITHM(Names, Model) BodyModel Model;
#include "Frontend/Lower/Library/Models.def"

/// The name of \p Callee, without `__builtin_`.
StringRef bareNameOf(const FunctionDecl *Callee);
bool isMethodOfStandard(const FunctionDecl *Function, StringRef Class);

// SharedPointers.cpp
BodyModel modelSharedCount;

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LIBRARY_MODELS_H
