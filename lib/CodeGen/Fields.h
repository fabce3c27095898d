//===- Fields.h - The members of an array that a region touches -*- C++ -*-===//

#ifndef ACCC_CODEGEN_FIELDS_H
#define ACCC_CODEGEN_FIELDS_H

#include "IR/Walk.h"

namespace accc::codegen {

/// As in accc_fields.
struct Fields {
  int64_t Stride = 0;
  uint64_t Read = 0, Written = 0;
};

Fields fieldsOf(ir::Stmts Code, const ir::Array *Memory);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_FIELDS_H
