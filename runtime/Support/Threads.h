//===- Threads.h - Threads that are not the program's -----------*- C++ -*-===//
//
// The threads of the runtime and of drivers take none of the program's signals,
// and do not keep its process alive. A new thread inherits its maker's signal
// mask and name, so a driver's threads need no help from the driver for this.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_SUPPORT_THREADS_H
#define ACCC_RUNTIME_SUPPORT_THREADS_H

#include <csignal>
#include <future>
#include <sys/types.h>
#include <vector>

namespace accc::runtime {

/// The threads that this one makes meanwhile are helpers. Signals for this one
/// wait until then.
class MakingHelpers {
public:
  MakingHelpers();
  MakingHelpers(const MakingHelpers &) = delete;
  ~MakingHelpers();

private:
  sigset_t Mask;
  char Name[16] = {};
};

template <typename Function> auto runOnHelper(Function Action) {
  MakingHelpers Meanwhile;
  return std::async(std::launch::async, std::move(Action));
}

/// Whether this thread is a helper, or is making some.
bool actsAsHelper();

/// Whether the program has no thread but this one, which is making helpers.
bool isOnlyThread();
/// The same, for a thread that is making none.
bool hasNoOtherThread();

/// In rising order.
std::vector<pid_t> listThreads();
/// Whether a debugger or a tracer is attached to the main thread.
bool isTraced();
/// A driver may have made the threads that are not among \p Earlier.
void noteDriversThreads(const std::vector<pid_t> &Earlier);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_THREADS_H
