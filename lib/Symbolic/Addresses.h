//===- Addresses.h - Addresses as a start and an offset ---------*- C++ -*-===//

#ifndef ACCC_SYMBOLIC_ADDRESSES_H
#define ACCC_SYMBOLIC_ADDRESSES_H

#include "IR/Intrinsics.h"

namespace accc::sym {

/// The address Ops[0] of a member that is an array of Ops[1] bytes.
inline bool isSubarray(const ir::ExprRef &E) {
  return E->Kind == ir::Op::Call && E->Callee == ir::Intrinsic::Subarray;
}

/// An address as `Start + Displacement + Varying`.
struct AddressParts {
  ir::ExprRef Start;
  int64_t Displacement = 0;
  /// An I64, or null.
  ir::ExprRef Varying = nullptr;

  bool isFixed() const { return !Varying; }
};
AddressParts partsOf(const ir::ExprRef &Address);

/// `(c ? p : q) + k` as `c ? p + k : q + k`; null if \p Address picks nothing.
ir::ExprRef asChoiceOfAddresses(const ir::ExprRef &Address);

} // namespace accc::sym

#endif // ACCC_SYMBOLIC_ADDRESSES_H
