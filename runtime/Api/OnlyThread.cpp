//===- OnlyThread.cpp - The launch test of a region with atomics ----------===//

#include "Support/Threads.h"

#include <cerrno>

extern "C" [[gnu::weak]] char __libc_single_threaded;

using namespace accc::runtime;

/// Declared in accc_host.h.
extern "C" int accc_is_only_thread() {
  if (&__libc_single_threaded && __libc_single_threaded)
    return 1;
  // Listing the threads is far quicker than asking each what it is.
  thread_local std::vector<pid_t> Known;
  thread_local bool IsAlone = false;
  int Error = errno;
  if (std::vector<pid_t> All = listThreads(); All != Known) {
    Known = std::move(All);
    IsAlone = hasNoOtherThread();
  }
  errno = Error;
  return IsAlone;
}
