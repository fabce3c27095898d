//===- Escapes.h - Where the addresses of local arrays get to ---*- C++ -*-===//

#ifndef ACCC_IR_ESCAPES_H
#define ACCC_IR_ESCAPES_H

#include "IR/Walk.h"

namespace accc::ir {

/// For raw IR, in any order of its statements.
class Escapes {
public:
  /// Only the arrays that \p Code declares are followed. A variable that it
  /// does not set may point anywhere else, as may any of \p Inbound.
  Escapes(Stmts Code, const VarSet &Inbound);

  /// The arrays that can be reached from the value of \p E.
  ArraySet reachedFrom(const ExprRef &E) const;
  /// Those whose addresses may be stored where any code finds them.
  ArraySet published() const { return closure(Held.lookup(Elsewhere)); }
  bool isOwn(const Array *Memory) const { return Own.contains(Memory); }
  bool holdsPointers(const Array *Memory) const {
    return Held.contains(Memory);
  }

  /// Stands for all other memory.
  static constexpr const Array *Elsewhere = nullptr;
  /// Where the value of \p E itself may point.
  ArraySet targetsOf(const ExprRef &E) const;

private:
  ArraySet closure(ArraySet Found) const;
  bool note(const Stmt &S);

  ArraySet Own;
  VarSet Set;
  /// By variable, and by array.
  llvm::DenseMap<const void *, ArraySet> Held;
};

} // namespace accc::ir

#endif // ACCC_IR_ESCAPES_H
