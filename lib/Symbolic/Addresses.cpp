//===- Addresses.cpp - Addresses as a start and an offset -----------------===//

#include "Symbolic/Addresses.h"

#include "IR/Build.h"

using namespace accc::ir;

namespace accc::sym {

AddressParts partsOf(const ExprRef &Address) {
  if (isSubarray(Address))
    return partsOf(Address->Ops[0]);
  if (Address->Kind != Op::Add)
    return {Address};
  AddressParts Parts = partsOf(Address->Ops[0]);
  const ExprRef &Offset = Address->Ops[1];
  if (std::optional<int64_t> Known = asInt(Offset))
    Parts.Displacement += *Known;
  else
    Parts.Varying = Parts.Varying ? Parts.Varying + Offset : Offset;
  return Parts;
}

ExprRef asChoiceOfAddresses(const ExprRef &Address) {
  if (Address->Kind == Op::Select)
    return Address;
  if (Address->Kind != Op::Add && !isSubarray(Address))
    return nullptr;
  ExprRef Choice = asChoiceOfAddresses(Address->Ops[0]);
  if (!Choice)
    return nullptr;
  auto From = [&](const ExprRef &Start) {
    std::vector<ExprRef> Ops = Address->Ops;
    Ops[0] = Start;
    return withOps(Address, std::move(Ops));
  };
  ExprRef Both =
      select(Choice->Ops[0], From(Choice->Ops[1]), From(Choice->Ops[2]));
  return Both->Kind == Op::Select ? Both : nullptr;
}

} // namespace accc::sym
