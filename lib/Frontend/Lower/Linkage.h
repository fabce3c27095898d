//===- Linkage.h - Both sides of a call between files -----------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_LINKAGE_H
#define ACCC_FRONTEND_LOWER_LINKAGE_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

/// Whether the link may bring the body of \p Callee.
bool isDefinedElsewhere(Lowering &L, const FunctionDecl *Callee);
Value callElsewhere(Lowering &L, const FunctionDecl *Callee,
                    const Place &Object, ArrayRef<Value> Args,
                    const ExprRef &Slot);
/// Where a routine that returns \p Ty leaves that: for a reference, an address.
QualType storedType(ASTContext &Context, QualType Ty);
/// Emits the CallRoutine effect. With \p Shared, the result comes back through
/// that address, which is then no argument.
Value callBySymbol(Lowering &L, std::string Symbol, const FunctionDecl *Callee,
                   const Place &Object, ArrayRef<Value> Args,
                   const ExprRef &Slot, const ExprRef &Shared = nullptr);
using CallBody = llvm::function_ref<Value(
    const Place &Object, ArrayRef<Value> Args, const ExprRef &Slot)>;
/// Emits the other side of that: the Parameters, \p Emit, and the result.
void receiveCall(Lowering &L, const FunctionDecl *Function, CallBody Emit,
                 const ExprRef &Shared = nullptr);
/// Lowers the function of the site, for such calls from other files.
void lowerRoutineBody(Lowering &L, CallBody Emit);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LINKAGE_H
