//===- Dispatch.h - Calls whose target the run decides ----------*- C++ -*-===//
//
//                                   v = the pointer to s's virtual table
//   s->area()        becomes        if (v == Disc's)        Disc::area, inlined
//                                   else if (v == Box's)    Box::area, inlined
//                                   else                    the host takes over
//
// The addresses are the host's, and are captures. Nothing is read through them.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_DISPATCH_H
#define ACCC_FRONTEND_LOWER_DISPATCH_H

#include "Frontend/Lower/Lowering.h"

namespace accc::frontend::lowering {

// Dispatch.cpp
struct Alternative {
  /// For the report.
  std::string Name;
  ExprRef IsMeant;
  std::function<Value()> Call;
};

/// Makes the first of \p Calls that is meant, which returns a \p Returned. One
/// with an obstacle is left to the host, unless all have one.
Value dispatchCall(Lowering &L, ArrayRef<Alternative> Calls, QualType Returned,
                   const ExprRef &Slot);
/// `'a', 'b' or 'c'`
std::string listOfNames(ArrayRef<std::string> Names);

// Virtuals.cpp
/// \p Object is of the class of \p Method, and is part of a \p Static.
Value callVirtual(Lowering &L, const CXXMethodDecl *Method, Place Object,
                  const CXXRecordDecl *Static, ArrayRef<Value> Args,
                  const ExprRef &Slot);
Value dynamicCast(Lowering &L, const CastExpr *E);
/// Points \p Object and its bases at the virtual table of \p Class.
void setClass(Lowering &L, const Place &Object, const CXXRecordDecl *Class);

// FunctionPointers.cpp
Value callThroughPointer(Lowering &L, const CallExpr *E, const ExprRef &Slot);
/// \p P, with an address if it only stood for a known function.
Place asData(Lowering &L, const Place &P);
/// For a constant array of function pointers that the host cannot name.
std::optional<Place> copyOfFunctionTable(Lowering &L, const ValueDecl *Variable,
                                         const Expr *Use);

// Library/Variants.cpp
/// Emits a body for a std::visit that would go through a table of functions.
bool visitByIndices(Lowering &L);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_DISPATCH_H
