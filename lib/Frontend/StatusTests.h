//===- StatusTests.h - Code that reads errno or the float flags -*- C++ -*-===//
//
//   errno = 0;
//   #pragma acc region
//   for (...) y[i] = log(x[i]);
//   if (errno == EDOM) ...
//
// A kernel sets neither errno nor the floating flags. So a region stays on the
// host if it may set one, and what follows it may read that: in its function,
// in that one's callers, or in what they call.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_STATUSTESTS_H
#define ACCC_FRONTEND_STATUSTESTS_H

#include "Frontend/Unit.h"

namespace accc::frontend {

class StatusTests {
public:
  explicit StatusTests(const Unit &U);
  ~StatusTests();

  /// Why the region at \p S, lowered as \p R, must stay on the host, if it
  /// must.
  std::optional<ir::Remark> findObstacle(const Site &S, const ir::Region &R);

private:
  class Flow;

  const Unit &U;
  std::unique_ptr<Flow> OfErrno, OfClearedErrno, OfFlags;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_STATUSTESTS_H
