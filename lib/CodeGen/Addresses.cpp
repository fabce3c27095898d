//===- Addresses.cpp - Stored pointers whose values matter ----------------===//

#include "CodeGen/Addresses.h"

#include "IR/Build.h"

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

static Congruence congruenceOf(const ExprRef &E) {
  // Larger numbers are no struct's layout, and their products might overflow.
  auto IsSmall = [](int64_t N) { return llvm::isInt<31>(N); };
  constexpr Congruence Any = {0, 1};
  if (E->Kind == Op::Int)
    return IsSmall(E->Int) ? Congruence{E->Int, 0} : Any;
  if (E->Kind != Op::Add && E->Kind != Op::Sub && E->Kind != Op::Mul)
    return Any;
  Congruence A = congruenceOf(E->Ops[0]), B = congruenceOf(E->Ops[1]);
  Congruence Result = E->Kind == Op::Mul
                          ? Congruence{A.Offset * B.Offset,
                                       std::gcd(A.Stride * B.Stride,
                                                std::gcd(A.Stride * B.Offset,
                                                         A.Offset * B.Stride))}
                          : Congruence{E->Kind == Op::Add ? A.Offset + B.Offset
                                                          : A.Offset - B.Offset,
                                       std::gcd(A.Stride, B.Stride)};
  return IsSmall(Result.Offset) && IsSmall(Result.Stride) ? Result : Any;
}

Congruence slotsOf(Stmts Code, const Array *Rows) {
  std::optional<Congruence> All;
  forEachNode(Code, [&](const ExprRef &E) {
    if (E->Kind != Op::Load || E->Memory != Rows)
      return;
    Congruence Own = congruenceOf(E->Ops[1]->Ops[0]);
    if (All)
      Own.Stride =
          std::gcd(std::gcd(Own.Stride, All->Stride), Own.Offset - All->Offset);
    All = Own;
  });
  return All.value_or(Congruence{0, 0});
}

} // namespace accc::codegen
