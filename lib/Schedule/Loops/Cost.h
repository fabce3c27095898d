//===- Cost.h - Estimates of work and time ----------------------*- C++ -*-===//
//
// Estimates are F64 expressions in fixed terms, so that the launch can weigh
// them with the real sizes.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_LOOPS_COST_H
#define ACCC_SCHEDULE_LOOPS_COST_H

#include "Schedule/Loops/Nest.h"

namespace accc::schedule {

/// Iterations of a loop whose length depends on data.
constexpr double UnknownTrips = 16;

struct Cost {
  Cost();
  /// Nanoseconds on a large GPU.
  ir::ExprRef Time;
  /// As in accc_cost.
  ir::ExprRef ParallelWork, SerialWork, Launches, ThreadsWork, OneThreadWork;

  Cost operator+(const Cost &Other) const;
  Cost operator*(const ir::ExprRef &Times) const;
  /// One cost or the other, as \p Condition says.
  static Cost choose(const ir::ExprRef &Condition, const Cost &Then,
                     const Cost &Else);
};

Cost costOfKernel(const Planner &P, const Nest &N);
/// For statements between kernels.
Cost costOfSerial(const Planner &P, ir::Stmts List, const Position &At);
/// In additions, as the costs of Intrinsics.def are.
double workOf(const ir::ExprRef &E);
/// How often the body of \p S runs.
ir::ExprRef tripsOf(const Planner &P, const ir::Stmt &S, const Position &At);
/// The value of an estimate if every size is \p Size.
double evaluate(const ir::ExprRef &Estimate, double Size);

/// An I64 in fixed terms: about how long the longest team loop is.
ir::ExprRef teamTrips(const Planner &P, const Nest &N);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_COST_H
