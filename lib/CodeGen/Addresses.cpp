//===- Addresses.cpp - Stored pointers whose values matter ----------------===//

#include "CodeGen/Addresses.h"

#include "IR/Build.h"
#include "Symbolic/Polynomial.h"

#include <numeric>

using namespace accc::ir;

namespace accc::codegen {

static bool testsForNull(const ExprRef &E) {
  return (E->Kind == Op::Cast && E->Ty == Type::Bool) ||
         ((E->Kind == Op::Eq || E->Kind == Op::Ne) &&
          (asInt(E->Ops[0]) == 0 || asInt(E->Ops[1]) == 0));
}

/// Bytes and words may be those of pointers, unless they are named as members.
static bool mayBePointer(const Expr &Access) {
  if (Access.Ty == Type::Ptr)
    return true;
  llvm::StringRef Spelling = Access.Spelling;
  return Access.Memory->Kind == Storage::Host && !isFloat(Access.Ty) &&
         !Spelling.contains('.') && !Spelling.contains("->") &&
         (sizeOf(Access.Ty) == 1 || Access.Memory->ElementBytes <= 8);
}

static bool usesAddressesIn(const ExprRef &E, const Array *Memory,
                            bool NeedsValue) {
  if (E->Kind == Op::Load)
    return (NeedsValue && E->Memory == Memory && mayBePointer(*E)) ||
           usesAddressesIn(E->Ops[0], Memory, true) ||
           (E->Ops.size() > 1 && usesAddressesIn(E->Ops[1], Memory, false));
  bool KeepsNull = E->Kind == Op::Cast && sizeOf(E->Ty) == 8;
  return llvm::any_of(E->Ops, [&](const ExprRef &Operand) {
    return usesAddressesIn(Operand, Memory,
                           KeepsNull ? NeedsValue : !testsForNull(E));
  });
}

bool usesAddressesIn(Stmts Code, const Array *Memory) {
  return anyStmt(Code, [&](const Stmt &S) {
    // The runtime cannot redirect rows, so their pointers move as they are.
    bool NeedsValue = !S.is<Store>() || Memory->Kind != Storage::Rows;
    return llvm::any_of(exprsOf(S), [&](const ExprRef &E) {
      return usesAddressesIn(E, Memory, NeedsValue);
    });
  });
}

bool storesPointersIn(Stmts Code, const Array *Memory) {
  return anyStmt(Code, [&](const Stmt &S) {
    ExprRef Place = placeWrittenBy(S);
    return Place && Place->Memory == Memory && Place->Ty == Type::Ptr;
  });
}

Congruence slotsOf(Stmts Code, const Array *Rows) {
  std::optional<Congruence> All;
  forEachNode(Code, [&](const ExprRef &E) {
    if (E->Kind != Op::Load || E->Memory != Rows)
      return;
    sym::Polynomial Slot(E->Ops[1]->Ops[0]);
    Congruence Own = {Slot.constantTerm(), Slot.stride()};
    if (All)
      Own.Stride =
          std::gcd(std::gcd(Own.Stride, All->Stride), Own.Offset - All->Offset);
    All = Own;
  });
  return All.value_or(Congruence{0, 0});
}

} // namespace accc::codegen
