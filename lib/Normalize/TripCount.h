//===- TripCount.h - How often a loop runs ----------------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_TRIPCOUNT_H
#define ACCC_NORMALIZE_TRIPCOUNT_H

#include "Normalize/Changes.h"
#include "Normalize/Inductions.h"
#include "Normalize/Requirements.h"

namespace accc::norm {

/// A loop, as far as counting it is concerned.
struct LoopFacts {
  ExprRef Condition;
  Stmts LoopBody;
  const Changes &InBody;
  const Steps &Advancing;
  /// The values that the advancing variables have before the loop.
  const Substitution &Starts;
  /// An error branch or a jump may end what would otherwise run for ever.
  bool MayEndEarly;
  /// A directive promises that the counter reaches its bound without wrapping.
  bool IsVouchedFor;
};

/// The loop runs Trips times if Guard holds and Trips is positive. Counter, if
/// there is one, goes from First by Step. All three are of one signed type.
struct TripCount {
  ExprRef Guard;
  ExprRef Trips;
  const Var *Counter = nullptr;
  ExprRef First = nullptr;
  ExprRef Step = nullptr;
  /// The first value that a Step of 1 does not reach.
  ExprRef Stop = nullptr;
  /// If set, where it holds the loop instead runs until an error branch ends
  /// it.
  ExprRef Overruns = nullptr;
};

/// The message says why the loop cannot be counted.
using CountOrCause = std::variant<TripCount, Message>;

CountOrCause countTrips(const LoopFacts &Loop, Requirements &Needs);

} // namespace accc::norm

#endif // ACCC_NORMALIZE_TRIPCOUNT_H
