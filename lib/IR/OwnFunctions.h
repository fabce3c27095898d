//===- OwnFunctions.h - Recursion that a routine leaves open ----*- C++ -*-===//
//
// A recursive function that calls into another file may be called back from
// there. All of that cycle needs one stack, and only the link sees it. So the
// routine carries such functions among its statements.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_OWNFUNCTIONS_H
#define ACCC_IR_OWNFUNCTIONS_H

#include "IR/Recursion.h"

namespace accc::ir {

/// Begins the text of a call to such a function, which is no symbol.
constexpr llvm::StringLiteral OwnFunctionPrefix = "recursion ";

/// Whether any of \p Known calls what is none of them.
bool callsOtherFiles(const Functions &Known);
/// Statements that carry \p Known. Each function gets the routine's
/// \p Prologue, as it cannot reach into the routine's frame.
Body carry(const Functions &Known, const Body &Prologue, Symbols &Names);
/// Takes those out of \p Routine. Their keys and calls get \p Suffix.
Functions takeCarried(Body &Routine, llvm::StringRef Suffix);

} // namespace accc::ir

#endif // ACCC_IR_OWNFUNCTIONS_H
