//===- Workers.cpp - The host's threads that share one region -------------===//

#include "Threads/Workers.h"
#include "Support/Cores.h"
#include "Support/Stack.h"

#include <climits>
#include <cstring>
#include <pthread.h>

namespace accc::runtime {

namespace {

/// Waking a thread takes some tens of microseconds, which is little beside
/// this.
constexpr std::chrono::microseconds Patience(1000);

std::atomic<ThreadPool *> SharedPool = nullptr;
std::atomic<int> Callers = 0;

/// A child of fork has none of the pool's threads, and starts anew.
[[gnu::constructor(101)]] void forgetThreadsAtFork() {
  pthread_atfork(nullptr, nullptr, [] {
    SharedPool = nullptr;
    Callers = 0;
  });
}

ThreadPool &sharedPool() {
  ThreadPool *Found = SharedPool;
  if (Found)
    return *Found;
  auto New = std::make_unique<ThreadPool>(threadLimit(), Patience);
  return SharedPool.compare_exchange_strong(Found, New.get()) ? *New.release()
                                                              : *Found;
}

/// The program goes on elsewhere, and must find no thread still writing.
void leaveByJump(void *Pool) {
  static_cast<ThreadPool *>(Pool)->abandon();
  --Callers;
}

/// How many of an accc_task's entries this machine can run.
int usableEntries() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2"))
    return 1;
  return __builtin_cpu_supports("avx512vl") &&
                 __builtin_cpu_supports("avx512dq") &&
                 __builtin_cpu_supports("avx512bw")
             ? 3
             : 2;
#else
  return 1;
#endif
}

/// Writes the words of accc_entry, at most four for each argument.
void pack(std::span<const accc_arg> Arguments, void *Misses, Int *Next) {
  for (const accc_arg &Argument : Arguments) {
    const auto *Array = static_cast<const accc_array *>(Argument.value);
    if (Argument.bytes > 0)
      std::memcpy(Next++, Argument.value, Argument.bytes);
    else if (Argument.bytes == ACCC_ARG_ARRAY)
      *Next++ = Array->offset;
    else if (Misses && Argument.bytes == ACCC_ARG_BOUNDS)
      Next = std::ranges::copy(std::initializer_list<Int>{Array->readable.begin,
                                                          Array->readable.end,
                                                          Array->writable.begin,
                                                          Array->writable.end},
                               Next)
                 .out;
    else if (Misses)
      *Next++ = toAddress(Misses);
  }
}

} // namespace

accc_entry *bestEntryOf(const accc_task &Task) {
  static const int Usable = usableEntries();
  int Index = Usable - 1;
  while (!Task.entries[Index])
    --Index;
  return Task.entries[Index];
}

int Workers::mostMembers() {
  return std::max(threadLimit() - std::max<int>(Callers, openMPTeammates()), 1);
}

Workers::Workers(int Wanted)
    : Pool(sharedPool()), Members(std::clamp(Wanted, 1, mostMembers())),
      Guard(leaveByJump, &Pool) {
  ++Callers;
}

Workers::~Workers() { --Callers; }

void Workers::run(const accc_task &Task, Int Items,
                  std::span<const accc_arg> Arguments, void *Misses,
                  const Int *Chosen) const {
  // Each member reads them, so they share no cache line with what changes.
  constexpr size_t LineBytes = 64;
  auto *Words = static_cast<Int *>(__builtin_alloca_with_align(
      4 * sizeof(Int) * Arguments.size() + LineBytes, LineBytes * CHAR_BIT));
  pack(Arguments, Misses, Words);
  Int StackBytes = Task.stack_bytes + StackForCommands / 2;
  withStack(StackBytes, [&] {
    accc_entry *Entry = bestEntryOf(Task);
    int Sharers = StackBytes < UsualStack ? Members : 1;
    if (Chosen)
      Pool.forEach(Items, Sharers, [&](Int At) { Entry(Words, Chosen[At]); });
    else
      Pool.run({Entry, Words}, {0, Items}, Sharers);
  });
}

} // namespace accc::runtime
