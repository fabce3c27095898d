//===- Addresses.h - Stored pointers whose values matter --------*- C++ -*-===//

#ifndef ACCC_CODEGEN_ADDRESSES_H
#define ACCC_CODEGEN_ADDRESSES_H

#include "IR/Walk.h"

namespace accc::codegen {

/// Whether \p Code may do more with the pointers in \p Memory than follow them
/// and test them for null.
bool usesAddressesIn(ir::Stmts Code, const ir::Array *Memory);
bool storesPointersIn(ir::Stmts Code, const ir::Array *Memory);

/// The numbers Offset + k * Stride.
struct Congruence {
  int64_t Offset, Stride;
};

/// The offsets in their table from which \p Code loads the pointers to \p Rows.
Congruence slotsOf(ir::Stmts Code, const ir::Array *Rows);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_ADDRESSES_H
