//===- StandIns.h - Copies of locals, for an implied region -----*- C++ -*-===//
//
// Once its address has gone to the runtime, any store through a pointer might
// change a local variable, and the host compiler no longer keeps it in a
// register or vectorizes its loop. An implied region's loop also serves callers
// outside any region, so the runtime gets the address of a copy.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_STANDINS_H
#define ACCC_REWRITE_STANDINS_H

#include "Rewrite/Rewrite.h"
#include "Rewrite/Text.h"

namespace accc::rewrite {

struct StandIns {
  Lines Declarations;
  /// Expressions that fill all the copies, that fill those which the region
  /// writes, and that give those back.
  Lines Fill, FillResults, Return;
};

/// Makes the captures of \p Plans, which share one text, name the copies.
StandIns useStandIns(llvm::MutableArrayRef<PlannedRegion> Plans);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_STANDINS_H
