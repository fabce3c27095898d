//===- Parts.h - The parts of expressions and arrays ------------*- C++ -*-===//

#ifndef ACCC_IR_PARTS_H
#define ACCC_IR_PARTS_H

#include "IR/Build.h"
#include "IR/Stmt.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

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

unsigned nodeCount(const ExprRef &E);
/// The operands of a chain of And.
llvm::SmallVector<ExprRef, 2> conjunctsOf(const ExprRef &Condition);
/// The negation, with `!(a || b)` as `!a && !b`.
ExprRef opposite(const ExprRef &Condition);

/// The Loads that are evaluated whenever \p E is.
std::vector<ExprRef> unguardedLoads(const ExprRef &E);
/// Those of \p List that no test guards, other than the bounds of loops. The
/// places of stores are among them.
std::vector<ExprRef> unguardedLoads(llvm::ArrayRef<Stmt> List);

/// \p Bytes in elements of \p Size, or null unless its form shows that it is
/// whole ones.
ExprRef inElements(const ExprRef &Bytes, int64_t Size);

/// Whether \p Memory is the program's own, which other arrays may name too.
inline bool isProgramMemory(const Array *Memory) {
  return Memory &&
         (Memory->Kind == Storage::Host || Memory->Kind == Storage::Rows);
}

/// The outermost table of pointers that leads to \p Memory, or itself.
inline const Array *rootOf(const Array *Memory) {
  while (Memory->Parent)
    Memory = Memory->Parent;
  return Memory;
}

} // namespace accc::ir

#endif // ACCC_IR_PARTS_H
