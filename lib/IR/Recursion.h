//===- Recursion.h - Recursive calls as a loop over a stack -----*- C++ -*-===//
//
// OpenCL C has no recursion. So a function is cut at its recursive calls, and
// one loop runs the pieces:
//
//   f(n):                    while (step != done) {
//     a = g(n);                if (step == 1) { a = g(n); push a;
//     b = f(n - 1);    =>                       n = n - 1; }
//     return a + b;            if (step == 2) { pop a; return a + b; }
//                            }
//
// The last frame stays in variables, if it is small and several calls use it.
// The stack's size is a multiple of Intrinsic::Room.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_RECURSION_H
#define ACCC_IR_RECURSION_H

#include "IR/Region.h"

#include "llvm/ADT/StringMap.h"

namespace accc::ir {

/// A function that is called, and not inlined.
struct Function {
  /// For the report.
  std::string Name;
  /// Raw IR, which begins with the Parameters.
  Body Stmts;
  /// If set, the address of an array that nothing declares. The function ends
  /// by writing it, and each call is followed by reading it.
  ExprRef Result = nullptr;
  /// All that it calls runs in its loop, so that no function is there twice.
  bool TakesInCallees = false;
};
/// By the text of their CallRoutine effects, which is no number.
using Functions = llvm::StringMap<Function>;

/// Statements that do what \p Call does, and call none of \p Known.
Body runOnStack(const Stmt &Call, const Functions &Known, Symbols &Names);

} // namespace accc::ir

#endif // ACCC_IR_RECURSION_H
