//===- Signals.h - The program's handlers and masks -------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_GUARD_SIGNALS_H
#define ACCC_RUNTIME_GUARD_SIGNALS_H

#include <csignal>

namespace accc::runtime {

/// A handler may touch a protected page. The answer would never come if its
/// thread were using the device, so such signals wait while this lives.
class HandlersHeld {
public:
  HandlersHeld();
  HandlersHeld(const HandlersHeld &) = delete;
  ~HandlersHeld();

private:
  bool Holds = false;
  sigset_t Before;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_GUARD_SIGNALS_H
