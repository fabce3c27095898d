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
#include "IR/OpenCall.h"

namespace accc::frontend::lowering {

// Dispatch.cpp
struct Alternative {
  /// For the report.
  std::string Name;
  /// The host's functions for the addresses that IsMeant tests.
  std::vector<std::string> Givers;
  ExprRef IsMeant;
  std::function<Value()> Call;
};

struct IndirectCall {
  const FunctionType *Type;
  /// The object's address, or the function pointer.
  ExprRef Key;
  ArrayRef<Value> Args;
  ExprRef Slot;
  /// What is known of the targets so far. It gains those of this file.
  ir::OpenCall *Known;
  /// Whether the link is to seek more.
  bool IsOpen = true;
};

/// Makes the first of \p Targets that is meant. One with an obstacle is left to
/// the host, unless all have one.
Value dispatchCall(Lowering &L, ArrayRef<Alternative> Targets,
                   const IndirectCall &Call);
/// An empty function with the parameters that an OpenCall of \p Type has.
FunctionDecl *receiverOf(ASTContext &Context, const FunctionProtoType *Type,
                         StringRef Name = "call");

// Virtuals.cpp
/// \p Object is of the class of \p Method, and is part of a \p Static.
Value callVirtual(Lowering &L, const CXXMethodDecl *Method, Place Object,
                  const CXXRecordDecl *Static, ArrayRef<Value> Args,
                  const ExprRef &Slot);
/// Those of the classes that \p Known has not covered.
std::vector<Alternative>
overridersFor(Lowering &L, const CXXMethodDecl *Method, const Place &Object,
              const ir::OpenCall &Known, ArrayRef<Value> Args,
              const ExprRef &Slot, const CXXRecordDecl *Static = nullptr);
/// Emits a body for the call that is being inlined, if its function stands for
/// a virtual call.
bool dispatchAsBody(Lowering &L);
Value dynamicCast(Lowering &L, const CastExpr *E);
/// Points \p Object and its bases at the virtual table of \p Class.
void setClass(Lowering &L, const Place &Object, const CXXRecordDecl *Class);

// FunctionPointers.cpp
Value callThroughPointer(Lowering &L, const CallExpr *E, const ExprRef &Slot);
std::vector<Alternative> functionsFor(Lowering &L, const ExprRef &Pointer,
                                      const FunctionType *Type,
                                      ArrayRef<Value> Args,
                                      const ExprRef &Slot);
/// Null if the host cannot tell it.
ExprRef hostAddressOf(Lowering &L, const FunctionDecl *Function);
/// The same in every file.
std::string keyOfType(ASTContext &Context, QualType Function);
/// \p P, with an address if it only stood for a known function.
Place asData(Lowering &L, const Place &P);
/// For a constant array of function pointers that the host cannot name.
std::optional<Place> copyOfFunctionTable(Lowering &L, const ValueDecl *Variable,
                                         const Expr *Use);

// MemberPointers.cpp
/// Nothing if \p E treats such a pointer like any other aggregate.
std::optional<Value> memberPointerExpression(Lowering &L, const Expr *E,
                                             const ExprRef &Slot);
Value callThroughMember(Lowering &L, const CallExpr *E,
                        const BinaryOperator *Callee, const ExprRef &Slot);

// Library/Variants.cpp
/// Emits a body for a std::visit that would go through a table of functions.
bool visitByIndices(Lowering &L);

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_DISPATCH_H
