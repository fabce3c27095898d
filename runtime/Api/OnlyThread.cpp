//===- OnlyThread.cpp - The launch test of a region with atomics ----------===//

#include "Support/Areas.h"
#include "Support/Threads.h"

#include <atomic>
#include <cerrno>
#include <pthread.h>

extern "C" [[gnu::weak]] char __libc_single_threaded;

using namespace accc::runtime;

static std::atomic<bool> HasForked = false;

[[gnu::constructor(101)]] static void noteForks() {
  pthread_atfork([] { HasForked = true; }, nullptr, nullptr);
}

/// Drivers keep memory of their own in shared mappings with no name.
static bool mayShareMemory() {
  return std::ranges::any_of(listAreas(), [](const Area &Each) {
    return Each.Shared == Area::WithAnyProcess ||
           (Each.Shared == Area::WithRelatives && HasForked);
  });
}

static bool isAloneInProcess() {
  if (&__libc_single_threaded && __libc_single_threaded)
    return true;
  // Listing the threads is far quicker than asking each what it is.
  thread_local std::vector<pid_t> Known;
  thread_local bool IsAlone = false;
  if (std::vector<pid_t> All = listThreads(); All != Known) {
    Known = std::move(All);
    IsAlone = hasNoOtherThread();
  }
  return IsAlone;
}

/// Declared in accc_host.h.
extern "C" int accc_is_only_thread() {
  int Error = errno;
  bool IsAlone = false;
  try {
    IsAlone = isAloneInProcess() && !mayShareMemory();
  } catch (const std::exception &) {
    IsAlone = false;
  }
  errno = Error;
  return IsAlone;
}
