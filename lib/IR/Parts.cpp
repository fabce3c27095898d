//===- Parts.cpp - The parts of expressions and arrays --------------------===//

#include "IR/Parts.h"

#include "IR/Walk.h"

#include "llvm/ADT/STLExtras.h"

namespace accc::ir {

std::vector<ExprRef> unguardedLoads(const ExprRef &E) {
  std::vector<ExprRef> Found;
  if (E->Kind == Op::Load)
    Found.push_back(E);
  for (const ExprRef &Operand : eagerOperands(E))
    llvm::append_range(Found, unguardedLoads(Operand));
  return Found;
}

std::vector<ExprRef> unguardedLoads(Stmts List) {
  std::vector<ExprRef> Found;
  for (const Stmt &S : List) {
    for (const ExprRef &E : exprsOf(S))
      llvm::append_range(Found, unguardedLoads(E));
    if (!S.is<If>())
      for (const Body *Inner : bodiesOf(S))
        llvm::append_range(Found, unguardedLoads(*Inner));
    else if (contains<Trap>(S))
      break;
  }
  return Found;
}

unsigned nodeCount(const ExprRef &E) {
  unsigned Count = 1;
  for (const ExprRef &Operand : E->Ops)
    Count += nodeCount(Operand);
  return Count;
}

llvm::SmallVector<ExprRef, 2> conjunctsOf(const ExprRef &Condition) {
  if (Condition->Kind != Op::And)
    return {Condition};
  auto All = conjunctsOf(Condition->Ops[0]);
  All.append(conjunctsOf(Condition->Ops[1]));
  return All;
}

ExprRef opposite(const ExprRef &Condition) {
  if (Condition->Kind != Op::Or)
    return negate(Condition);
  return both(opposite(Condition->Ops[0]), opposite(Condition->Ops[1]));
}

ExprRef inElements(const ExprRef &Bytes, int64_t Size) {
  const std::vector<ExprRef> &Ops = Bytes->Ops;
  if (Size == 1)
    return Bytes;
  switch (Bytes->Kind) {
  case Op::Int:
    return Bytes->Int % Size ? nullptr : Bytes / Size;
  case Op::Mul:
    if (ExprRef Right = inElements(Ops[1], Size))
      return Ops[0] * Right;
    if (ExprRef Left = inElements(Ops[0], Size))
      return Left * Ops[1];
    return nullptr;
  case Op::Add:
  case Op::Sub: {
    ExprRef Left = inElements(Ops[0], Size), Right = inElements(Ops[1], Size);
    return Left && Right ? binary(Bytes->Kind, Left, Right) : nullptr;
  }
  default:
    return nullptr;
  }
}

} // namespace accc::ir
