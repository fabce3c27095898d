//===- DriverSetup.h - Keeping drivers off the process's state --*- C++ -*-===//
//
// When a driver is loaded, starts a device, makes a queue, builds a program or
// first runs a kernel, it may make threads, install signal handlers, seed
// rand() and use much stack. Each such step goes through setUpDriver, which
// takes some hundred microseconds.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_DRIVERSETUP_H
#define ACCC_RUNTIME_DEVICE_DRIVERSETUP_H

#include "Support/Stack.h"
#include "Support/Threads.h"

#include <set>

namespace accc::runtime {

class DriverSetup {
public:
  DriverSetup();
  DriverSetup(const DriverSetup &) = delete;
  ~DriverSetup();

private:
  MakingHelpers Meanwhile;
  std::vector<pid_t> Threads;
  /// By their addresses.
  std::set<Int> Libraries;
  stack_t SignalStack;
  /// That of new threads.
  Int StackBytes;
  /// The driver's state for rand(), and the program's while that is in use.
  alignas(int) char RandomState[128];
  char *OwnRandomState = nullptr;
};

template <typename Function> auto setUpDriver(Function Step) {
  return withStack(StackForCompiler, [&] {
    DriverSetup Meanwhile;
    return Step();
  });
}

/// Gives the program its signal handlers back, where a driver's have taken
/// their places.
void reclaimSignalHandlers();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_DRIVERSETUP_H
