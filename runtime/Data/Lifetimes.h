//===- Lifetimes.h - What data clauses do -----------------------*- C++ -*-===//
//
// The items of one directive act together, so that `copyin(a) copyout(a)` moves
// `a` in and out. The caller holds the device's lock, and submits the queue.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_LIFETIMES_H
#define ACCC_RUNTIME_DATA_LIFETIMES_H

#include "Data/Items.h"

namespace accc::runtime {

enum class Lifetime {
  Structured,
  Dynamic,
  /// For exits: `finalize`.
  AllDynamic,
  /// For exits: the device did not run the construct, so nothing comes back.
  Abandoned
};

void enterData(Queue &On, const Location &Where, Items &Data, Lifetime Kind);
/// A structured exit takes the items as its entry left them.
void exitData(Queue &On, const Location &Where, Items &Data, Lifetime Kind);
void updateData(Queue &On, const Location &Where, const Items &Data,
                bool IfPresent);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_LIFETIMES_H
