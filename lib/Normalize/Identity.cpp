//===- Identity.cpp - The addresses of the program's constants ------------===//
//
// Kernels read a constant from a copy, but compare and store the address of the
// original. Where that is not known, a made-up one serves as long as it meets
// no pointer from outside.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Identity.h"

#include "IR/Messages.h"

namespace accc::norm {

ExprRef programAddressOf(const Context &C, const Array *Memory) {
  ExprRef Address = C.Originals.lookup(Memory);
  return Address && asVar(Address) ? Address : nullptr;
}

static bool lacksAddress(const Context &C, const Array *Memory) {
  return Memory && Memory->Kind == Storage::Constant &&
         !C.Originals.contains(Memory);
}

/// A constant whose unknown address may show in the value of \p E, or null.
static const Array *findExposed(const Context &C, PointsTo &Pointers,
                                const ExprRef &E) {
  llvm::SetVector<const Root *> Seen;
  // Two addresses make a difference, in which the start cancels.
  bool IsUnpaired = false;
  forEachNode(E, [&](const ExprRef &Node) {
    if (Node->Ty == Type::Ptr || Node->Kind == Op::Load)
      return;
    for (const ExprRef &Operand : Node->Ops) {
      if (Operand->Ty != Type::Ptr)
        continue;
      IsUnpaired ^= Node->Ty != Type::Bool;
      for (const MemoryRange &Target : Pointers.targetsOf(Operand))
        Seen.insert(Target.Object);
    }
  });
  for (const Root *Object : Seen) {
    // Each inlining of another file's routine makes its own copies.
    auto MayBeSame = [&](const Root *Other) {
      return Other->Memory ? Other != Object &&
                                 Other->Memory->Name == Object->Memory->Name
                           : Other->Kind != Root::Null;
    };
    if (lacksAddress(C, Object->Memory) &&
        (IsUnpaired || llvm::any_of(Seen, MayBeSame)))
      return Object->Memory;
  }
  return nullptr;
}

void refuseUnknownAddresses(Context &C, PointsTo &Pointers) {
  if (llvm::none_of(arraysUsed(C.R.Stmts), [&](const Array *Memory) {
        return lacksAddress(C, Memory);
      }))
    return;
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    for (const ExprRef &E : exprsOf(std::as_const(S)))
      if (const Array *Memory = findExposed(C, Pointers, E))
        Out.push_back(obstacle(S.Where, msg::AddressOf(Memory->Name),
                               msg::ConstantIsCopied(Memory->Name),
                               msg::DeclareOrPassPointer()));
    Out.push_back(std::move(S));
  });
}

} // namespace accc::norm
