//===- LongRows.h - Rows too long for a small team --------------*- C++ -*-===//
//
// Where the data decides how long a team's loop is, a few rows may be thousands
// of times longer than the rest. Their teams pass them over, and the whole
// work-group then takes them one by one.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_KERNELS_LONGROWS_H
#define ACCC_SCHEDULE_KERNELS_LONGROWS_H

#include "Schedule/Kernels/ProgramWriter.h"
#include "Schedule/Loops/Shape.h"

namespace accc::schedule {

class LongRows {
public:
  /// Does nothing at all unless the rows of \p N may differ so.
  LongRows(Builder &Out, const Nest &N, TeamShape Shape,
           const ir::ExprRef &Item);

  /// Notes whether the team's row is long, and if so clears \p Reached, which
  /// leads to \p Loop. Returns whether the team goes on with its point.
  ir::ExprRef passOver(const ir::For &Loop, const ir::Var *Reached);
  /// After a barrier: calls \p Run with the number of each team that passed its
  /// row over.
  void takeUp(Builder::LoopBody Run);

  static void explain(const Nest &N, TeamShape Shape, NestRemarks &Said);

private:
  Builder &Out;
  TeamShape Shape;
  ir::ExprRef Item;
  const ir::Array *Flags = nullptr;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_LONGROWS_H
