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

struct Cost {
  Cost();
  /// Nanoseconds on a large GPU.
  ir::ExprRef Time;
  /// As in accc_cost.
  ir::ExprRef ParallelWork, SerialWork, Launches;

  Cost operator+(const Cost &Other) const;
  Cost operator*(const ir::ExprRef &Times) const;
  /// One cost or the other, as \p Condition says.
  static Cost choose(const ir::ExprRef &Condition, const Cost &Then,
                     const Cost &Else);
};

Cost costOfKernel(const Planner &P, const Nest &N);
/// For statements between kernels.
Cost costOfSerial(const Planner &P, ir::Stmts List,
                  const analysis::Path &Around);
/// How often the body of \p S runs.
ir::ExprRef tripsOf(const Planner &P, const ir::Stmt &S,
                    const analysis::Path &Around);
/// The value of an estimate if every size is \p Size.
double evaluate(const ir::ExprRef &Estimate, double Size);

/// The share of the accesses of \p List that lie far apart for neighbouring
/// values of \p Counter, weighted by the loops around them.
double stridedShare(ir::Stmts List, const ir::Var *Counter);
/// The dimension of the band whose neighbours touch neighbouring memory.
size_t contiguousDim(const Nest &N);
/// The same for its stores alone.
size_t storedDim(const Nest &N);
/// Whether the function \p Callee is one instruction.
bool isCheapCall(llvm::StringRef Callee);

/// How the work-items of a group share the points of a nest with team loops.
struct TeamShape {
  /// For each point.
  unsigned Members;
  /// Above 1 only with OneSum.
  unsigned Points = 1;
  /// Neighbouring work-items have neighbouring points, not the same one.
  bool Across = false;
  /// The point is one reduction and what leads to it.
  bool OneSum = false;
};
TeamShape teamShape(const Planner &P, const Nest &N);
/// An I64 in fixed terms: about how long the longest team loop is.
ir::ExprRef teamTrips(const Planner &P, const Nest &N);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_LOOPS_COST_H
