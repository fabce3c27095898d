//===- Caller.h - Leaving the calling thread as it was ----------*- C++ -*-===//
//
// Each entry point of the runtime does its work inside asGuest. This is on the
// path of every launch, so it makes no system call.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_SUPPORT_CALLER_H
#define ACCC_RUNTIME_SUPPORT_CALLER_H

#include "Support/Stack.h"

#include <cfenv>

namespace accc::runtime {

/// How a thread's floating arithmetic differs from that of kernels.
struct FloatModes {
  bool Rounds = false;
  bool Traps = false;
  bool Flushes = false;

  static FloatModes current();
  bool isDefault() const { return !Rounds && !Traps && !Flushes; }
};

/// While it lives, the thread has the default floating modes and cannot be
/// cancelled. Afterwards, it has its own errno and floating flags again.
class CallerState {
public:
  CallerState();
  CallerState(const CallerState &) = delete;
  ~CallerState();

private:
  int Errno;
  int Cancellation = 0;
  int Flags;
  bool HasOwnModes;
  std::fenv_t Environment;
};

template <typename Function> auto asGuest(Function Action) {
  CallerState Kept;
  return withStack(StackForCommands, Action);
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_CALLER_H
