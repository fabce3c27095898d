//===- Links.h - Data that only pointers lead to ----------------*- C++ -*-===//

#ifndef ACCC_IR_LINKS_H
#define ACCC_IR_LINKS_H

#include "IR/Walk.h"

namespace accc::ir {

/// A region has at most one. Null if \p List does not use it.
inline const Array *linkedDataIn(Stmts List) {
  for (const Array *Memory : arraysUsed(List))
    if (Memory->Kind == Storage::Linked)
      return Memory;
  return nullptr;
}

/// Whether \p Memory is many objects, which no one range of offsets describes.
inline bool isScattered(const Array *Memory) {
  return Memory->Kind == Storage::Rows || Memory->Kind == Storage::Linked;
}

inline bool isLackOfRoom(const Stmt &S) {
  return S.is<Trap>() && S.as<Trap>()->Kind == Trap::NoRoom;
}

/// Whether a valid program may need to run \p List again from its start, though
/// it meets no error.
inline bool mayRunAgain(Stmts List) {
  return linkedDataIn(List) || anyStmt(List, [](const Stmt &S) {
           return S.is<Trap>() && S.as<Trap>()->Kind != Trap::Error;
         });
}

} // namespace accc::ir

#endif // ACCC_IR_LINKS_H
