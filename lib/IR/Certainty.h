//===- Certainty.h - Obstacles that no condition guards ---------*- C++ -*-===//

#ifndef ACCC_IR_CERTAINTY_H
#define ACCC_IR_CERTAINTY_H

#include "IR/Walk.h"

namespace accc::ir {

/// The first obstacle of \p List that cannot be a rare branch, or null.
inline const Stmt *unguardedObstacleIn(Stmts List) {
  for (const Stmt &S : List) {
    if (S.is<Obstacle>())
      return &S;
    if (!S.is<If>() && !bodiesOf(S).empty())
      if (const Stmt *Inner = unguardedObstacleIn(*bodiesOf(S).front()))
        return Inner;
    if (leaves(S))
      break;
  }
  return nullptr;
}

} // namespace accc::ir

#endif // ACCC_IR_CERTAINTY_H
