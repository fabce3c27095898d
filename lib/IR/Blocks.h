//===- Blocks.h - Memory that an iteration allocates ------------*- C++ -*-===//

#ifndef ACCC_IR_BLOCKS_H
#define ACCC_IR_BLOCKS_H

#include "IR/Build.h"
#include "IR/Stmt.h"

#include "llvm/ADT/STLExtras.h"

namespace accc::ir {

/// Each block begins at a multiple of this, and has room up to the next one.
constexpr int64_t BlockAlignment = 16;
/// The host allocates a larger block, or fails to.
constexpr int64_t MostBlockBytes = 1 << 30;

inline ExprRef alignedBlock(const ExprRef &Bytes) {
  return (Bytes + (BlockAlignment - 1)) / BlockAlignment * BlockAlignment;
}

/// The count in a container's `if (count > max_size()) throw`, or null.
inline ExprRef countTestedBy(const Stmt &S) {
  const auto *Branch = S.as<If>();
  if (!Branch || Branch->Condition->Kind != Op::Lt ||
      !llvm::any_of(Branch->Then,
                    [](const Stmt &Part) { return Part.is<Trap>(); }))
    return nullptr;
  const ExprRef &Limit = Branch->Condition->Ops[0];
  return Limit->Ty == Type::U64 && asInt(Limit) > int64_t{INT32_MAX}
             ? Branch->Condition->Ops[1]
             : nullptr;
}

} // namespace accc::ir

#endif // ACCC_IR_BLOCKS_H
