//===- Addresses.h - Stored pointers whose values matter --------*- C++ -*-===//

#ifndef ACCC_CODEGEN_ADDRESSES_H
#define ACCC_CODEGEN_ADDRESSES_H

#include "IR/Walk.h"

namespace accc::codegen {

/// Whether \p Code may do more with the pointers in \p Memory than follow them
/// and test them for null.
bool usesAddressesIn(ir::Stmts Code, const ir::Array *Memory);
bool storesPointersIn(ir::Stmts Code, const ir::Array *Memory);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_ADDRESSES_H
