//===- Parts.h - What an operand or an array depends on ---------*- C++ -*-===//

#ifndef ACCC_IR_PARTS_H
#define ACCC_IR_PARTS_H

#include "IR/Build.h"

#include "llvm/ADT/ArrayRef.h"

namespace accc::ir {

/// The operands of \p E that are evaluated whenever it is.
inline llvm::ArrayRef<ExprRef> eagerOperands(const ExprRef &E) {
  bool IsLazy =
      E->Kind == Op::And || E->Kind == Op::Or || E->Kind == Op::Select;
  return llvm::ArrayRef(E->Ops).take_front(IsLazy ? 1 : E->Ops.size());
}

/// When operand number \p Index of \p E is evaluated; null for always.
inline ExprRef guardOfOperand(const ExprRef &E, size_t Index) {
  if (Index < eagerOperands(E).size())
    return nullptr;
  return E->Kind == Op::Or || Index == 2 ? negate(E->Ops[0]) : E->Ops[0];
}

/// The outermost table of pointers that leads to \p Memory, or itself.
inline const Array *rootOf(const Array *Memory) {
  while (Memory->Parent)
    Memory = Memory->Parent;
  return Memory;
}

} // namespace accc::ir

#endif // ACCC_IR_PARTS_H
