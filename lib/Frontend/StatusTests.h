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
// A file that tests them after a call to another file watches that call: it
// sets a bit for its thread, which each region looks at before it starts.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_STATUSTESTS_H
#define ACCC_FRONTEND_STATUSTESTS_H

#include "Frontend/Unit.h"

namespace accc::frontend {

namespace status {
class StatusFlow;
} // namespace status

constexpr unsigned ErrnoBit = 1, FlagsBit = 2;

struct WatchedCall {
  const clang::FunctionDecl *Caller;
  const clang::Expr *Call;
  /// What may be read after it, and the part of that which the program is sure
  /// to ask for: not an errno that it has not cleared.
  unsigned Statuses, Meant;
};

/// What a file tests that the regions of other files may set.
struct Watches {
  /// Outer calls come first.
  std::vector<WatchedCall> Calls;
  /// By functions that other files may call at any time.
  unsigned Always = 0;

  bool empty() const { return Calls.empty() && !Always; }
};

class StatusTests {
public:
  explicit StatusTests(const Unit &U);
  ~StatusTests();

  /// Why the region at \p S, lowered as \p R, must stay on the host, if it
  /// must.
  std::optional<ir::Remark> findObstacle(const Site &S, const ir::Region &R);
  unsigned statusesSetBy(const ir::Region &R) const;
  Watches findWatches();

private:
  const clang::Stmt *readerOfClearedErrno(const clang::FunctionDecl *Function,
                                          const clang::Stmt *Start);

  const Unit &U;
  std::unique_ptr<status::StatusFlow> OfErrno, OfClearedErrno, OfFlags;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_STATUSTESTS_H
