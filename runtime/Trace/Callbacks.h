//===- Callbacks.h - Events for the users of acc_callback.h -----*- C++ -*-===//

#ifndef ACCC_RUNTIME_TRACE_CALLBACKS_H
#define ACCC_RUNTIME_TRACE_CALLBACKS_H

#include "Driver/Driver.h"

namespace accc::runtime {

/// What a tool is told of an event.
struct Occasion {
  /// Null for the host.
  const Driver *On = nullptr;
  Origin For;
  int Async = ACCC_ASYNC_SYNC;
  /// For events on data.
  Span Host;
  /// For launches.
  const accc_grid *Grid = nullptr;
  /// For errors.
  const FatalError *Met = nullptr;
};

/// Lets the tools register, once.
void loadTools();

/// Whether any has registered, for more than errors.
bool hasListeners();

/// Whether this thread's errors would reach a callback.
bool hasErrorCallbacks();

/// For an error that the runtime can get past. A program that has asked to be
/// told of errors stops all the same.
inline void stopIfHeard(const Location &Where, const Fault &Cause) {
  if (!isStopping() && hasErrorCallbacks())
    stop(Where, Cause);
}

/// \p ToolInfo is the tool's word, which it passes from a start to its end.
void *announce(acc_event_t Event, const Occasion &What,
               void *ToolInfo = nullptr);

/// Announces a start, and when it goes out of scope, the matching end.
class Announcement {
public:
  Announcement(acc_event_t Start, const Occasion &What)
      : Start(Start), What(What), ToolInfo(announce(Start, What)) {}
  Announcement(const Announcement &) = delete;
  ~Announcement() { announce(acc_event_t(Start + 1), What, ToolInfo); }

private:
  acc_event_t Start;
  Occasion What;
  void *ToolInfo;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TRACE_CALLBACKS_H
