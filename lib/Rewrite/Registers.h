//===- Registers.h - Variables that are declared `register` -----*- C++ -*-===//

#ifndef ACCC_REWRITE_REGISTERS_H
#define ACCC_REWRITE_REGISTERS_H

#include "Rewrite/Editor.h"

namespace accc::rewrite {

/// C forbids the address of such a variable, so the word goes from the
/// functions whose directives, or \p Implied regions, take addresses.
void allowAddresses(const frontend::Unit &U, Editor &Source,
                    llvm::ArrayRef<const frontend::Site *> Implied);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_REGISTERS_H
