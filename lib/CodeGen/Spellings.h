//===- Spellings.h - The columns of Intrinsics.def for printers -*- C++ -*-===//

#ifndef ACCC_CODEGEN_SPELLINGS_H
#define ACCC_CODEGEN_SPELLINGS_H

#include "CodeGen/OpenCL/Helpers.h"

namespace accc::codegen {

struct Spelling {
  Helper Needs;
  const char *OpenCL;
  const char *C;
};

inline const Spelling &spellingOf(ir::Intrinsic Callee) {
  static constexpr Spelling Rows[] = {
      {},
#define INTRINSIC(Id, Name, Signature, Cost, Traits, Needs, OpenCL, C)         \
  {Helper::Needs, OpenCL, C},
#include "IR/Intrinsics.def"
  };
  return Rows[static_cast<size_t>(Callee)];
}

} // namespace accc::codegen

#endif // ACCC_CODEGEN_SPELLINGS_H
