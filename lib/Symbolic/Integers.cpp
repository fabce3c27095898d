//===- Integers.cpp - Integer types, and byte offsets ---------------------===//

#include "Symbolic/Integers.h"

#include "IR/Build.h"

#include "llvm/Support/MathExtras.h"

using namespace accc::ir;

namespace accc::sym {

int64_t lowestOf(Type Ty) {
  return isSigned(Ty) ? llvm::minIntN(8 * sizeOf(Ty)) : 0;
}

int64_t highestOf(Type Ty) {
  unsigned Bits = 8 * sizeOf(Ty);
  return llvm::maxIntN(isSigned(Ty) || Bits == 64 ? Bits : Bits + 1);
}

ExprRef asOffset(const ExprRef &E) {
  if (sizeOf(E->Ty) != 8 || !isInteger(E->Ty))
    return cast(Type::I64, E);
  if (E->Kind == Op::Add || E->Kind == Op::Sub || E->Kind == Op::Mul) {
    std::vector<ExprRef> Ops = {asOffset(E->Ops[0]), asOffset(E->Ops[1])};
    return withOps(E, std::move(Ops));
  }
  if (E->Kind == Op::Neg)
    return withOps(E, {asOffset(E->Ops[0])});
  if (E->Kind == Op::Cast && isInteger(E->Ops[0]->Ty))
    return asOffset(E->Ops[0]);
  return cast(Type::I64, E);
}

bool mayOverlap(int64_t FirstBytes, int64_t SecondBytes, int64_t Gap,
                int64_t Stride) {
  if (Stride == 0)
    return Gap < FirstBytes && -Gap < SecondBytes;
  int64_t Phase = llvm::mod(Gap, Stride);
  return Phase < FirstBytes || Stride - Phase < SecondBytes;
}

} // namespace accc::sym
