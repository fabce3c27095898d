//===- Planners.cpp - Threads that plan regions side by side --------------===//

#include "Planners.h"

#include <pthread.h>
#include <sys/resource.h>

using namespace llvm;

namespace accc::tool {

/// Lowering cannot feed more, and a build may run many compilers at once.
constexpr size_t MostThreads = 8;

/// Gives new threads the stack that the first one has. glibc has read that
/// limit before accc raised it. Returns false if there may be no room for them.
static bool matchStacks() {
  rlimit Stack, Space;
  pthread_attr_t Defaults;
  if (getrlimit(RLIMIT_STACK, &Stack) || getrlimit(RLIMIT_AS, &Space) ||
      Space.rlim_cur != RLIM_INFINITY || pthread_getattr_default_np(&Defaults))
    return false;
  bool IsSet = !pthread_attr_setstacksize(
                   &Defaults, std::min<rlim_t>(Stack.rlim_cur, StackBytes)) &&
               !pthread_setattr_default_np(&Defaults);
  pthread_attr_destroy(&Defaults);
  return IsSet;
}

Planners::Planners(size_t Regions, const Options &Opts) {
  size_t Threads = std::min<size_t>(
      {hardware_concurrency().compute_thread_count(), Regions, MostThreads});
  // Dumps come in the order of the regions.
  if (Threads > 1 && Opts.Dump.empty() && matchStacks())
    Pool.emplace(hardware_concurrency(Threads));
}

std::shared_future<void> Planners::start(std::function<void()> Work) {
  return Pool ? Pool->async(std::move(Work))
              : std::async(std::launch::deferred, std::move(Work)).share();
}

} // namespace accc::tool
