//===- Print.h - The IR as text ---------------------------------*- C++ -*-===//

#ifndef ACCC_IR_PRINT_H
#define ACCC_IR_PRINT_H

#include "IR/Region.h"
#include "IR/Walk.h"

#include "llvm/Support/raw_ostream.h"

namespace accc::ir {

/// Dumps show every conversion, and tell apart variables of one name (`i.2`).
void print(const Region &R, llvm::raw_ostream &OS);
void print(Stmts List, llvm::raw_ostream &OS);

/// \p E as a user would write it, without conversions among integers.
std::string toString(const ExprRef &E);
llvm::StringRef toString(Type Ty);

} // namespace accc::ir

#endif // ACCC_IR_PRINT_H
