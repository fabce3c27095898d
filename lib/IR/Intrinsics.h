//===- Intrinsics.h - What a call or an effect may name ---------*- C++ -*-===//

#ifndef ACCC_IR_INTRINSICS_H
#define ACCC_IR_INTRINSICS_H

#include "IR/Stmt.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace accc::ir {

enum class Intrinsic : uint8_t {
  None,
#define INTRINSIC(Id, ...) Id,
#include "IR/Intrinsics.def"
};

namespace trait {
enum Trait : unsigned {
  Plain = 0,
  /// A function of C's math library.
  Math = 1 << 0,
  /// OpenCL requires the correctly rounded result, for doubles.
  Exact = 1 << 1,
  SetsErrno = 1 << 2,
  NeverNegative = 1 << 3,
  /// It is not negative if no operand is.
  KeepsPositive = 1 << 4,
  Prints = 1 << 5,
  /// Its value depends on where it runs.
  AsksDevice = 1 << 6,
  /// Its operands only describe the code; see Normalize/Markers.h.
  Describes = 1 << 7,
  /// All the work-items of a warp or a group must reach it.
  Synchronizes = 1 << 8,
  /// It touches as many elements from its place on as its first operand says.
  MovesLanes = 1 << 9,
  Aligned = 1 << 10,
};
} // namespace trait

/// Costs, in additions, on a core of the host. The last three are those of the
/// math library's functions, by how long their series and reductions take.
constexpr unsigned Cheap = 1, Light = 2, Slow = 12, Dear = 16, Series = 32,
                   Angle = 50, Twofold = 80;

struct IntrinsicRow {
  llvm::StringRef Name;
  /// Letters, as Intrinsics.def explains them.
  char Result;
  llvm::StringRef Operands;
  unsigned Cost;
  unsigned Traits;
};

/// That of Intrinsic::None has no name, no cost and no traits.
const IntrinsicRow &rowOf(Intrinsic Callee);
inline bool has(Intrinsic Callee, trait::Trait Wanted) {
  return rowOf(Callee).Traits & Wanted;
}
std::optional<Intrinsic> findIntrinsic(llvm::StringRef Name);
std::optional<Intrinsic> findMathFunction(llvm::StringRef Name);

/// Whether \p Callee takes \p Args, and gives \p Result; or nothing, without
/// one.
bool fitsSignature(Intrinsic Callee, std::optional<Type> Result,
                   llvm::ArrayRef<ExprRef> Args);

inline const Effect *asEffect(const Stmt &S, Intrinsic Callee) {
  const auto *Found = S.as<Effect>();
  return Found && Found->Callee == Callee ? Found : nullptr;
}
/// At any depth.
bool hasEffect(llvm::ArrayRef<Stmt> List, Intrinsic Callee);
/// Whether some call or effect in \p List has \p Wanted.
bool anyCall(llvm::ArrayRef<Stmt> List, trait::Trait Wanted);

/// Whether the operation \p E depends on the floating modes, or may raise a
/// floating flag.
bool roundsOrRaises(const Expr &E);

/// Begins the text of a Global whose variable other files cannot name.
constexpr llvm::StringLiteral FileLocalPrefix = "static ";

} // namespace accc::ir

#endif // ACCC_IR_INTRINSICS_H
